"""Small data that a study runs on many times, where matrix products are worth setting up."""

from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakSet

import numpy as np

from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints, Rows
from centroidlab.algorithms.base.chunks import row_chunks
from centroidlab.algorithms.data.distances import squared_distances
from centroidlab.algorithms.data.sample import Sample

STUDIED: WeakSet[Sample] = WeakSet()
"""The samples that studies have made for their runs."""


def batches_at_once(data: Sample) -> int:
    """Threads gain nothing on tiny arrays, and on large data a single run keeps them all busy."""
    return 4 if 100_000 < data.x.size <= 500_000 and len(data) <= 2000 else 1


class Sums(NamedTuple):
    sizes: Ints
    sums: Floats

    def means(self, old: Floats) -> Floats:
        return np.divide(self.sums, self.sizes[:, None], old.copy(), where=self.sizes[:, None] > 0)


class Distances:
    """Squared distances by |x - c|² = |x|² - 2 x·c + |c|², with the plain formula's labels."""

    def __init__(self, data: Sample) -> None:
        self._x, self._is_bytes = data.x, data.x.dtype == np.uint8 and data.weights is None
        self._origin = data.moments[0] * (not self._is_bytes)
        self._exact = np.ascontiguousarray((data.x - self._origin).T)
        self._norms = np.square(self._exact).sum(axis=0)
        # Float32 holds bytes, and sums of up to 65,000 of them, exactly.
        self._quick: Rows = self._exact.astype(np.float32 if self._is_bytes else np.float64)
        self._error = 2 * (len(self._exact) + 8) * float(np.finfo(self._quick.dtype).eps)
        self._latest: dict[int, tuple[Any, Any]] = {}
        """By k, the last members and their sums, which then change only by the rows that move."""
        self._kept = lru_cache(2**22 // len(data))(self._from_row)

    def partition(self, centres: Floats) -> tuple[Ints, Sums | None]:
        """Each row's nearest centre. Where rounding leaves a doubt, differences decide."""
        centred = centres - self._origin
        lengths = np.vecdot(centred, centred)
        # A centre that would overflow float32 is so far off that every row is in doubt anyway.
        factors = (
            (2 * centred).clip(-1e30, 1e30).astype(np.float32) if self._is_bytes else 2 * centred
        )
        scores = lengths[:, None] - factors @ self._quick
        labels = scores.argmin(axis=0).astype(LABEL)
        is_near = scores <= scores.min(axis=0) + self._error * (self._norms + lengths.max())
        if np.count_nonzero(is_near) > len(labels):
            tied = np.flatnonzero(is_near.sum(axis=0) > 1)
            for rows in row_chunks(len(tied), centres.size):
                labels[tied[rows]] = squared_distances(self._x[tied[rows], None], centres).argmin(1)
        if not self._is_bytes:  # Their sums would round otherwise than the plain update's.
            return labels, None
        members = (labels == np.arange(len(centres))[:, None]).astype(np.float32)
        old, sums = self._latest.get(len(centres), (0, 0.0))
        moved = np.flatnonzero((change := members - old).any(axis=0))
        sums = sums + (change[:, moved] @ self._x[moved].astype(np.float32)).astype(np.float64)
        self._latest = {len(centres): (members, sums)}
        return labels, Sums(members.sum(axis=1, dtype=np.intp), sums)

    def squared_error(self, centres: Floats, labels: Ints, totals: Sums) -> float:
        pulls = 2 * totals.sums - totals.sizes[:, None] * centres
        return max(float(self._norms.sum() - np.vdot(centres, pulls)), 0)

    def distances(self, these: Ints, those: slice) -> Floats:
        """(k, m) between rows. Restarts draw the same rows again and again, so they are kept."""
        return np.array([self._kept(row) for row in these.tolist()])[:, those]

    def _from_row(self, row: int) -> Floats:
        x = self._x[row].astype(np.float64)
        if self._is_bytes:  # With whole numbers nothing is rounded.
            return np.asarray(self._norms + self._norms[row] - 2 * x @ self._exact)
        return squared_distances(self._x, x)
