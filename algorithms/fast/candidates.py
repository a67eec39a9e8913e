"""The distances that k-means++ needs on large data: from a few candidates to every row."""

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints, Rows
from centroidlab.algorithms.fast.compiling import kernel


class Candidates:
    def __init__(self, x: Rows) -> None:
        self._x = x

    def distances(self, these: Ints, those: slice) -> Floats:
        """(k, m) squared, between rows."""
        padded = np.resize(these, -(-len(these) // 4) * 4)
        return _distances(self._x[those], self._x[padded].astype(np.float64))[: len(these)]


@kernel(fastmath={"reassoc", "contract"})
def _distances(x: Rows, points: Floats) -> Floats:
    """Four points at a time, so that a row is read once for all four."""
    squares = np.empty((len(points), len(x)))
    for i in range(len(x)):
        for group in range(len(points) // 4):
            j = 4 * group
            first = second = third = fourth = 0.0
            for c in range(x.shape[1]):
                first += (x[i, c] - points[j, c]) ** 2
                second += (x[i, c] - points[j + 1, c]) ** 2
                third += (x[i, c] - points[j + 2, c]) ** 2
                fourth += (x[i, c] - points[j + 3, c]) ** 2
            squares[j, i], squares[j + 1, i] = first, second
            squares[j + 2, i], squares[j + 3, i] = third, fourth
    return squares
