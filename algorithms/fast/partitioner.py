"""K-means' bookkeeping. From one assign to the next, it looks only at rows that may have moved."""

from typing import NamedTuple

import numpy as np

from centroidlab.algorithms.base.arrays import (
    LABEL,
    Floats,
    Ints,
    Some,
    count_of,
    joined,
    pick,
    within,
)
from centroidlab.algorithms.base.chunks import in_order, shared_out
from centroidlab.algorithms.data.distances import distances_to
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.bounds import Bounds
from centroidlab.algorithms.fast.nearest import Search, Sketch
from centroidlab.algorithms.fast.sums import Totals, change_of, totals_of


class _Latest(NamedTuple):
    labels: Ints
    totals: Totals
    bounds: Bounds


class Partitioner:
    """Labels and sums are exact, so how the rows are shared among threads changes nothing."""

    def __init__(self, data: Sample) -> None:
        self._data = data
        self._sketch = data.derived(Sketch)
        self._latest: _Latest | None = None

    def partition(self, centres: Floats) -> tuple[Ints, Totals]:
        """Each row's nearest centre, and each cluster's size and sum."""
        data, k = self._data, len(centres)
        labels: Ints
        search = Search(self._sketch, centres)
        latest, self._latest = self._latest, None  # If this is cancelled, the bounds are half done.
        if latest is None or len(latest.totals.sizes) != k:
            labels, bounds = np.zeros(len(data), dtype=LABEL), Bounds(self._sketch, search)
            self._relabel(slice(0, len(data)), labels, search, bounds)
            totals = totals_of(data, labels, k)
        else:
            labels, bounds = latest.labels.copy(), latest.bounds
            moved = self._relabel(bounds.unsure(search, labels), labels, search, bounds)
            totals = latest.totals.plus(change_of(data, moved, latest.labels, labels, k))
        self._latest = _Latest(labels, totals, bounds)
        return labels, totals

    def totals(self, labels: Ints, k: int) -> Totals:
        return totals_of(self._data, labels, k)

    @staticmethod
    def _relabel(rows: Some, labels: Ints, search: Search, bounds: Bounds) -> Ints:
        """Search for these rows, and put their `labels` right. Returns those that changed."""

        def work(block: slice) -> Ints:
            some = within(rows, block)
            found, leads = search.nearest(some)
            bounds.record(some, found, leads)
            changed = np.flatnonzero(found != pick(labels, some))
            moved: Ints = within(some, changed)
            labels[moved] = found.take(changed)
            return moved

        width = search.places + 4 + search.scaled.shape[1] // 8
        return joined(in_order(work, shared_out(count_of(rows), width)))

    def squared_error(self, centres: Floats, labels: Ints, totals: Totals) -> float:
        """Σ|x - c|² = Σ|x|² - 2 Σx·c + n|c|², about the sketch's origin: no pass over the rows."""
        origin, scatter = self._sketch.origin, self._sketch.scatter
        centred, sums, sizes = centres - origin, totals.sums(), totals.sizes[:, None]
        error = scatter + float((centred * (sizes * centred - 2 * (sums - sizes * origin))).sum())
        # That cancels for tight clusters far apart, and for data far from zero.
        if error > 1e-4 * (scatter + float(abs(centred * sums).sum())):
            return error
        distances, weights = distances_to(self._data, centres, labels), self._data.weights
        return float((distances if weights is None else distances * weights).sum())
