"""Starts: ways to choose k first centres. A seed and a distance decide each, in any method."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from centroidlab.algorithms import kmeans
from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints, places_of, total
from centroidlab.algorithms.base.chunks import checkpoint, in_order
from centroidlab.algorithms.base.problems import N_, InputError, unknown
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.core.method import method_named
from centroidlab.algorithms.core.steps import Start
from centroidlab.algorithms.data.distances import between_rows, distances_to
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.choice import tuned_distances, tuned_measurer


class Pick(NamedTuple):
    """One row taken as a centre, by a start that takes them one at a time."""

    row: int
    pull: Floats
    """(n,) each row's claim just before: its chance in k-means++, its distance in farthest."""


def choose_start(data: Sample, settings: Settings) -> Start:
    """Any start but `kmeans`, which takes a whole run. The settings must be resolved."""
    assert settings.k is not None
    if settings.start in PICKERS:
        return _at(data, [pick.row for pick in picks(data, settings)])
    rng = np.random.default_rng(settings.seed)
    return _OTHERS[settings.start](data, settings, settings.k, rng)


def picks(data: Sample, settings: Settings) -> Iterator[Pick]:
    """The k picks of a start in `PICKERS`."""
    assert settings.k is not None
    rng = np.random.default_rng(settings.seed)
    distance = method_named(settings.algorithm).distance_in(settings)
    return PICKERS[settings.start](data, settings.k, distance, rng)


def _squares(data: Sample, k: int, distance: str) -> Callable[[Ints, slice], Floats]:
    """Gives the (c, m) squared distances from a few rows to a chunk of them."""
    if distance == "euclidean" and data.distances is None:
        if tuned := tuned_distances(data, k):
            return tuned.distances  # type: ignore[no-any-return]
        return lambda rows, at: kmeans.squared_distances(data.x[at], data.x[rows]).T
    if data.distances is None and (tuned := tuned_measurer(data, k, distance)):
        return lambda rows, at: tuned.nearest(at, data.x[rows].astype(np.float64))[0].T ** 2
    return lambda rows, at: between_rows(data, distance)(rows, at) ** 2


def _at(data: Sample, rows: Ints | list[int]) -> Start:
    return Start(data.x[rows].astype(np.float64))


def _draw(pull: Floats, count: int, rng: Generator) -> Ints:
    """Rows at random, each with a chance in proportion to its pull."""
    return places_of(rng.random(count), pull)


