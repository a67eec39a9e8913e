"""Images are mostly blank paper. These forms of a chunk of rows leave the zeros out of products.

They take longer to make than to use, so a mixture makes them once and keeps them.
"""

from typing import Any

import numpy as np

from centroidlab.algorithms.arrays import Floats, Ints, Rows, spread_over

ROWS = 4096
"""The rows in one chunk. Fewer than this do not repay the making."""

PATTERNS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(np.float64)
"""(256, 8) the bits of every byte."""


class _Nonzeros:
    """The entries of a table that are not 0, row by row."""

    def __init__(self, table: Rows) -> None:
        m, width = table.shape
        places = np.flatnonzero(table != 0)
        self.values = table.take(places)
        self.starts = np.searchsorted(places, np.arange(m + 1) * width).astype(np.int32)
        self.columns = np.tile(np.arange(width, dtype=np.int32), m).take(places)

    def matrix(self, values: Floats, columns: Ints, width: int) -> Any:
        from scipy.sparse import csr_array

        return csr_array((values, columns, self.starts), shape=(len(self.starts) - 1, width))


class PackedBits:
    """Rows of 0s and 1s, eight columns at a time.

    Eight bits make one of 256 patterns. What each pattern adds to a product is worked out once,
    so a row costs one look-up for each of its bytes that is not blank.
    """

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        packed = np.packbits(rows, axis=1)
        found = _Nonzeros(packed)
        patterns = 256 * found.columns + found.values
        self._marks = found.matrix(np.ones(len(patterns)), patterns, 256 * packed.shape[1])

    @staticmethod
    def suits(x: Rows, k: int) -> bool:
        """The table of patterns must stay small."""
        return x.dtype == np.uint8 and len(x) >= ROWS and 32 <= x.shape[1] <= 2**17 // max(k, 32)

    @staticmethod
    def table(factors: Floats) -> Floats:
        """(256 × bytes, k) each pattern's product, in each byte's place, with (k, d) factors."""
        k, d = factors.shape
        padded = np.pad(factors.T, [(0, -d % 8), (0, 0)])
        return (PATTERNS @ padded.reshape(-1, 8, k)).reshape(-1, k)

    def times(self, table: Floats) -> Floats:
        """(k, m) `factors @ rows.T`, given the factors' `table`."""
        return np.ascontiguousarray((self._marks @ table).T)

    def sums(self, shares: Floats) -> Floats:
        """(k, d) `shares @ rows`"""
        k = len(shares)
        by_pattern = (self._marks.T @ shares.T).reshape(-1, 256, k)
        return np.asarray((PATTERNS.T @ by_pattern).reshape(-1, k)[: self.rows.shape[1]].T)


class GreyPixels:
    """Rows of bytes, of which most are 0."""

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self._found = _Nonzeros(rows)

    @staticmethod
    def suits(x: Rows, k: int) -> bool:
        """With many clusters, a dense product is quicker after all."""
        if x.dtype != np.uint8 or len(x) < ROWS or x.shape[1] > 2048 or k > 20:
            return False
        some = x[spread_over(len(x), 64)]
        return bool(np.count_nonzero(some) < some.size / 4)

    def powers(self) -> tuple[Any, Any]:
        """x and x², as sparse (m, d) matrices."""
        found, d = self._found, self.rows.shape[1]
        x = found.values.astype(np.float64)
        return found.matrix(x, found.columns, d), found.matrix(x * x, found.columns, d)


Sparse = PackedBits | GreyPixels
