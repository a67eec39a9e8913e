"""K-means' assign on large data. From one step to the next, it looks only at rows that may move.

This is Hamerly's idea: if a row's nearest centre led the next by more than the centres have since
moved, it still leads, by the triangle inequality. A clock adds up the moves, and each row keeps
the time at which its lead expires. All this is scratch: without it, the labels would be the same.

Rows are searched in float32. Where that leaves a doubt, float64 decides, and where even that is
all but a tie, the plain `assign` does.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints, Rows, Singles
from centroidlab.algorithms.base.chunks import checkpoint, in_order, row_chunks, shared_out
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast import hamerly
from centroidlab.algorithms.fast.compiling import kernel
from centroidlab.algorithms.fast.elkan import Elkan
from centroidlab.algorithms.fast.sketch import Sketch, Targets
from centroidlab.algorithms.fast.totals import Totals, totals_of

ELKAN_COLUMNS, ELKAN_BOUNDS = 256, 2**24
"""Elkan's bounds are kept for rows at least this long, unless there would be more than so many."""
AHEAD = 12
"""A shortlist is drawn up to last for this many more steps like the latest."""
TIED, NONE = -1, -2
"""Labels for a row that the plain function must settle, and for one that has no cluster yet."""


class _Bounds:
    """What is known of each row's lead, in the sketch's units."""

    def __init__(self, n: int, targets: Targets) -> None:
        k, d = targets.centres.shape
        self.targets, self.clock, self.expiry = targets, 0.0, np.zeros(n, dtype=np.float32)
        self.pieces = shared_out(n, k * d + 250)
        self._shortlists: dict[int, Ints] = {}
        """By piece, the only rows that can expire before the horizon."""
        self._horizon, self._is_renewed = 0.0, True
        self._elkan = Elkan(n, k) if d >= ELKAN_COLUMNS and n * k <= ELKAN_BOUNDS else None

    def follow(self, targets: Targets) -> None:
        steps = np.subtract(targets.centres, self.targets.centres, dtype=np.float64)
        moves = np.sqrt(np.vecdot(steps, steps)) * (1 + float(targets.slack))
        self.targets = targets
        step = float(np.sort(moves)[-2:].sum())  # At worst, one centre leaves as another comes.
        self.clock += step
        if self._elkan:
            self._elkan.travel += moves
        # The shortlists have run out or, as the centres slow down, become needlessly long.
        self._is_renewed = not 0 < self._horizon - self.clock <= 3 * AHEAD * step
        if self._is_renewed:
            self._horizon = self.clock + AHEAD * step

    def search(self, x: Rows, piece: slice) -> tuple[Ints, Ints, Singles]:
        """The rows of a piece whose lead has expired, their nearest centres and their new leads."""
        if self._is_renewed:
            every = np.arange(piece.start, piece.stop, dtype=np.uint32)
            self._shortlists[piece.start] = _expired(self.expiry, every, np.float32(self._horizon))
        rows = _expired(self.expiry, self._shortlists[piece.start], np.float32(self.clock))
        search = self._elkan.search if self._elkan else hamerly.search
        nearest, leads = search(x, rows, *self.targets)
        return rows, nearest, leads


