"""Images are mostly blank paper. These forms of a chunk of rows leave the zeros out of products.

They take longer to make than to use, so a mixture makes them once and keeps them.
"""

from typing import Any, NamedTuple

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints, Rows, spread_over

LEAST_ROWS = 4096
"""Fewer rows do not repay the making."""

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

    chunk_rows = 4096

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        packed = np.packbits(rows, axis=1)
        found = _Nonzeros(packed)
        patterns = 256 * found.columns + found.values
        self._marks = found.matrix(np.ones(len(patterns)), patterns, 256 * packed.shape[1])

    @staticmethod
    def suits(x: Rows, k: int) -> bool:
        """The table of patterns must stay small."""
        d = x.shape[1]
        return x.dtype == np.uint8 and len(x) >= LEAST_ROWS and 32 <= d <= 2**17 // max(k, 32)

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
    """Rows of bytes. The columns that often have ink stay dense, and the rest are sparse."""

    chunk_rows = 1024

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        inked = (rows[spread_over(len(rows), 128)] != 0).mean(axis=0) > 0.25
        self._inked = np.flatnonzero(inked)
        self._dense = rows.take(self._inked, axis=1)
        self._rest = _Nonzeros(rows * ~inked)

    @staticmethod
    def suits(x: Rows, k: int) -> bool:
        """With many clusters, a dense product is quicker after all."""
        if x.dtype != np.uint8 or len(x) < LEAST_ROWS or x.shape[1] > 4096 or k > 32:
            return False
        some = x[spread_over(len(x), 64)]
        return bool(np.count_nonzero(some) < some.size / 4)

    def powers(self) -> tuple["SplitMatrix", "SplitMatrix"]:
        """x and x²"""
        rest, d = self._rest, self.rows.shape[1]
        dense, values = self._dense.astype(np.float64), rest.values.astype(np.float64)
        return (
            SplitMatrix(self._inked, dense, rest.matrix(values, rest.columns, d)),
            SplitMatrix(self._inked, dense**2, rest.matrix(values**2, rest.columns, d)),
        )


class SplitMatrix(NamedTuple):
    """An (m, d) matrix: some dense columns, and the rest as a sparse matrix."""

    columns: Ints
    dense: Floats
    rest: Any

    def times(self, factors: Floats) -> Floats:
        """(k, m) `factors @ matrix.T`"""
        return np.asarray(factors.take(self.columns, 1) @ self.dense.T + (self.rest @ factors.T).T)

    def sums(self, shares: Floats) -> Floats:
        """(k, d) `shares @ matrix`"""
        sums: Floats = (self.rest.T @ shares.T).T
        sums[:, self.columns] = shares @ self.dense
        return sums


Sparse = PackedBits | GreyPixels
