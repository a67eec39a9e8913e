"""The runs that are shown side by side, and what tells them apart."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from centroidlab.algorithms import METHODS, Dataset, InputError, Settings, pair_settings
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.base.settings import GIVEN_STARTS
from centroidlab.algorithms.core.mixture_options import COVARIANCE
from centroidlab.algorithms.data.distances import DISTANCE, DISTANCES
from centroidlab.algorithms.em import Mixture
from centroidlab.algorithms.working.linkages import LINKAGES
from centroidlab.resources.experiment.choices import (
    ROW_SETTINGS,
    columns_of,
    follow_suit,
    on_same_rows,
    with_choice,
)
from centroidlab.resources.experiment.experiment import Experiment, Rival

LETTERS = "ABCD"
MOST_RUNS = len(LETTERS)
PRESETS = {
    "method": N_("K-means against EM"),
    "family": N_("The K-means family"),
    "distance": N_("The distances"),
    "linkage": N_("The four linkages"),
    "seed": N_("Two seeds"),
    "scale": N_("Raw against standardised"),
    "covariance": N_("The four covariance types"),
}


def rivals_of(experiment: Experiment) -> Sequence[Rival]:
    """The runs, other than the main one, that the open tab shows."""
    if experiment.view.tab == "pairs" and (settings := settings_for_pairs(experiment)):
        return _pairs(experiment.dataset, settings)
    return runs_of(experiment)[1:] if _is_comparing(experiment) else ()


_last_pairs = WeakKeyDictionary[Dataset, tuple[Settings, list[Rival]]]()
"""A cache of the last result. It holds the data weakly, so that it keeps no table in memory."""


def _pairs(dataset: Dataset, settings: Settings) -> list[Rival]:
    if dataset not in _last_pairs or _last_pairs[dataset][0] != settings:
        _last_pairs[dataset] = settings, [Rival(each) for each in pair_settings(dataset, settings)]
    return _last_pairs[dataset][1]


def pairable_columns(experiment: Experiment) -> list[str]:
    dataset = experiment.dataset
    label = dataset.label_named(experiment.settings.label)
    has_columns = not dataset.image_shape and dataset.distances is None
    return [name for name in dataset.columns if name != label] if has_columns else []


def settings_for_pairs(experiment: Experiment) -> Settings | None:
    """The run's settings on the columns to pair: all of a narrow table's, or the user's pick."""
    offered, dataset = pairable_columns(experiment), experiment.dataset
    columns = [
        name for name in experiment.view.paired or () if name in (offered or dataset.columns)
    ]
    if not columns:
        columns = [name for name in offered if name in (dataset.clustered or offered)]
        columns = columns if len(columns) <= 5 else columns[:4]
    if len(columns) < 2:
        return None
    settings = experiment.settings
    if columns == columns_of(dataset, settings):  # Then a start of given centres still fits.
        return settings.changed(columns=columns)
    return follow_suit(settings, {"columns": columns})


def runs_of(experiment: Experiment) -> list[Rival]:
    """The Compare tab's runs, the main one first. All draw the main one's synthetic data."""
    rivals, seed = experiment.rivals, experiment.settings.drawing_seed
    if experiment.dataset.draw and experiment.lesson is None:
        rivals = tuple(replace(r, settings=replace(r.settings, data_seed=seed)) for r in rivals)
    return [Rival(experiment.settings, experiment.edits), *rivals]


def chosen_pane(experiment: Experiment) -> int:
    """Which of the compared runs the sidebar changes."""
    return min(experiment.view.pane, len(experiment.rivals)) if _is_comparing(experiment) else 0


def with_pane_choice(experiment: Experiment, **changes: Any) -> Experiment:
    """A setting changed in the window, for whichever run the sidebar shows.

    A choice of rows holds for every compared run, and a seed for a start draws no new data.
    """
    pane = chosen_pane(experiment)
    if "seed" in changes and _is_comparing(experiment) and experiment.dataset.draw:
        changes["data_seed"] = experiment.settings.drawing_seed
    if not pane or changes.keys() & ROW_SETTINGS:
        return with_choice(experiment, **changes)
    runs = runs_of(experiment)
    runs[pane] = Rival(follow_suit(runs[pane].settings, changes))
    return _with_runs(experiment, on_same_rows(experiment.dataset, runs, pane), pane).at(0)


