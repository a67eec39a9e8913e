"""The nearest centre of every row: the answer of plain float64 differences, found quickly.

Three sieves, each passing on only the rows that it cannot decide:

1. Bounds. A row whose nearest centre led the others by more than the centres have since moved
   keeps its label, by the triangle inequality.
2. A float32 matrix product, whose rounding error has a known bound.
3. The plain formula, for the centres that tie within that error.

The bounds are scratch: a new search gives the same labels as a used one.
"""

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms.arrays import LABEL, Floats, Ints, first_true, spread_over
from centroidlab.algorithms.chunks import in_order, row_chunks, slices
from centroidlab.algorithms.distances import squared_distances
from centroidlab.algorithms.sample import Sample

Singles = NDArray[np.float32]

ROUNDING = 2.0**-24
"""The relative error of one float32 operation."""
BLOCK_CELLS = 2**18


class Sketch:
    """The rows as the float32 product sees them: about an origin, and scaled to a size near 1."""

    def __init__(self, data: Sample) -> None:
        self.x = x = data.x
        if x.dtype == np.uint8:  # Exact in float32 as they are, and a quarter of the memory.
            self.origin, self.scale, self.rows = np.zeros(x.shape[1]), 1.0, x
        else:
            self.origin = np.median(x[spread_over(len(x), 256)], axis=0)
            self.scale = 2.0 ** -np.frexp(data.magnitude)[1]
            self.rows = np.empty(x.shape, dtype=np.float32)
        self.norms = np.empty(len(x), dtype=np.float32)

        def fill(chunk: slice) -> float:
            centred = x[chunk] - self.origin
            norms = np.einsum("ij,ij->i", centred, centred)
            self.norms[chunk] = norms * self.scale**2
            if self.rows is not x:
                np.multiply(centred, self.scale, out=self.rows[chunk], casting="same_kind")
            return float(norms.sum() if data.weights is None else norms @ data.weights[chunk])

        self.scatter = sum(in_order(fill, data.chunks()))
        """The sum of squared distances from the origin, in the data's scale."""
        self.radius = float(np.sqrt(self.norms.max()))


class Targets:
    """Centres prepared for the product, in groups that share one bound for each row.

    One group makes the cheapest bound to keep, and one for each centre the tightest. The more
    columns there are, the more a skipped row saves, so the more groups pay.
    """

    def __init__(self, sketch: Sketch, centres: Floats) -> None:
        k, d = centres.shape
        self.centres = centres
        self.group_size = -(-k // min(k, max(1, d // 4)))
        self.groups = -(-k // self.group_size)
        self.scaled = np.clip((centres - sketch.origin) * sketch.scale, -1e30, 1e30)
        norms = np.einsum("ij,ij->i", self.scaled, self.scaled)
        self.reach = float(np.sqrt(norms.max()))
        # Places that fill up the last group are infinitely far away.
        self.factors = np.zeros((self.groups * self.group_size, d), dtype=np.float32)
        self.norms = np.full((len(self.factors), 1), np.inf, dtype=np.float32)
        self.norms[:k] = 0
        self.error_rate = np.float32((d + 16) * ROUNDING)
        self.least_error = np.float32(1e30)  # Beyond float32's range, nothing is sieved out.
        if self.reach < 1e12:
            self.factors[:k], self.norms[:k, 0] = -2 * self.scaled, norms
            self.least_error = np.float32(self.error_rate * norms.max() + 1e-35)


class NearestCentres:
    """Follows the nearest centres of one part of the rows while k centres move."""

    def __init__(self, sketch: Sketch, part: slice, targets: Targets) -> None:
        self._x, self._rows, self._norms = sketch.x[part], sketch.rows[part], sketch.norms[part]
        self._radius = sketch.radius
        self._targets = targets
        self._reach = targets.reach
        self._labels = np.zeros(len(self._x), dtype=np.intp)
        self._compact = np.zeros(len(self._x), dtype=LABEL)
        # How far each centre, and the quickest of each group, have travelled in all.
        self._travel = np.zeros(len(targets.centres))
        self._group_travel = np.zeros((targets.groups, 1))
        # Each row's lead over each group when it was last measured, plus both travels then.
        self._leads = np.full((targets.groups, len(self._x)), -np.inf, dtype=np.float32)

    def labels(self, targets: Targets) -> Ints:
        """The labels, in an array that the next call overwrites."""
        self._record_travel(targets)
        unsure = self._unsure()
        for block in slices(len(unsure), max(BLOCK_CELLS // max(targets.factors.shape), 64)):
            self._measure(unsure[block])
        return self._compact

    def _record_travel(self, targets: Targets) -> None:
        moves = np.zeros(len(targets.factors))
        k = len(targets.centres)
        moves[:k] = np.sqrt(squared_distances(targets.scaled, self._targets.scaled))
        self._travel += moves[:k]
        self._group_travel += moves.reshape(targets.groups, -1).max(axis=1, keepdims=True)
        self._targets, self._reach = targets, max(self._reach, targets.reach)

    def _unsure(self) -> Ints:
        """The rows whose lead the centres may have used up."""
        rounding = 16 * ROUNDING * (self._radius + self._reach + self._group_travel.max())
        used = (self._travel + rounding).astype(np.float32)
        group_travel = self._group_travel.astype(np.float32)
        found = []
        for block in slices(len(self._x), BLOCK_CELLS // len(group_travel)):
            if len(group_travel) == 1:
                lead, needed = self._leads[0, block], used + group_travel[0]
            else:
                lead, needed = (self._leads[:, block] - group_travel).min(axis=0), used
            found.append(np.flatnonzero(lead <= needed.take(self._labels[block])) + block.start)
        return np.concatenate(found)

    def _measure(self, rows: Ints) -> None:
        targets, count = self._targets, len(rows)
        norms = self._norms.take(rows)
        error = targets.error_rate * norms + targets.least_error
        # (k, m): squared distances, less the row's own norm.
        scores = targets.factors @ self._rows.take(rows, axis=0).astype(np.float32, copy=False).T
        scores += targets.norms
        best = scores.min(axis=0)
        close = scores <= best + 2 * error
        labels = first_true(close).astype(np.intp)
        scores.ravel()[labels * count + np.arange(count)] = np.inf
        others = scores
        if targets.group_size > 1:
            others = scores.reshape(targets.groups, -1, count).min(axis=1)
        tied = np.flatnonzero(others.min(axis=0) <= best + 2 * error)
        if len(tied):
            labels[tied] = self._settle(rows[tied], close[:, tied])

        others += norms - error
        leads: Singles = np.sqrt(np.maximum(others, 0, out=others), out=others)
        leads += self._group_travel.astype(np.float32)
        leads += self._travel.astype(np.float32).take(labels) - np.sqrt(abs(best + norms + error))
        leads[:, tied] = -np.inf
        self._leads[:, rows] = leads
        self._labels[rows] = labels
        self._compact[rows] = labels

    def _settle(self, rows: Ints, close: NDArray[np.bool_]) -> Ints:
        """Decide among each row's close centres by the plain formula; the lowest wins a tie."""
        row, cluster = np.nonzero(close.T)
        exact = np.full(close.T.shape, np.inf)
        for pairs in row_chunks(len(row), self._x.shape[1]):
            exact[row[pairs], cluster[pairs]] = squared_distances(
                self._x[rows[row[pairs]]], self._targets.centres[cluster[pairs]]
            )
        return np.asarray(exact.argmin(axis=1))
