"""K-means' bookkeeping: the nearest-centre search and the running sums, on all threads."""

import numpy as np

from centroidlab.algorithms.arrays import LABEL, Floats, Ints
from centroidlab.algorithms.chunks import in_order, slices, thread_count
from centroidlab.algorithms.distances import distances_to
from centroidlab.algorithms.nearest import NearestCentres, Sketch, Targets
from centroidlab.algorithms.sample import Sample
from centroidlab.algorithms.sums import ClusterSums, Totals, combined

LEAST_PART, LARGEST_PART = 2**18, 2**26
"""In values. A smaller part is not worth a thread; a larger one would delay Cancel."""


class Partitioner:
    """Labels and sums are exact, so how the rows are shared among threads changes nothing."""

    def __init__(self, data: Sample) -> None:
        self._data = data
        self._sketch = Sketch(data)
        self._parts: list[tuple[slice, NearestCentres, ClusterSums]] = []
        self._k = 0

    def partition(self, centres: Floats) -> tuple[Ints, Totals]:
        """Each row's nearest centre, and each cluster's size and sum."""
        targets = Targets(self._sketch, centres)
        if len(centres) != self._k:
            self._start_again(targets)
        labels = np.empty(len(self._data), dtype=LABEL)

        def work(part: tuple[slice, NearestCentres, ClusterSums]) -> Totals:
            rows, search, sums = part
            labels[rows] = search.labels(targets)
            return sums.totals(labels[rows])

        self._k = 0  # If this is interrupted, the scratch is not used again.
        totals = combined(list(in_order(work, self._parts)))
        self._k = len(centres)
        return labels, totals

    def _start_again(self, targets: Targets) -> None:
        k, d = targets.centres.shape
        n = len(self._data)
        size = n * (d + k)
        count = max(min(thread_count(), size // LEAST_PART), size // LARGEST_PART, 1)
        count += -count % min(count, thread_count())
        self._parts = [
            (part, NearestCentres(self._sketch, part, targets), ClusterSums(self._data, part, k))
            for part in slices(n, -(-n // count))
        ]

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