def with_next_seed(experiment: Experiment) -> Experiment:
    """The next seed rather than a random one, so that a lecture can be given again."""
    seed = runs_of(experiment)[chosen_pane(experiment)].settings.seed
    draws_anew = {} if experiment.lesson else {"data_seed": None}
    return with_pane_choice(experiment, seed=seed + 1, **draws_anew)


def _is_comparing(experiment: Experiment) -> bool:
    return experiment.view.tab == "compare" and bool(experiment.rivals) and not experiment.student


def with_copy(experiment: Experiment) -> Experiment:
    runs = runs_of(experiment)
    if len(runs) == MOST_RUNS:
        raise InputError(N_("Up to {most} runs can be compared."), most=MOST_RUNS)
    return _with_runs(experiment, [*runs, runs[chosen_pane(experiment)]], len(runs))


def without_pane(experiment: Experiment, pane: int) -> Experiment:
    runs = runs_of(experiment)
    return _with_runs(experiment, runs[:pane] + runs[pane + 1 :] or runs, 0)


def with_preset(experiment: Experiment, preset: str) -> Experiment:
    settings, is_images = experiment.settings, experiment.dataset.image_shape
    em = "bernoulli" if is_images and settings.threshold is not None else "gaussian"
    kind = METHODS[settings.algorithm]
    em = settings.algorithm if issubclass(kind, Mixture) else em
    family = [name for name, each in METHODS.items() if each.family == METHODS["kmeans"].family]
    measurer = settings.algorithm if DISTANCE in kind.options else "kmeans"
    # Of two columns, every correlation is 1 or -1. Of one, so is every cosine.
    distances = list(DISTANCES)[: len(columns_of(experiment.dataset, settings)) + 1]
    random = {"start": "points"} if settings.start in (*GIVEN_STARTS, "class-means") else {}
    presets: dict[str, list[dict[str, Any]]] = {
        "method": [{"algorithm": "kmeans"}, {"algorithm": em}],
        "family": [{"algorithm": name} for name in family[:MOST_RUNS]],
        "distance": [{"algorithm": measurer, "distance": name} for name in distances],
        "linkage": [
            {"algorithm": "hierarchical", "linkage": name, "distance": None} for name in LINKAGES
        ],
        "seed": [random, random | {"seed": settings.seed + 1}],
        "scale": [{"scale": "none"}, {"scale": "standard"}],
        "covariance": [
            {"algorithm": "gaussian", "covariance": kind} for kind in COVARIANCE.choices
        ],
    }
    if preset == "covariance" and settings.start == "partition" and not experiment.start_is_chosen:
        settings = settings.changed(start=METHODS["gaussian"].usual_start)
    runs = [Rival(follow_suit(settings, changes)) for changes in presets[preset]]
    return _with_runs(experiment, on_same_rows(experiment.dataset, runs), 1).at(0)


def opened_in_run_tab(experiment: Experiment, run: Rival) -> Experiment:
    """Any run of a study becomes the main one. A compared run trades places with it."""
    runs = runs_of(experiment)
    if run in runs:
        runs[runs.index(run)] = runs[0]
    # The run itself stays just as it was shown.
    others = on_same_rows(experiment.dataset, [run, *runs[1:]])[1:]
    opened = _with_runs(experiment, [run, *others], 0)
    if run.settings.columns != experiment.settings.columns:
        opened = opened.viewed(across=None, up=None)
    return replace(opened, start_is_chosen=True).viewed(tab="run")


def _with_runs(experiment: Experiment, runs: Sequence[Rival], pane: int) -> Experiment:
    first, *rivals = runs
    if first.settings != experiment.settings:
        experiment = replace(experiment.viewed(focus=None, pick=None), replay="")
    changed = replace(experiment, settings=first.settings, edits=first.edits, rivals=tuple(rivals))
    return changed.viewed(pane=pane)
