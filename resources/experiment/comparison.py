"""The runs that are shown side by side, and what tells them apart."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from centroidlab.algorithms import METHODS, Dataset, InputError, Settings, pair_settings
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.base.settings import COVARIANCES, GIVEN_STARTS
from centroidlab.algorithms.stepping.preparation import sample_for
from centroidlab.resources.experiment.choices import follow_suit, with_choice
from centroidlab.resources.experiment.experiment import END, Experiment, Rival

MOST_RUNS = 4
PRESETS = {
    "method": N_("K-means against EM"),
    "seed": N_("Two seeds"),
    "scale": N_("Raw against standardised"),
    "covariance": N_("The four covariance types"),
}


def rivals_of(experiment: Experiment) -> Sequence[Rival]:
    """The runs, other than the main one, that the open tab shows."""
    if experiment.view.tab == "pairs" and (settings := settings_for_pairs(experiment)):
        return _pairs(experiment.dataset, settings)
    return experiment.rivals if experiment.view.tab == "compare" else ()


@lru_cache(1)
def _pairs(dataset: Dataset, settings: Settings) -> list[Rival]:
    return [Rival(each) for each in pair_settings(dataset, settings)]


def pairable_columns(experiment: Experiment) -> list[str]:
    dataset, label = experiment.dataset, experiment.settings.label
    label = dataset.label if label is None else label and dataset.column_named(label)
    return [] if dataset.image_shape else [name for name in dataset.columns if name != label]


def settings_for_pairs(experiment: Experiment) -> Settings | None:
    """The run's settings on the columns to pair: all of a narrow table's, or the user's pick."""
    offered, dataset = pairable_columns(experiment), experiment.dataset
    columns = [name for name in experiment.view.paired or () if name in offered]
    if not columns:
        columns = [name for name in offered if name in (dataset.clustered or offered)]
        columns = columns if len(columns) <= 5 else columns[:4]
    return follow_suit(experiment.settings, {"columns": columns}) if len(columns) > 1 else None


def as_study(experiment: Experiment, kind: str, runs: int, k_max: int) -> Experiment:
    """The tab that shows what `centroidlab study` prints."""
    columns = sample_for(experiment.dataset, experiment.settings).columns
    options: dict[str, Any] = {
        "restarts": {"restarts": runs},
        "k": {"k_restarts": runs, "k_max": k_max},
    }
    shown = experiment.viewed(tab=kind, **options.get(kind, {"paired": columns}))
    return replace(shown, start_is_chosen=True, position=END)


def runs_of(experiment: Experiment) -> list[Rival]:
    """The Compare tab's runs, the main one first."""
    return [Rival(experiment.settings, experiment.edits), *experiment.rivals]


def chosen_pane(experiment: Experiment) -> int:
    """Which of the compared runs the sidebar changes."""
    is_comparing = experiment.view.tab == "compare"
    return min(experiment.view.pane, len(experiment.rivals)) if is_comparing else 0


def with_pane_choice(experiment: Experiment, **changes: Any) -> Experiment:
    """A setting changed in the window, for whichever run the sidebar shows."""
    if not (pane := chosen_pane(experiment)):
        return with_choice(experiment, **changes)
    runs = runs_of(experiment)
    runs[pane] = Rival(follow_suit(runs[pane].settings, changes))
    return _with_runs(experiment, runs, pane).at(0)


def with_next_seed(experiment: Experiment) -> Experiment:
    """The next seed rather than a random one, so that a lecture can be given again."""
    seed = runs_of(experiment)[chosen_pane(experiment)].settings.seed
    return with_pane_choice(experiment, seed=seed + 1)


def with_copy(experiment: Experiment) -> Experiment:
    runs = runs_of(experiment)
    if len(runs) == MOST_RUNS:
        raise InputError(N_("Up to {most} runs can be compared."), most=MOST_RUNS)
    original = runs[chosen_pane(experiment)]
    copy = replace(original, settings=_on_same_rows(experiment, original.settings))
    return _with_runs(experiment, [*runs, copy], len(runs))


def without_pane(experiment: Experiment, pane: int) -> Experiment:
    runs = runs_of(experiment)
    return _with_runs(experiment, runs[:pane] + runs[pane + 1 :] or runs, 0)


def with_preset(experiment: Experiment, preset: str) -> Experiment:
    settings, is_images = experiment.settings, experiment.dataset.image_shape
    em = "bernoulli" if is_images and settings.threshold is not None else "gaussian"
    em = em if settings.algorithm == "kmeans" else settings.algorithm
    random = {"start": "points"} if settings.start in (*GIVEN_STARTS, "class-means") else {}
    presets: dict[str, list[dict[str, Any]]] = {
        "method": [{"algorithm": "kmeans"}, {"algorithm": em}],
        "seed": [random, random | {"seed": settings.seed + 1}],
        "scale": [{"scale": "none"}, {"scale": "standard"}],
        "covariance": [{"algorithm": "gaussian", "covariance": kind} for kind in COVARIANCES],
    }
    if preset == "covariance" and settings.start == "partition" and not experiment.start_is_chosen:
        settings = settings.changed(start=METHODS["gaussian"].usual_start)
    runs = [Rival(follow_suit(_on_same_rows(experiment, settings), c)) for c in presets[preset]]
    runs[0] = Rival(replace(runs[0].settings, data_seed=settings.data_seed))
    return _with_runs(experiment, runs, 1).at(0)


def opened_in_run_tab(experiment: Experiment, run: Rival) -> Experiment:
    """Any run of a study becomes the main one. A compared run trades places with it."""
    runs = runs_of(experiment)
    if run in runs:
        runs[runs.index(run)] = runs[0]
    opened = _with_runs(experiment, [run, *runs[1:]], 0)
    if run.settings.columns != experiment.settings.columns:
        opened = opened.viewed(across=None, up=None)
    return replace(opened, start_is_chosen=True).viewed(tab="run")


def _on_same_rows(experiment: Experiment, settings: Settings) -> Settings:
    """Another seed must not draw synthetic data anew."""
    return (
        replace(settings, data_seed=settings.drawing_seed) if experiment.dataset.draw else settings
    )


def _with_runs(experiment: Experiment, runs: Sequence[Rival], pane: int) -> Experiment:
    first, *rivals = runs
    if first.settings != experiment.settings:
        experiment = replace(experiment.viewed(focus=None, pick=None), replay="")
    changed = replace(experiment, settings=first.settings, edits=first.edits, rivals=tuple(rivals))
    return changed.viewed(pane=pane)
