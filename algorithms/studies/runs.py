"""Studies: many ordinary runs, which differ in their seed, their k or their columns.

Each takes data and settings as `Run` does. It refuses bad ones at the call, and then yields its
results in order as they arrive.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice
from math import log
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Ints, frozen
from centroidlab.algorithms.base.chunks import one_blas_thread, slices, stage
from centroidlab.algorithms.base.problems import N_, InputError, check_whole
from centroidlab.algorithms.base.settings import GIVEN_STARTS, Settings
from centroidlab.algorithms.centroids import CentroidMethod
from centroidlab.algorithms.core.method import method_named
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.evaluation.silhouette import SilhouetteRows
from centroidlab.algorithms.stepping.preparation import resolved, sample_for, source_and_settings
from centroidlab.algorithms.stepping.run import Run
from centroidlab.algorithms.studies.endings import endings
from centroidlab.algorithms.studies.results import Result

USUAL_K_MAX = 10


def restarts(
    data: Dataset | ArrayLike,
    settings: Settings | None = None,
    *,
    runs: int = 100,
    labels: ArrayLike | None = None,
    **keywords: Any,
) -> Iterator[Result]:
    """The same run from consecutive seeds."""
    check_whole("runs", runs, 1, limits.RUNS)
    sample, settings = _one_sample(*source_and_settings(data, settings, labels, keywords), runs)
    _check_applies("restarts", settings)
    return _with_progress(_from_seeds(sample, resolved(sample, settings), runs), runs)


def sweep_k(
    data: Dataset | ArrayLike,
    settings: Settings | None = None,
    *,
    k_max: int = USUAL_K_MAX,
    runs: int = 5,
    k_min: int = 1,
    labels: ArrayLike | None = None,
    **keywords: Any,
) -> Iterator[Result]:
    """For each k, the best restart in which no component collapsed, with its criteria.

    A start that fixes k gives way to the default one.
    """
    check_whole("runs", runs, 1, limits.RUNS)
    check_whole("k-min", k_min, 1, limits.CLUSTERS)
    check_whole("k-max", k_max, k_min, limits.CLUSTERS)
    sample, settings = _one_sample(*source_and_settings(data, settings, labels, keywords), runs)
    _check_applies("k", settings)
    # The default range is never refused: on a tiny table, only the runs of too large a k fail.
    if k_max > USUAL_K_MAX:
        sample.check_clusters(k_max)
    settings = resolved(sample, replace(with_free_k(settings), k=k_min))
    runs = runs if applies("restarts", settings.algorithm) else 1
    return _sweep(sample, settings, range(k_min, k_max + 1), runs)


def with_free_k(settings: Settings) -> Settings:
    """A start that fixes k gives way to the default one."""
    fixes_k = settings.start in (*GIVEN_STARTS, "class-means")
    return settings.changed(start=Settings.start) if fixes_k else settings


def feature_pairs(
    data: Dataset | ArrayLike,
    settings: Settings | None = None,
    *,
    labels: ArrayLike | None = None,
    **keywords: Any,
) -> Iterator[Result]:
    """A run on every pair of the clustered columns, then one on all of them.

    All take the same rows: those with a value in every one of the columns.
    """
    dataset, settings = source_and_settings(data, settings, labels, keywords)
    jobs = [(dataset, chosen) for chosen in pair_settings(dataset, settings)]
    return _with_progress(chain(endings(jobs[:-1]), endings(jobs[-1:])), len(jobs))


def pair_settings(dataset: Dataset, settings: Settings) -> list[Settings]:
    """The settings of each run in `feature_pairs`."""
    if not applies("pairs", settings.algorithm, dataset):
        raise InputError(N_("A distance matrix has no columns to compare in pairs."))
    sample = sample_for(dataset, settings)
    d = len(sample.columns)
    if not 2 <= d <= limits.PAIRED_COLUMNS:
        raise InputError(
            N_("Choose from 2 to {most} columns to compare in pairs, not {d:,}."),
            most=limits.PAIRED_COLUMNS,
            d=d,
        )
    settings = replace(settings, k=Run(sample, settings).settings.k)
    if sample.dropped:
        needed = dict.fromkeys((*sample.columns, *(settings.complete or ())))
        settings = replace(settings, complete=tuple(needed))

    def on(places: Sequence[int]) -> Settings:
        centres = settings.start_centres
        return replace(
            settings,
            columns=tuple(sample.columns[place] for place in places),
            start_centres=centres and tuple(tuple(row[i] for i in places) for row in centres),
        ).following(settings)

    return [on(places) for places in dict.fromkeys([*combinations(range(d), 2), (*range(d),)])]


def applies(study: str, algorithm: str, dataset: Dataset | None = None) -> bool:
    """Restarts need a seed and an objective to tell them apart, a sweep a k, and pairs columns."""
    kind = method_named(algorithm)
    if study == "pairs":
        return dataset is None or dataset.distances is None
    if study == "restarts":
        return "seed" in kind.reads and bool(kind.objective_name)
    return study != "k" or "k" in kind.reads


def _check_applies(study: str, settings: Settings) -> None:
    if not applies(study, settings.algorithm):
        raise InputError(
            N_("This study does not apply to the method “{name}”."), name=settings.algorithm
        )


def _one_sample(dataset: Dataset, settings: Settings, runs: int) -> tuple[Sample, Settings]:
    """The rows of all restarts, and settings under which another seed does not draw them anew."""
    check_whole("seed", settings.seed, 0, limits.SEED - runs + 1)
    if dataset.draw is not None:
        settings = replace(settings, data_seed=settings.drawing_seed)
    return sample_for(dataset, settings), settings


def _from_seeds(sample: Sample, settings: Settings, runs: int) -> Iterator[Result]:
    results = endings((sample, replace(settings, seed=settings.seed + i)) for i in range(runs))
    # Limiting BLAS costs as much as a step on tiny data, so it is done once for several runs.
    for batch in slices(runs, 1 + 10_000 // sample.x.size):
        with one_blas_thread:
            found = list(islice(results, batch.stop - batch.start))
        yield from found


def _with_progress(results: Iterator[Result], count: int) -> Iterator[Result]:
    for done in range(count):
        with stage(done / count):
            result = next(results)
        yield result


def _sweep(sample: Sample, settings: Settings, ks: range, runs: int) -> Iterator[Result]:
    with stage(0):
        distance = method_named(settings.algorithm).distance_in(settings)
        judge = SilhouetteRows(sample, settings.seed, distance)
    # Where the silhouette's distances are costly, several k share one pass over them.
    together = 1 + len(judge.rows) ** 2 * len(sample.columns) // 10**10
    for batch in slices(len(ks), together):
        fits = []
        for k in ks[batch]:
            with_k = replace(settings, k=k).following(settings)
            with stage(ks.index(k) / len(ks)):
                fits.append(_best_fit(sample, with_k, runs, judge.rows))
        labellings = {fit: fit.silhouette_labels for fit in fits}
        labelled = {fit: labels for fit, labels in labellings.items() if labels is not None}
        with stage((batch.stop - 0.5) / len(ks)):
            found = dict(zip(labelled, judge.measure(list(labelled.values())), strict=True))
        for fit in fits:
            if silhouette := found.get(fit):
                fit = replace(fit, silhouette=silhouette.mean, silhouettes=silhouette.values)
            yield fit


def _best_fit(sample: Sample, settings: Settings, runs: int, rows: Ints) -> Result:
    """The best restart, with its BIC and AIC, and its labels for the silhouette's `rows`."""
    assert settings.k is not None
    best = min(
        _from_seeds(sample, settings, runs if settings.k > 1 else 1),
        key=lambda result: (result.error is not None, result.collapsed, result.loss),
    )
    if best.error is not None:
        return best
    method = method_named(settings.algorithm)(sample, best.settings)
    with one_blas_thread:
        if isinstance(method, CentroidMethod):  # Its labels follow from its parameters.
            labels: Any = method.assign(best.parameters).labels
        else:
            labels = Run(sample, best.settings).finish().labels
    best = replace(
        best, silhouette_rows=rows, silhouette_labels=frozen(labels[rows].astype(np.intp))
    )
    if (free := method.free_parameters(settings.k)) is None:
        return best
    deviance = 2 * best.loss
    return replace(best, bic=deviance + free * log(sample.total), aic=deviance + 2 * free)