class Partitioner:
    """Labels and sums are exact, so how the rows are shared among threads changes nothing."""

    def __init__(self, data: Sample, assign: Callable[[Rows, Floats], Ints]) -> None:
        self._data, self._sketch, self._assign = data, data.derived(Sketch), assign
        self._latest: tuple[_Bounds, Ints, Totals] | None = None

    def partition(self, centres: Floats) -> tuple[Ints, Totals]:
        """Each row's nearest centre, and each cluster's size and sum."""
        x, (k, d) = self._data.x, centres.shape
        targets, labels = self._sketch.targets(centres), np.empty(len(x), dtype=LABEL)
        # Take the bounds away while they change, so that a cancel leaves none half updated.
        latest, self._latest = self._latest, None
        if latest is None or len(latest[2].sizes) != k:
            bounds, old, totals = _Bounds(len(x), targets), None, None
        else:
            bounds, old, totals = latest
            bounds.follow(targets)

        def relabel(piece: slice) -> Ints:
            labels[piece] = NONE if old is None else old[piece]
            found = bounds.search(self._sketch.rows, piece)
            moved, tied = _record(x, centres.copy(), *found, bounds.clock, bounds.expiry, labels)
            for chunk in row_chunks(len(tied), max(k, d)):
                checkpoint()
                labels[tied[chunk]] = self._assign(x[tied[chunk]], centres)
            return moved

        moved = np.concatenate(list(in_order(relabel, bounds.pieces)))
        change = totals_of(self._data, moved, labels, old, k)
        totals = totals + change if totals else change
        self._latest = bounds, labels, totals
        return labels, totals

    def squared_error(self, centres: Floats, labels: Ints, totals: Totals) -> float:
        """Σ|x - c|² = Σ|x|² - 2 Σx·c + n|c|², about the sketch's origin: no pass over the rows."""
        origin, scatter, data = self._sketch.origin, self._sketch.scatter, self._data
        centred, sums, sizes = centres - origin, totals.sums, totals.sizes[:, None]
        error = scatter + float(np.vdot(centred, sizes * (centred + 2 * origin) - 2 * sums))
        # That cancels for tight clusters far apart, and for data far from zero.
        if error > 1e-4 * (scatter + float(np.vdot(abs(centred), abs(sums)))):
            return error

        def part(at: slice) -> float:
            # Copies are writable, so Numba compiles one version whatever was passed in.
            squares = _own_squares(data.x[at], centres.copy(), labels[at].copy())
            return float(squares.sum() if data.weights is None else squares @ data.weights[at])

        return sum(in_order(part, data.chunks()))


@kernel
def _expired(expiry: Singles, among: Ints, time: np.float32) -> Ints:
    rows, count = np.empty_like(among), 0
    for i in among:
        rows[np.uint32(count)] = i  # Writing always is quicker than a branch that is hard to guess.
        count += expiry[i] <= time
    return rows[:count]


@kernel
def _record(
    x: Rows,
    centres: Floats,
    rows: Ints,
    nearest: Ints,
    leads: Singles,
    clock: float,
    expiry: Singles,
    labels: Ints,
) -> tuple[Ints, Ints]:
    """Keep what a search found. Returns the rows that may have moved, and the tied among them."""
    moved, tied = np.empty(len(rows), np.int64), np.empty(len(rows), np.int64)
    moves = ties = 0
    for r in range(len(rows)):
        i, label = rows[r], nearest[r]
        # The expiry is stored a little early, so that rounding to float32 cannot make it late.
        expiry[i] = (clock + leads[r]) * (1 - 2.0**-20)
        if leads[r] <= 0:
            label = _surely_nearest(x, i, centres)
            if label == TIED:
                tied[ties] = i
                ties += 1
        moved[np.uint32(moves)] = i
        moves += label != labels[i]
        labels[i] = label
    return moved[:moves], tied[:ties]


@kernel
def _surely_nearest(x: Rows, i: Any, centres: Floats) -> int:
    """The nearest centre in float64, if it leads by more than rounding could change."""
    nearest, best, second = 0, np.inf, np.inf
    for j in range(len(centres)):
        square = _square(x, i, centres, np.uint16(j))
        nearest = j if square < best else nearest
        best, second = min(best, square), min(second, max(best, square))
    return nearest if best * (1 + 1e-10) + 1e-300 < second else TIED


@kernel
def _own_squares(x: Rows, centres: Floats, labels: Ints) -> Floats:
    squares = np.empty(len(x))
    for i in range(len(x)):
        squares[i] = _square(x, np.uint32(i), centres, np.uint16(labels[i]))
    return squares


@kernel(fastmath={"reassoc", "contract"})
def _square(x: Rows, i: Any, centres: Floats, j: Any) -> float:
    square = 0.0
    for c in range(x.shape[1]):
        square += (x[i, c] - centres[j, c]) ** 2
    return square
