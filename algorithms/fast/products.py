"""Squared distances between rows from matrix products, for `pairs.py`."""

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Rows
from centroidlab.algorithms.base.chunks import in_order, row_chunks
from centroidlab.algorithms.data.distances import squared_distances


def centred(rows: Rows, origin: Floats) -> Floats:
    """`rows - origin`, which may be `rows` itself."""
    return np.asarray(rows - origin if origin.any() else rows, dtype=np.float64)


class Centred:
    """Rows about an origin in their midst, so that one matrix product gives many distances.

    |x - y|² = |x|² - 2 x·y + |y|² is far quicker than differences, but it cancels where a
    distance is small beside |x|. Such entries are computed again by the plain formula.
    """

    def __init__(self, x: Rows, origin: Floats) -> None:
        self._x, self._origin = x, origin
        parts = in_order(lambda at: squared_distances(x[at], origin), row_chunks(*x.shape))
        self._norms = np.concatenate(list(parts))
        # Products of bytes are exact in float32 below 2²⁴, and x·y is at most the larger norm.
        self._is_whole = x.dtype == np.uint8 and not origin.any() and self._norms.max() < 2**24

    def distances(self, these: slice, those: slice) -> Floats:
        """(k, m) squared, between rows; right to about 1e-10 of their size, 0 for equal rows."""
        x, y, norms = self._x[these], self._x[those], self._norms[those]
        if self._is_whole:
            products = (-2 * x.astype(np.float32)) @ y.astype(np.float32).T
        else:
            products = (-2 * centred(x, self._origin)) @ centred(y, self._origin).T
        found: Floats = products + norms
        found += self._norms[these, None]
        if not self._is_whole:
            near = np.flatnonzero(found <= 1e-6 * norms)
            for pairs in row_chunks(len(near), x.shape[1]):
                first, second = np.divmod(near[pairs], len(y))
                found[first, second] = squared_distances(y[second], x[first].astype(np.float64))
        return found
