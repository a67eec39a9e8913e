"""Which rows need no new search after the centres have moved.

If a row's nearest centre led another by more than the two have since travelled, it still leads,
by the triangle inequality. All this is scratch: without it, the labels would be the same.
"""

import numpy as np

from centroidlab.algorithms.base.arrays import Ints, Singles, Some, joined, pick, within
from centroidlab.algorithms.base.chunks import in_order, shared_out
from centroidlab.algorithms.data.distances import squared_distances
from centroidlab.algorithms.fast.nearest import ROUNDING, Search, Sketch

SHORTLIST_STEPS = 6
"""A shortlist is drawn up to last for about this many more moves like the latest."""


class Bounds:
    """What is left of each row's lead, in the sketch's units."""

    def __init__(self, sketch: Sketch, search: Search) -> None:
        self._search = search
        self._size = sketch.radius + search.reach
        self._radius = sketch.radius
        # How far each centre, and the quickest of each group, have travelled in all.
        self._travel = np.zeros(len(search.scaled))
        self._group_travel = np.zeros((search.groups, 1))
        # Each row's lead over each group when it was last searched, plus both travels then.
        self._leads = np.empty((search.groups, len(sketch.x)), dtype=np.float32)
        # No row off the shortlist can lose its lead until the allowance is spent.
        self._shortlist: Ints | None = None
        self._allowance = 0.0

    def record(self, rows: Some, labels: Ints, leads: Singles) -> None:
        """Remember what a search has just found. `leads` is used up."""
        leads += self._group_travel.astype(np.float32)
        leads += self._travel.astype(np.float32).take(labels)
        if len(leads) == 1:
            self._leads[0][rows] = leads[0]
        else:
            self._leads[:, rows] = leads

    def unsure(self, search: Search, labels: Ints) -> Some:
        """Follow the centres to those of `search`. Returns the rows to search again."""
        step, n = self._follow(search), len(labels)
        self._allowance -= step
        wanted = SHORTLIST_STEPS * step
        if self._allowance <= 0:
            self._shortlist = None
        if self._shortlist is None:  # It pays only once few of many rows are near a border.
            probe = np.arange(0, n, 1 + n // 1000)
            renew = n > 20_000 and len(self._within(wanted, probe, labels)) < len(probe) / 8
        else:
            renew = 3 * wanted < self._allowance  # The centres have slowed, so fewer rows will do.
        if renew:
            self._shortlist, self._allowance = self._within(wanted, self._shortlist, labels), wanted
        rows = self._within(0, self._shortlist, labels)
        return rows if len(rows) < 0.6 * n else slice(0, n)  # Picking rows out takes time too.

    def _follow(self, search: Search) -> float:
        """Add the centres' moves to their travels. Returns the most that any lead has shrunk."""
        moves, k = np.zeros(search.places), len(search.scaled)
        moves[:k] = np.sqrt(squared_distances(search.scaled, self._search.scaled))
        self._travel += moves[:k]
        self._group_travel += moves.reshape(search.groups, -1).max(axis=1, keepdims=True)
        self._search, self._size = search, max(self._size, self._radius + search.reach)
        return 2 * float(moves.max())

    def _within(self, margin: float, among: Ints | None, labels: Ints) -> Ints:
        """The rows, of all or of some, that have at most `margin` left of their lead."""
        rounding = 16 * ROUNDING * (self._size + self._group_travel.max())
        spent = (self._travel + (rounding + margin)).astype(np.float32)
        group_travel = self._group_travel.astype(np.float32)

        def scan(block: slice) -> Ints:
            rows = block if among is None else among[block]
            leads = self._leads[:, rows] if isinstance(rows, slice) else self._leads.take(rows, 1)
            if len(leads) == 1:
                lead, needed = leads[0], spent + group_travel[0]
            else:
                lead, needed = (leads - group_travel).min(axis=0), spent
            found = np.flatnonzero(lead <= needed.take(pick(labels, rows)))
            return np.asarray(within(rows, found))

        count = len(labels if among is None else among)
        return joined(in_order(scan, shared_out(count, len(group_travel) + 1)))
