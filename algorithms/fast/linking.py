"""Trees of many rows, in n² time. Each way finds the textbook's merges, but out of order."""

from collections.abc import Callable

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.chunks import checkpoint, for_each, slices

Merges = tuple[Ints, Floats]
"""(n − 1, 2) a row from each side, and (n − 1,) the heights."""
Rule = Callable[[Floats, Floats, float, float, float, Floats], Floats]
"""A merged cluster's distances. It takes what `hierarchical.merged_distances` does."""


def spanning_tree(x: Floats, metric: str) -> Merges:
    """Single linkage merges along the minimum spanning tree. Prim's way to it needs no table."""
    from scipy.spatial.distance import cdist

    n, x = len(x), x.copy()
    rows, gaps, nearest = np.arange(n), np.full(n, np.inf), np.zeros(n, np.intp)
    pairs, heights = np.empty((n - 1, 2), np.intp), np.empty(n - 1)
    for last in range(n - 1, 0, -1):  # The rows from `last` on are in the tree.
        checkpoint(1 - (last / n) ** 2)
        new = cdist(x[last : last + 1], x[:last], metric)[0]  # type: ignore[call-overload]
        np.copyto(nearest[:last], rows[last], where=new < gaps[:last])
        best = int(np.minimum(gaps[:last], new, out=gaps[:last]).argmin())
        pairs[last - 1], heights[last - 1] = (rows[best], nearest[best]), gaps[best]
        for array in (x, rows, gaps, nearest):
            array[[best, last - 1]] = array[[last - 1, best]]
    return pairs, heights


class Triangle:
    """The distances between all pairs of rows, each kept once."""

    def __init__(self, between: Callable[[slice, slice], Floats], n: int) -> None:
        self.cells = np.empty(n * (n - 1) // 2 + 1)
        self._offsets = np.arange(n) * (np.arange(n) - 1) // 2

        def fill(block: slice) -> None:
            for row, found in enumerate(between(block, slice(0, block.stop)), block.start):
                self.cells[self._offsets[row] :][:row] = found[:row]

        for_each(fill, slices(n, 128))

    def places(self, row: int, others: Ints) -> Ints:
        """Of the cells from a row to some sorted rows, itself among them. Its own is a spare."""
        own = int(others.searchsorted(row))
        before, after = self._offsets[row] + others[:own], self._offsets[others[own + 1 :]] + row
        return np.concatenate([before, [-1], after])


def neighbour_chain(table: Triangle, counts: Floats, rule: Rule) -> Merges:
    """The nearest-neighbour chain: go from nearest to nearest, until two are each other's.

    Those two will merge whatever else happens, so they can merge now. The table is used up.
    """
    n, cells, sizes = len(counts), table.cells, counts.copy()
    alive, chain, pairs, heights = np.arange(n), list[int](), [], []
    while len(alive) > 1:
        checkpoint(1 - (len(alive) / n) ** 2)
        chain = chain or [int(alive[0])]
        a, cells[-1] = chain[-1], np.inf
        from_a = cells.take(places := table.places(a, alive))
        nearest = int(from_a.argmin())
        back = int(alive.searchsorted(chain[-2])) if len(chain) > 1 else None
        if back is None or from_a[nearest] < from_a[back]:
            chain.append(int(alive[nearest]))
            continue
        b, height, cells[-1] = chain[-2], float(from_a[back]), 0
        from_b = cells.take(table.places(b, alive))
        cells[places] = rule(from_a, from_b, height, sizes[a], sizes[b], sizes[alive])
        sizes[a] += sizes[b]
        alive = np.delete(alive, back)
        del chain[-2:]
        pairs.append((a, b))
        heights.append(height)
    return np.array(pairs), np.array(heights)
