"""The distances between all the pairs of many rows, from SciPy or from matrix products."""

from collections.abc import Callable
from functools import cache
from typing import Literal

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Rows, Some
from centroidlab.algorithms.base.chunks import slices
from centroidlab.algorithms.data.distances import DISTANCES, directions
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast import choice
from centroidlab.algorithms.fast.products import Centred

KEPT_BYTES = 256 * 2**20
"""All the pairs of 5,792 rows."""

Blocks = Callable[[slice, slice], Floats]


def quick_between(data: Sample, distance: str, rows: Some = slice(None)) -> Blocks:
    """The distances between two runs of the `rows`."""
    if data.distances is not None:
        given = data.distances[rows][:, rows]
        return lambda these, those: given[these, those]
    x, origin = data.x[rows], data.origin
    if not choice.has_many_pairs(*x.shape):
        return lambda these, those: DISTANCES[distance](x[these], x[those])
    if distance == "manhattan":
        return _by_scipy(x, "cityblock")
    if distance != "euclidean":
        x = directions(x, distance)
        origin = x.mean(axis=0)
    # A matrix product repays its rounding, and the mending of it, only where the rows are long.
    squares = Centred(x, origin).distances if x.shape[1] > 16 else _by_scipy(x, "sqeuclidean")

    def between(these: slice, those: slice) -> Floats:
        found = squares(these, those)
        return np.sqrt(found, out=found) if distance == "euclidean" else found / 2

    return between


def _by_scipy(x: Rows, metric: Literal["cityblock", "sqeuclidean"]) -> Blocks:
    from scipy.spatial.distance import cdist

    x = x.astype(np.float64, copy=False)
    return lambda these, those: cdist(x[these], x[those], metric)


class PairTable:
    """The (n, n) distances, as blocks of whole rows. Those that do not fit are worked out anew."""

    def __init__(self, between: Blocks, n: int) -> None:
        self._between, self._n = between, n
        self._blocks = slices(n, max(2**19 // n, 128))
        self._kept: dict[int, Floats] = {}

    def __len__(self) -> int:
        return len(self._blocks)

    def __getitem__(self, block: int) -> Floats:
        if (found := self._kept.get(block)) is None:
            rows = self._blocks[block]
            found = np.ascontiguousarray(self._between(rows, slice(0, self._n)))
            if 8 * rows.stop * self._n <= KEPT_BYTES:
                self._kept[block] = found
        return found


def table_of(data: Sample, distance: str) -> PairTable:
    """One for all the runs on a sample, so that restarts share it."""
    return data.derived(_maker(distance))


@cache
def _maker(distance: str) -> Callable[[Sample], PairTable]:
    return lambda data: PairTable(quick_between(data, distance), len(data))