def _plus_plus(data: Sample, k: int, distance: str, rng: Generator) -> Iterator[Pick]:
    """Greedy k-means++: draw a few rows by their squared distance from the centres so far, and
    keep the one that lowers the error most.
    """
    squares, masses = _squares(data, k, distance), data.counts()
    gaps, pull = np.full(len(data), np.inf), masses
    trials = 2 + int(np.log(k))
    outcomes = np.empty((trials, len(data)))
    chunks = data.chunks(max(len(data.columns) // 4, trials))

    def errors_with(rows: Ints, at: slice) -> Floats:
        """The error left in a chunk of the data, if each of `rows` were the next centre."""
        return np.asarray(
            np.minimum(squares(rows, at), gaps[at], out=outcomes[: len(rows), at]) @ masses[at]
        )

    for pick in range(k):
        checkpoint(pick / k)
        rows = _draw(pull, trials if pick else 1, rng)
        errors = total(in_order(partial(errors_with, rows), chunks))
        # Errors that differ only by rounding count as equal, so units cannot change the pick.
        best = int((errors <= errors.min() * (1 + 1e-9)).argmax())
        yield Pick(int(rows[best]), pull)
        gaps = outcomes[best].copy()
        pull = gaps if data.weights is None else gaps * masses


def _farthest(data: Sample, k: int, distance: str, rng: Generator) -> Iterator[Pick]:
    masses = data.counts()
    row = int(_draw(masses, 1, rng)[0])
    yield Pick(row, masses)
    gaps = np.full(len(data), np.inf)
    for pick in range(1, k):
        checkpoint(pick / k)
        if distance == "euclidean" and data.distances is None:
            new = distances_to(data, data.x[row].astype(np.float64))
        else:
            squares = partial(_squares(data, k, distance), np.array([row]))
            new = np.hstack(list(in_order(squares, data.chunks())))[0]
        gaps = np.minimum(gaps, new)
        row = int(gaps.argmax())
        yield Pick(row, gaps)


def _points(data: Sample, settings: Settings, k: int, rng: Generator) -> Start:
    # Sorting exponential waiting times shuffles the rows, with heavier ones tending to come first.
    order = np.argsort(rng.exponential(size=len(data)) / data.counts())
    return _at(data, data.distinct_rows(k, order))


def _partition(data: Sample, settings: Settings, k: int, rng: Generator) -> Start:
    labels = rng.integers(k, size=len(data)).astype(LABEL)
    labels[rng.choice(len(data), k, replace=False)] = np.arange(k)
    return Start(_means(data, labels, k), labels)


def _noise(data: Sample, settings: Settings, k: int, rng: Generator) -> Start:
    d = data.x.shape[1]
    low, high = data.extent
    if data.image_shape:
        low, high = data.scaled(np.zeros(d)), data.scaled(np.full(d, data.ink))
    return Start(low + (high - low) * rng.uniform(0.25, 0.75, (k, d)))


def _class_means(data: Sample, settings: Settings, k: int, rng: Generator) -> Start:
    if settings.per_class == 0:
        return _noise(data, settings, k, rng)
    labels = data.truth.copy()  # Rows that are not used go in an extra cluster, k.
    if settings.per_class is not None:
        for cluster in range(k):
            labels[rng.permutation(np.flatnonzero(labels == cluster))[settings.per_class :]] = k
    return Start(_means(data, labels, k + 1)[:k])


def _given_centres(data: Sample, settings: Settings, k: int, rng: Generator) -> Start:
    centres = np.array(settings.start_centres)
    if centres.shape[1] != len(data.columns):
        raise InputError(
            N_("A starting centre needs a value for each clustered column: {d:,}, not {given:,}."),
            given=centres.shape[1],
            d=len(data.columns),
        )
    return Start(data.scaled(centres))


def _given_rows(data: Sample, settings: Settings, k: int, rng: Generator) -> Start:
    groups = [[row_named(data, row) for row in rows] for rows in settings.start_rows or ()]
    if not all(groups):
        raise InputError(N_("Each cluster needs at least one starting row."))
    return Start(np.array([data.x[rows].mean(axis=0, dtype=np.float64) for rows in groups]))


def row_named(data: Sample, wanted: int | str) -> int:
    names = data.dataset.texts.get(data.dataset.row_names or "")
    if names is not None and wanted in names.levels:
        found = np.flatnonzero(names.codes[data.rows] == names.levels.index(str(wanted)))
    else:
        is_number = str(wanted).isdecimal() and len(str(wanted)) < 10
        found = np.flatnonzero(data.rows + 1 == (int(wanted) if is_number else 0))
    if not len(found):
        raise unknown(N_("row"), wanted, map(data.row_name, range(min(len(data), 31))))
    return int(found[0])


def _given_labels(data: Sample, settings: Settings, k: int, rng: Generator) -> Start:
    labels = np.array(settings.start_labels)
    if len(labels) != len(data) or labels.min() < 0:
        raise InputError(
            N_("A starting partition needs one cluster number, from 0, for each of {n:,} rows."),
            n=len(data),
        )
    if not (sizes := np.bincount(labels)).all():
        raise InputError(
            N_("Cluster {cluster} is empty in the starting partition."), cluster=sizes.argmin()
        )
    return Start(_means(data, labels, k), labels.astype(LABEL))


def _means(data: Sample, labels: Ints, k: int) -> Floats:
    return kmeans.means_of(data, labels, np.zeros((k, data.x.shape[1])))


PICKERS: dict[str, Callable[[Sample, int, str, Generator], Iterator[Pick]]] = {
    "kmeans++": _plus_plus,
    "farthest": _farthest,
}
_OTHERS: dict[str, Callable[[Sample, Settings, int, Generator], Start]] = {
    "points": _points,
    "partition": _partition,
    "noise": _noise,
    "class-means": _class_means,
    "centres": _given_centres,
    "rows": _given_rows,
    "labels": _given_labels,
}
