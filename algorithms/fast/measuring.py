"""Any measure of distance from many rows to a few centres, in compiled loops."""

from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints, Rows
from centroidlab.algorithms.data.distances import MEASURES, directions
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.compiling import kernel
from centroidlab.algorithms.fast.totals import Totals, totals_of

BLOCK = 256
NARROW = 24
"""Up to this many columns, a loop across the rows is quicker than one along each row."""
KEPT_VALUES = 2**24
"""Up to this many, the rows' directions are kept from step to step."""


class Measurer:
    def __init__(self, data: Sample, measure: str) -> None:
        self._data, self._x, self._measure = data, data.x, measure
        self._is_angle = measure in ("cosine", "correlation")
        self._kept: dict[tuple[int, int], Floats] = {}

    def nearest(self, rows: slice, centres: Floats) -> tuple[Floats, Ints, Floats]:
        """The (m, k) costs, the labels and the least costs."""
        loops = _across_rows if centres.shape[1] <= NARROW else _along_rows
        costs = self._finished(loops(*self._prepared(rows, centres))).T
        labels, least, close = _least(costs.T, 1e-13 * self._is_angle)
        if len(close):  # Rounding could decide these, so the plain function does.
            costs[close] = plain = MEASURES[self._measure](self._x[rows][close], centres)
            labels[close], least[close] = plain.argmin(axis=1), plain.min(axis=1)
        return costs, labels, least

    def own(self, rows: slice, centres: Floats, labels: Ints) -> Floats:
        """(m,) each row's cost in its own cluster."""
        return self._finished(_own(*self._prepared(rows, centres), labels))

    def totals(self, labels: Ints, k: int) -> Totals:
        return totals_of(self._data, np.arange(len(labels)), labels, None, k)

    def _prepared(self, rows: slice, centres: Floats) -> tuple[Rows, Floats, bool]:
        x: Any = self._x[rows]
        if self._is_angle:
            if (x := self._kept.get((rows.start, rows.stop))) is None:
                x = _directions(self._x[rows], self._measure == "correlation")
                if self._x.size <= KEPT_VALUES:
                    self._kept[rows.start, rows.stop] = x
            centres = directions(centres, self._measure)
        return x, np.array(centres, order="C"), self._measure != "manhattan"

    def _finished(self, sums: Floats) -> Floats:
        if self._measure == "euclidean":
            return np.sqrt(sums, out=sums)
        return np.multiply(sums, 0.5, out=sums) if self._is_angle else sums


@kernel
def _across_rows(x: Rows, centres: Floats, is_squared: bool) -> Floats:
    """(k, m). A block of rows is turned on its side, so that the inner loop is vectorised."""
    sums, block = np.empty((len(centres), len(x))), np.empty((x.shape[1], BLOCK))
    for start in range(0, len(x), BLOCK):
        some = x[start : start + BLOCK]
        for i in range(len(some)):
            for c in range(x.shape[1]):
                block[c, i] = some[i, c]
        for j in range(len(centres)):
            out = sums[j, start : start + BLOCK]
            out[:] = 0
            for c in range(x.shape[1]):
                column, centre = block[c], centres[j, c]
                for i in range(len(out)):
                    gap = column[i] - centre
                    out[i] += gap * gap if is_squared else abs(gap)
    return sums


@kernel(fastmath={"reassoc", "contract"})
def _along_rows(x: Rows, centres: Floats, is_squared: bool) -> Floats:
    """(k, m). Two rows at a time, so that a centre is read once for both."""
    sums, pair = np.empty((len(centres), len(x))), np.empty((2, x.shape[1]))
    for i in range(0, len(x), 2):
        other = min(i + 1, len(x) - 1)
        for c in range(x.shape[1]):
            pair[0, c], pair[1, c] = x[i, c], x[other, c]
        for j in range(len(centres)):
            first = second = 0.0
            if is_squared:
                for c in range(x.shape[1]):
                    first += (pair[0, c] - centres[j, c]) ** 2
                    second += (pair[1, c] - centres[j, c]) ** 2
            else:
                for c in range(x.shape[1]):
                    first += abs(pair[0, c] - centres[j, c])
                    second += abs(pair[1, c] - centres[j, c])
            sums[j, other], sums[j, i] = second, first
    return sums


@kernel(fastmath={"reassoc", "contract"})
def _own(x: Rows, centres: Floats, is_squared: bool, labels: Ints) -> Floats:
    sums = np.empty(len(x))
    for i in range(len(x)):
        j, found = np.uint16(labels[i]), 0.0
        for c in range(x.shape[1]):
            gap = x[i, c] - centres[j, c]
            found += gap * gap if is_squared else abs(gap)
        sums[i] = found
    return sums


@kernel
def _least(costs: Floats, margin: float) -> tuple[Ints, Floats, Ints]:
    """Of (k, m) costs: the labels, the least, and the rows whose two least are all but equal."""
    m = costs.shape[1]
    labels, least, second = np.zeros(m, LABEL), costs[0].copy(), np.full(m, np.inf)
    for j in range(1, len(costs)):
        for i in range(m):
            cost, best = costs[j, i], least[i]
            second[i] = min(second[i], max(cost, best))
            labels[i] = j if cost < best else labels[i]
            least[i] = min(cost, best)
    return labels, least, np.flatnonzero(second <= least * (1 + 1e-11) + margin)


@kernel(fastmath={"reassoc", "contract"})
def _directions(x: Rows, is_centred: bool) -> Floats:
    units, d = np.empty(x.shape), x.shape[1]
    for i in range(len(x)):
        row, first, mean, square = units[i], float(x[i, 0]) * is_centred, 0.0, 0.0
        for c in range(d):
            row[c] = x[i, c] - first
        if is_centred:
            for c in range(d):
                mean += row[c]
        for c in range(d):
            row[c] -= mean / d
            square += row[c] ** 2
        if square < 1e-280:  # The squares of tiny values have lost their digits.
            row /= np.abs(row).max()
            square = (row**2).sum()
        scale = 1 / np.sqrt(square)
        for c in range(d):
            row[c] *= scale
    return units
