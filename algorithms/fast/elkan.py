"""Elkan's bounds: the least that each row's distance to each centre can be. They spare most of
the distances, which repays keeping them where rows are long.

When a centre moves, its distance to any row changes by no more than the move. Rather than adjust
every bound at every step, a bound is stored with the centre's total travel so far, and today's
travel is taken off when it is read.
"""

from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints, Rows, Singles
from centroidlab.algorithms.fast.compiling import kernel

BLOCK = 32
FAR = 1e30
LESS = np.float32(1 - 2.0**-21)
"""Travel is stored a little short, so that rounding can only loosen a bound."""


class Elkan:
    def __init__(self, n: int, k: int) -> None:
        self.travel = np.zeros(k)
        self._own = np.zeros(n, dtype=LABEL)
        self._upper = np.full(n, FAR)
        self._lower = np.zeros((n, k), dtype=np.float32)
        """The row's own centre has FAR here, so the least is that of its nearest rival."""

    def search(
        self, x: Rows, rows: Ints, centres: Singles, slack: np.float32, margins: Singles
    ) -> tuple[Ints, Singles]:
        """For each of `rows`, its nearest centre and how far that surely leads the next."""
        bounds = self.travel.astype(np.float32), self._own, self._upper, self._lower
        leads = _leads(rows, *bounds)
        unsure = np.flatnonzero(leads <= 0)
        _tighten(x, rows[unsure], centres, slack, margins, *bounds)
        leads[unsure] = _leads(rows[unsure], *bounds)
        return self._own[rows], leads


@kernel(fastmath=True)
def _leads(rows: Ints, travel: Singles, own: Ints, upper: Floats, lower: Singles) -> Singles:
    leads = np.empty(len(rows), np.float32)
    for r in range(len(rows)):
        i = rows[r]
        # Positive floats sort as their bits do, and Numba vectorises `min` only for integers.
        bits: Any = np.int32(2**31 - 1)
        for j in range(len(travel)):
            bits = min(bits, np.float32(lower[i, j] - travel[j]).view(np.int32))
        leads[r] = np.int32(max(bits, 0)).view(np.float32) - upper[i] - travel[np.uint16(own[i])]
    return leads


@kernel(fastmath=True)
def _tighten(
    x: Rows,
    rows: Ints,
    centres: Singles,
    slack: np.float32,
    margins: Singles,
    travel: Singles,
    own: Ints,
    upper: Floats,
    lower: Singles,
) -> None:
    """Measure each row's distance to its own centre, and to every rival that might be nearer.

    A block's rivals are listed before any is measured, as the processor cannot predict the test.
    """
    k, shrink = len(centres), np.float32(1) - slack
    best, pairs = np.empty(BLOCK, np.float32), np.empty(BLOCK * k + 1, np.uint32)
    for first in range(0, len(rows), BLOCK):
        block, count = rows[first : first + BLOCK], 0
        for r in range(len(block)):
            i = block[r]
            best[r] = _distance(x, i, centres, np.uint16(own[i]))
        for r in range(len(block)):
            i = block[r]
            a = np.uint16(own[i])
            reach = best[r] + slack * best[r] + margins[a]
            for j in range(k):
                pairs[np.uint32(count)] = r << 16 | j  # The row's place and the rival
                count += lower[i, j] - travel[j] <= reach
            lower[i, a] = shrink * best[r] + LESS * travel[a]
        for pair in pairs[:count]:
            place, rival = np.uint16(pair >> 16), np.uint16(pair)
            i = block[place]
            here = _distance(x, i, centres, rival)
            lower[i, rival] = shrink * here + LESS * travel[rival]
            own[i] = rival if here < best[place] else own[i]
            best[place] = min(best[place], here)
        for r in range(len(block)):
            i = block[r]
            a = np.uint16(own[i])
            lower[i, a] = FAR
            upper[i] = best[r] + slack * best[r] + margins[a] - LESS * travel[a]


@kernel(fastmath=True)
def _distance(x: Rows, i: Any, centres: Singles, j: Any) -> Any:
    square = np.float32(0)
    for c in range(x.shape[1]):
        square += (np.float32(x[i, c]) - centres[j, c]) ** 2
    return np.sqrt(square)
