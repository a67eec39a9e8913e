"""The nearest centre of some rows: the answer of plain float64 differences, found quickly.

A float32 matrix product gives every distance to within a known error. Only the rows whose
nearest centres tie within that error go on to the plain formula.
"""

from functools import cached_property
from math import frexp

import numpy as np

from centroidlab.algorithms.base.arrays import (
    Flags,
    Floats,
    Ints,
    Rows,
    Singles,
    Some,
    count_of,
    first_true,
    pick,
    within,
)
from centroidlab.algorithms.base.chunks import in_order, row_chunks
from centroidlab.algorithms.data.distances import squared_distances
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.products import centred, squared_norms

ROUNDING = 2.0**-24
"""The relative error of one float32 operation."""


class Sketch:
    """The rows as the product sees them: near the origin, of a moderate size, and extended.

    With each row as [x, |x|², 1] and each centre as [-2c, 1, |c|²], their product is |x - c|².
    """

    def __init__(self, data: Sample) -> None:
        self.x = x = data.x
        n, d = x.shape
        self.origin = data.origin
        self.scale = 1.0 if 1e-6 < data.magnitude < 1e6 else 2.0 ** -frexp(data.magnitude)[1]
        self._norms = np.empty(n, dtype=np.float32)
        # Images stay bytes, in a quarter of the memory, and are extended a few at a time.
        is_kept = x.dtype != np.uint8 or d < 32
        self._kept = np.empty((n, d + 2), dtype=np.float32) if is_kept else None

        def fill(chunk: slice) -> float:
            rows = centred(x[chunk], self.origin)
            norms = squared_norms(rows)
            self._norms[chunk] = norms * self.scale**2
            if self._kept is not None:
                scaled = rows if self.scale == 1 else rows * self.scale
                _extend(scaled, self._norms[chunk], self._kept[chunk])
            return float(norms.sum() if data.weights is None else norms @ data.weights[chunk])

        self.scatter = sum(in_order(fill, data.chunks()))
        """The sum of squared distances from the origin, in the data's scale."""
        self.radius = float(np.sqrt(self._norms.max()))

    def rows(self, rows: Some) -> Singles:
        """(m, d + 2)"""
        if self._kept is not None:
            return pick(self._kept, rows)
        x = pick(self.x, rows)
        return _extend(x, pick(self._norms, rows), np.empty((len(x), x.shape[1] + 2), np.float32))


def _extend(x: Rows, norms: Singles, out: Singles) -> Singles:
    if x.shape[1] > 4:
        out[:, :-2] = x
    else:  # NumPy copies a few long columns far faster than many short rows.
        for column, values in enumerate(x.T):
            out[:, column] = values
    out[:, -2], out[:, -1] = norms, 1
    return out


class Search:
    """A search among one set of centres.

    It also tells by how much each row's nearest centre leads the others, which it takes in
    groups. One group is the cheapest to keep track of, and one for each centre tells the most.
    The more columns there are, the more a skipped row saves, so the more groups pay.
    """

    def __init__(self, sketch: Sketch, centres: Floats) -> None:
        k, d = centres.shape
        self._sketch, self._centres = sketch, centres
        group_size = -(-k // min(k, max(1, d // 16)))
        self.groups = -(-k // group_size)
        self.places = self.groups * group_size
        """Places beyond k fill up the last group, and are out of reach."""
        self.scaled = ((centres - sketch.origin) * sketch.scale).clip(-1e15, 1e15)
        """(k, d) the centres, in the sketch's units."""
        norms = squared_norms(self.scaled)
        self.reach = float(np.sqrt(norms.max()))

        # A squared distance is wrong by less than rate × (|x|² + |c|²). The product takes that
        # off, so it is never too large, and its extra last line is the row's part of the range.
        rate = 2 * (d + 16) * ROUNDING
        self._factors = factors = np.zeros((self.places + 1, d + 2), dtype=np.float32)
        factors[:k, :d], factors[:k, d] = -2 * self.scaled, 1 - rate
        factors[:k, -1], factors[k:-1, -1] = (1 - rate) * norms - 1e-35, 1e37
        factors[-1, d] = 2 * rate
        # Near the end of float32's range nothing is certain, so every centre ties.
        least = 2e-35 if self.reach < 1e12 else np.inf
        self._ranges = (2 * rate * norms + least).astype(np.float32)

    def nearest(self, rows: Some) -> tuple[Ints, Singles]:
        """(m,) labels, and (groups, m) distances that each lead is sure to exceed."""
        products = self._products(rows)
        at_least, at_most, count = products[:-1], products[-1], products.shape[1]
        best = at_least.min(axis=0)
        labels = first_true(at_least == best).astype(np.intp)
        at_most += best
        at_most += self._ranges.take(labels)

        at_least.ravel()[labels * count + np.arange(count)] = np.inf
        rivals = at_least
        if self.groups < self.places:
            rivals = at_least.reshape(self.groups, -1, count).min(axis=1)
        runner_up = rivals[0] if self.groups == 1 else rivals.min(axis=0)
        if len(tied := np.flatnonzero(runner_up <= at_most)):
            close = at_least[: len(self._centres), tied] <= at_most[tied]
            close[labels[tied], np.arange(len(tied))] = True
            labels[tied] = self._settle(within(rows, tied), close)
            rivals[:, tied], at_most[tied] = 0, np.inf  # They will be searched again.

        leads: Singles = np.sqrt(rivals, out=rivals)
        leads -= np.sqrt(at_most, out=at_most)
        return labels, leads

    def _products(self, rows: Some) -> Singles:
        """(places + 1, m), from pieces of the rows that are small enough to stay in the cache."""
        lines, width = self._factors.shape
        count = count_of(rows)
        products = np.empty((lines, count), dtype=np.float32)
        for piece in row_chunks(count, width // 4):
            x = self._sketch.rows(within(rows, piece))
            if width > 10 * lines:  # BLAS is quicker this way round.
                products[:, piece] = (x @ self._by_column).T
            else:
                np.matmul(self._factors, x.T, out=products[:, piece])
        return products

    @cached_property
    def _by_column(self) -> Singles:
        return np.ascontiguousarray(self._factors.T)

    def _settle(self, rows: Ints, close: Flags) -> Ints:
        """Decide among each row's close centres by the plain formula; the lowest wins a tie."""
        x = self._sketch.x
        row, cluster = np.nonzero(close.T)
        exact = np.full(close.T.shape, np.inf)
        for pairs in row_chunks(len(row), x.shape[1]):
            exact[row[pairs], cluster[pairs]] = squared_distances(
                pick(x, rows[row[pairs]]), pick(self._centres, cluster[pairs])
            )
        return np.asarray(exact.argmin(axis=1))
