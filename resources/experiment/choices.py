"""What a choice in the window means for the rest of the experiment."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from centroidlab.algorithms import METHODS, Dataset, Sample, Settings
from centroidlab.algorithms.base.options import all_options
from centroidlab.algorithms.base.settings import GIVEN_STARTS
from centroidlab.algorithms.data.sample import DATA_SETTINGS
from centroidlab.algorithms.stepping.preparation import cluster_count, sample_for, sample_key
from centroidlab.resources.data.builtin import BUILTINS
from centroidlab.resources.data.replays import ORIGINAL_ARITHMETIC, REPLAYS
from centroidlab.resources.experiment.experiment import Experiment, Rival, View
from centroidlab.resources.experiment.opening import open_data
from centroidlab.resources.reading.typed import TYPED

ROW_SETTINGS = ("rows", "sample", "classes", "label")
"""They choose the rows and their true classes, so compared runs share them."""

_SPOILED_BY = {
    "centres": {"k", "columns", "threshold", "label"},
    "rows": {"k", "rows", "sample", "classes"},
    "labels": {"k", "rows", "sample", "classes"},
}
"""The changes that a start spelled out by the user cannot survive."""


def from_data_menu(name: str) -> Experiment:
    """Built-in data with the settings that show it best."""
    experiment = open_data(name)
    return replace(experiment, settings=experiment.settings.changed(**BUILTINS[name].in_window))


def with_possible_k(experiment: Experiment) -> Experiment:
    """Tiny data opens with a lower k than usual. Refused, it would leave no way to choose one."""
    settings = experiment.settings
    is_prepared = experiment.source or experiment.lesson or experiment.saved_file
    if (
        is_prepared
        or settings.k
        or settings.given_k
        or "k" not in METHODS[settings.algorithm].reads
    ):
        return experiment
    data = sample_for(experiment.dataset, settings)
    usual = cluster_count(data, settings)
    if (possible := len(data.distinct_rows(usual))) == usual:
        return experiment
    return replace(experiment, settings=settings.changed(k=possible))


def with_work_of(old: Experiment, new: Experiment) -> Experiment:
    """Other data leaves the user's drawing, notes and cards alone. A page's cards go with it."""
    kept = replace(new, drawing=new.drawing or old.drawing, notes=new.notes or old.notes)
    of_page = old.lesson.lesson.script.view | old.lesson.page.view if old.lesson else {}
    cards = {"recipe", "code", "notes"} - of_page.keys()
    return kept.viewed(**{name: True for name in cards if getattr(old.view, name)})


def overridden(experiment: Experiment, **flags: Any) -> Experiment:
    """Flags override what a source sets, and nothing else changes."""
    settings = experiment.settings.changed(**flags)
    if settings == experiment.settings:
        return experiment
    if flags.keys() & {"columns", "label"}:
        settings = settings.changed(complete=flags.get("complete"))
    chosen = experiment.start_is_chosen or any(name.startswith("start") for name in flags)
    return replace(_restarted(experiment, settings), start_is_chosen=chosen)


def with_choice(experiment: Experiment, **changes: Any) -> Experiment:
    """A setting changed in the window: a new run, with the other settings following suit."""
    old = experiment.settings
    picked_start = any(name.startswith("start") for name in changes)
    is_chosen = experiment.start_is_chosen or picked_start
    usual = BUILTINS[experiment.source].in_window if experiment.source else {}
    if experiment.replay and changes.keys() & {"algorithm", *DATA_SETTINGS}:
        changes = dict.fromkeys(ORIGINAL_ARITHMETIC) | changes
        experiment, is_chosen = replace(experiment, replay=""), True
    settings = follow_suit(old, changes, usual.get("start", Settings.start), is_chosen)
    if settings == old:
        return replace(experiment, start_is_chosen=is_chosen)
    return replace(_restarted(experiment, settings), start_is_chosen=is_chosen)


def follow_suit(
    old: Settings, changes: dict[str, Any], usual_start: str = "kmeans++", keep_start: bool = True
) -> Settings:
    """`old` with the changes, and without whatever they have made meaningless."""
    implied: dict[str, Any] = {}
    if "algorithm" in changes:
        # An option that only shares its name with the new method's means something else there.
        before, after = all_options(old.algorithm), all_options(changes["algorithm"])
        implied |= {name: None for name in before if before[name] is not after[name]}
        if not keep_start:
            implied["start"] = METHODS[changes["algorithm"]].usual_start or usual_start
    if old.start in GIVEN_STARTS and "start" in changes:
        implied["k"] = old.given_k
    if changes.keys() & _SPOILED_BY.get(old.start, set()):
        implied |= {"start": usual_start, "k": old.given_k}
    if changes.keys() & {"columns", "label"}:
        implied["complete"] = None  # It served a comparison with the old columns.
    if "label" in changes:
        implied["classes"] = None
    if "classes" in changes:
        implied["k"] = None
    if any(name.startswith("start_") for name in changes):
        implied.pop("k", None)
    settings = old.changed(**(implied | changes))
    if settings.start == "class-means" and settings.per_class != 0:
        has_new_k = "k" in changes and "start" not in changes
        settings = settings.changed(start=usual_start) if has_new_k else settings.changed(k=None)
    return settings.following(old)


def _restarted(experiment: Experiment, settings: Settings) -> Experiment:
    view = replace(experiment.view, pick=None)
    dataset, old = experiment.dataset, experiment.settings
    if sample_key(dataset, settings) != sample_key(dataset, old) or settings.k != old.k:
        view = replace(view, focus=None)
    if settings.columns != old.columns:
        view = replace(view, across=View.across, up=View.up)
    rivals = experiment.rivals
    if shared := {n: getattr(settings, n) for n in settings.differences(old) if n in ROW_SETTINGS}:
        rivals = tuple(Rival(follow_suit(rival.settings, shared)) for rival in rivals)
    first, *others = on_same_rows(dataset, [Rival(settings), *rivals])
    restarted = replace(experiment, settings=first.settings, rivals=tuple(others))
    return replace(restarted, edits=(), position=0, view=view)


def on_same_rows(dataset: Dataset, runs: Sequence[Rival], leader: int = 0) -> list[Rival]:
    """Compared runs, all on the rows of the one at `leader`, less those that any must drop."""
    chosen = runs[leader].settings
    shared = {name: getattr(chosen, name) for name in ROW_SETTINGS}
    columns = [set(columns_of(dataset, run.settings)) for run in runs]
    gappy = [
        name
        for place, name in enumerate(dataset.columns)
        if 0 < sum(name in each for each in columns) < len(runs)
        and np.isnan(dataset.values[:, place]).any()
    ]
    shared["complete"] = tuple(dict.fromkeys((*(chosen.complete or ()), *gappy))) or None

    def joined(settings: Settings) -> Settings:
        draws_others = dataset.draw and settings.drawing_seed != chosen.drawing_seed
        seed = chosen.drawing_seed if draws_others else settings.data_seed
        return replace(settings, **shared, data_seed=seed)

    return [replace(run, settings=joined(run.settings)) for run in runs]


def columns_of(dataset: Dataset, settings: Settings) -> list[str]:
    """The names of the columns that a run clusters, without the cost of making its sample."""
    if settings.columns is not None:
        known = set(dataset.columns)
        return [str(n) if n in known else dataset.column_named(n) for n in settings.columns]
    label = dataset.label_named(settings.label)
    return [name for name in dataset.clustered or dataset.columns if name != label]


def scale_hog(data: Sample, settings: Settings) -> str | None:
    """The column, if any, whose spread is so wide that the others hardly count."""
    if (
        not data.dataset.is_table
        or settings.scale != "none"
        or settings.covariance not in (None, "spherical")
    ):
        return None
    variances = data.moments[1]
    rest = np.delete(variances, variances.argmax()).sum()
    return data.columns[variances.argmax()] if variances.max() > 20 * rest > 0 else None


def start_has_seen_classes(experiment: Experiment) -> bool:
    """A replay's starting rows were picked class by class."""
    settings = experiment.settings
    return settings.start_sees_labels or bool(experiment.replay and settings.start_rows)


def shows_majority_scores(experiment: Experiment) -> bool:
    return experiment.replay in REPLAYS and REPLAYS[experiment.replay].shows_majority


def as_typed(experiment: Experiment) -> Experiment:
    """Typed points are read as pasted text is, but go by a name of their own."""
    return replace(experiment, dataset=replace(experiment.dataset, name=TYPED))
