"""Which rows are near which: from their distances, or from a k-d tree where that is quicker."""

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Flags, Floats, Ints, Rows, Some
from centroidlab.algorithms.base.chunks import checkpoint, in_order, slices
from centroidlab.algorithms.data.distances import Between, between_rows, directions
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.products import Centred

TREE_COLUMNS = 8
"""With more, a tree must open most of its leaves, and so saves nothing."""
PLAIN_ROWS = 200
"""Up to so many, the plain distance functions are quick enough."""
KEPT_ROWS = 2_000
"""Up to so many, all the distances are kept: 32 MB."""
MOST_PAIRS = 12_000_000
"""About as many near pairs as are ever listed at once."""


class Search:
    """Needs only the distances between rows, and holds a block of them at a time."""

    def __init__(self, between: Between, weights: Ints) -> None:
        self._between = between
        self.weights = weights
        """(n,) how many rows each stands for."""

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def _table(self) -> Floats:
        return self._between(slice(None), slice(None))

    def distances(self, rows: Some) -> Floats:
        """(m, n) from some rows to all."""
        return self._table[rows] if len(self) <= KEPT_ROWS else self._between(rows, slice(None))

    def _by_blocks(self, work: Callable[[Floats], Any], rows: Ints) -> Iterator[Any]:
        blocks = slices(len(rows), max(2**22 // len(self), 64))
        return in_order(lambda at: work(self.distances(rows[at])), blocks)

    def nearest(self, rows: Ints, count: int) -> tuple[Floats, Ints]:
        """(m, count) distances and rows, the nearest first. A row is among its own nearest."""

        def least(block: Floats) -> tuple[Floats, Ints]:
            if len(self) <= KEPT_ROWS:  # Of rows equally far, the first is taken.
                found = block.argsort(axis=1, kind="stable")[:, :count]
            else:
                found = block.argpartition(count - 1, axis=1)[:, :count]
                found = np.take_along_axis(found, np.take_along_axis(block, found, 1).argsort(), 1)
            return np.take_along_axis(block, found, 1), found.copy()

        distances, found = zip(*self._by_blocks(least, rows), strict=True)
        return np.concatenate(distances), np.concatenate(found)

    def within(self, row: int, radius: float) -> Ints:
        return np.flatnonzero(self.distances(slice(row, row + 1))[0] <= radius)

    def reach(self, rows: Ints, count: int) -> Floats:
        """(m,) the least radius about each row that holds `count` rows. Infinite if none does."""
        parts = []
        for at in slices(len(rows), max(2**21 // count, 1)):
            distances, found = self.nearest(rows[at], min(count, len(self)))
            is_enough = self.weights[found].cumsum(axis=1) >= count
            parts.append(np.where(is_enough, distances, np.inf).min(axis=1))
        return np.concatenate(parts)

    def reached(self, rows: Ints, radius: float, is_free: Flags) -> Ints:
        """The free rows that lie within the radius of any of these."""
        is_near = np.zeros(len(self), bool)
        if is_free.any():
            for part in self._by_blocks(lambda block: block.min(axis=0) <= radius, rows):
                is_near |= part
        return np.flatnonzero(is_near & is_free)

    def pairs(self, radius: float) -> tuple[Ints, Ints] | None:
        """If quick: an (n,) order of the rows, and by places in it the (2, m) near pairs."""
        return None


class TreeSearch(Search):
    """For many rows of few columns."""

    def __init__(self, x: Rows, distance: str, weights: Ints) -> None:
        from scipy.spatial import KDTree

        super().__init__(_quick_between(x, distance), weights)
        self._is_angle = distance in ("cosine", "correlation")
        self._norm = 1 if distance == "manhattan" else 2
        self._x = _points(x, distance).astype(np.float64, copy=False)
        self._tree: Any = KDTree(self._x, 24, balanced_tree=False)

    def _length(self, radius: float) -> float:
        """In the tree, where a cosine distance is half a squared length."""
        return (2 * radius) ** 0.5 if self._is_angle else radius

    def nearest(self, rows: Ints, count: int) -> tuple[Floats, Ints]:
        def part(at: slice) -> Any:
            return self._tree.query(self._x[rows[at]], range(1, count + 1), p=self._norm)

        lengths, found = map(
            np.concatenate, zip(*in_order(part, slices(len(rows), 2048)), strict=True)
        )
        return lengths**2 / 2 if self._is_angle else lengths, found

    def within(self, row: int, radius: float) -> Ints:
        return self._ball(self._tree, self._x[row], self._length(radius))

    def _ball(self, tree: Any, centre: Floats, length: float) -> Ints:
        return np.array(tree.query_ball_point(centre, length, self._norm), np.intp)

    def reached(self, rows: Ints, radius: float, is_free: Flags) -> Ints:
        """Where discs overlap, one of twice the radius finds the candidates for them all."""
        length, own = self._length(radius), type(self._tree)(self._x[rows])
        is_covered, parts, budget = np.zeros(len(rows), bool), [], np.count_nonzero(is_free)
        # With more columns discs overlap less, and it is soon quicker to try every free row.
        while budget > 0 and not is_covered[first := is_covered.argmin()]:
            checkpoint()
            centre = self._x[rows[first]]
            is_covered[self._ball(own, centre, length)] = True
            near = self._ball(self._tree, centre, 2 * length)
            parts.append(near[is_free[near]])
            budget -= 10 + len(near) // 4
        near = np.unique(np.concatenate(parts)) if budget > 0 else np.flatnonzero(is_free)
        bound = 1.001 * length

        def gaps(at: slice) -> Any:
            return own.query(self._x[near[at]], p=self._norm, distance_upper_bound=bound)[0]

        found = np.concatenate([[], *in_order(gaps, slices(len(near), 4096))])
        return np.asarray(near[found <= length])

    def pairs(self, radius: float) -> tuple[Ints, Ints] | None:
        length, some = self._length(radius), self._x[some_rows(len(self), 300)]
        counts = self._tree.query_ball_point(some, length, self._norm, return_length=True)
        if counts.mean() * len(self) > 2 * MOST_PAIRS:
            return None
        # In the tree's order, near rows are near in the memory too, which speeds all later work.
        order = self._tree.indices
        x, parts = self._x[order], slices(len(order), max(len(order) // 4 + 1, 10_000))
        trees = list(in_order(lambda at: type(self._tree)(x[at], 16, balanced_tree=False), parts))

        def pairs_of(two: tuple[int, int]) -> Any:
            """Within one part of the rows, or between two. Threads can share these out."""
            a, b = two
            if a == b:
                found = trees[a].query_pairs(length, self._norm, output_type="ndarray").T
            else:
                near = trees[a].sparse_distance_matrix(trees[b], length, self._norm, "ndarray")
                found = np.array([near["i"], near["j"]])
            return np.add(found, [[parts[a].start], [parts[b].start]], dtype=np.int32, order="C")

        twos = list(combinations_with_replacement(range(len(parts)), 2))
        return order, np.hstack(list(in_order(pairs_of, twos)))


def some_rows(count: int, most: int) -> Ints:
    """All of a few rows, or always the same draw from many."""
    return np.sort(np.random.default_rng(0).choice(count, min(count, most), replace=False))


def _points(x: Rows, distance: str) -> Rows:
    """For the angles, rows of length 1."""
    return directions(x, distance) if distance in ("cosine", "correlation") else x


def _quick_between(x: Rows, distance: str) -> Between:
    from scipy.spatial.distance import cdist

    x = _points(x, distance)
    if distance == "manhattan":
        return lambda these, those: cdist(x[these], x[those], "cityblock")
    origin = np.zeros(x.shape[1]) if x.dtype == np.uint8 else x.mean(axis=0)
    wide: Any = Centred(x, origin) if x.shape[1] > 16 else None

    def between(these: Some, those: Some) -> Floats:
        found = wide.distances(these, those) if wide else cdist(x[these], x[those], "sqeuclidean")
        return np.asarray(np.sqrt(found, out=found) if distance == "euclidean" else found / 2)

    return between


class Neighbours:
    """The searches of one sample by one distance, which all its runs share."""

    def __init__(self, data: Sample, distance: str) -> None:
        self._data, self._distance = data, distance
        self.known: dict[object, Any] = {}
        """What a method has worked out from them, and may want again with other settings."""

    @cached_property
    def every(self) -> Search:
        weights = self._data.weights
        return self._search(
            slice(None), np.ones(len(self._data), int) if weights is None else weights
        )

    @cached_property
    def distinct(self) -> tuple[Search, Ints]:
        """A search among the rows that differ, in their order, and each row's place in it."""
        data = self._data
        x = data.x if data.distances is None else data.distances
        if len(np.unique(x[:, 0])) < len(x):
            x = np.ascontiguousarray(x + 0)  # Adding 0 turns -0.0 into 0.0.
            whole_rows = x.view(np.dtype((np.void, x[0].nbytes))).ravel()
            _, firsts, places = np.unique(whole_rows, return_index=True, return_inverse=True)
            if len(firsts) < len(x):
                places = firsts.argsort().argsort()[places]
                weights = np.bincount(places, data.weights).astype(np.int64)
                return self._search(np.sort(firsts), weights), places
        return self.every, np.arange(len(x))

    def _search(self, rows: Some, weights: Ints) -> Search:
        data, distance = self._data, self._distance
        if data.distances is not None or len(data) <= PLAIN_ROWS:
            between, kept = between_rows(data, distance), np.arange(len(data))[rows]
            return Search(lambda these, those: between(kept[these], kept[those]), weights)
        if len(data.columns) <= TREE_COLUMNS:
            return TreeSearch(data.x[rows], distance, weights)
        return Search(_quick_between(data.x[rows], distance), weights)


def neighbours_of(data: Sample, distance: str) -> Neighbours:
    return data.derived(_maker(distance))


@cache
def _maker(distance: str) -> Callable[[Sample], Neighbours]:
    return lambda data: Neighbours(data, distance)


def check_size(data: Sample, distance: str, most: int) -> None:
    """`most` rows of few columns. With more, neighbours are harder to find, so fewer are taken."""
    if (columns := len(data.columns)) > 4:
        most = min(most, 100_000)
    if columns > TREE_COLUMNS:
        most = min(most, 50_000 if columns <= 50 else 5_000 if distance == "manhattan" else 20_000)
    limits.check_rows(len(data), most, bool(data.dataset.photo))
