"""Products with a large table of 0s and 1s, by the Method of Four Russians.

Columns are taken eight at a time, and each row's eight bits make a pattern. Far fewer patterns
occur than there are rows, so what a pattern adds to a product is worked out once. In symbols,
x = (rows × patterns) @ (patterns × columns), and both factors are sparse.
"""

from functools import cache
from typing import Any

import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.extending import intrinsic

from centroidlab.algorithms.base.arrays import Floats, Ints, Rows
from centroidlab.algorithms.base.chunks import slices
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.compiling import kernel
from centroidlab.algorithms.fast.families import Chances, Plain

CHUNK_ROWS = 8192
"""The more rows, the more of them share a pattern."""
GROUP = 8
"""Entries of a sparse row that are added at one go."""
LANES = 10
"""Clusters that are worked out side by side."""


class BitChances(Chances):
    def __init__(self, data: Sample, plain: Plain) -> None:
        super().__init__(data, plain)
        x = data.x
        self._factors = cache(lambda start, stop: _factored(x[start:stop]))

    def chunks(self, k: int) -> list[slice]:
        return slices(len(self.x), CHUNK_ROWS if k <= 64 else CHUNK_ROWS // 8)

    def times(self, factors: Floats, chunk: slice) -> Floats:
        return _product(factors, self._factors(chunk.start, chunk.stop)[:2])

    def sums(self, shares: Floats, chunk: slice) -> Floats:
        return _product(shares, self._factors(chunk.start, chunk.stop)[2:])


class _Ones:
    """A sparse matrix with a 1 at each (row, column). A row's columns come in full groups."""

    def __init__(self, rows: Ints, columns: Ints, height: int, width: int) -> None:
        groups = -(-np.bincount(rows, minlength=height) // GROUP)
        self.height = height
        self.rows = np.repeat(np.arange(height, dtype=np.int32), groups)
        self.columns = np.full((len(self.rows), GROUP), width, np.int32)  # Adds a row of 0s.
        _deal(rows, columns, (groups.cumsum() - groups) * GROUP, self.columns.ravel())


def _factored(x: Rows) -> tuple[_Ones, ...]:
    """The four sparse factors: columns to patterns, patterns to rows, and both transposed."""
    (m, d), packed = x.shape, np.packbits(x != 0, axis=1, bitorder="little")
    inked = np.flatnonzero(packed != 0)
    rows, places = np.divmod(inked, packed.shape[1])
    codes = 256 * places + packed.take(inked)  # A pattern is a place in the row, and its bits.
    occurs = np.bincount(codes) > 0
    patterns, used = (occurs.cumsum() - 1)[codes], np.flatnonzero(occurs)
    owners, bits = np.nonzero(used[:, None] >> np.arange(8) & 1)
    columns = used[owners] // 256 * 8 + bits
    return (
        _Ones(owners, columns, len(used), d),
        _Ones(rows, patterns, m, len(used)),
        _Ones(patterns, rows, len(used), m),
        _Ones(columns, owners, d, len(used)),
    )


def _product(lines: Floats, factors: tuple[_Ones, ...]) -> Floats:
    """Each line, multiplied by one factor after the other."""
    product = np.empty((len(lines), factors[-1].height))
    for some in slices(len(lines), LANES):
        table, used = _table(lines.shape[1]), np.s_[:-1, : some.stop - some.start]
        table[used] = lines[some].T
        for ones in factors:
            last, table = table, _table(ones.height)
            _add_up(ones.rows, ones.columns, last, table)
        product[some] = table[used].T
    return product


def _table(height: int) -> Floats:
    """Zeros, with one row to spare, starting on a cache line."""
    room = np.zeros((height + 2) * LANES)
    return room[-room.ctypes.data % 64 // 8 :][: (height + 1) * LANES].reshape(-1, LANES)


@kernel
def _deal(rows: Ints, columns: Ints, free: Ints, slots: Ints) -> None:
    """A counting sort: each column goes to the next free slot of its row."""
    for entry in range(len(rows)):
        slots[free[rows[entry]]] = columns[entry]
        free[rows[entry]] += 1


@kernel
def _add_up(rows: Ints, columns: Ints, table: Floats, out: Floats) -> None:
    for group in range(len(rows)):
        _add_rows(out[rows[group]], table, columns[group])  # type: ignore[call-arg]


@intrinsic
def _add_rows(typing: Any, target: Any, table: Any, picks: Any) -> Any:
    """`target += table[picks].sum(axis=0)`, with each row as one SIMD vector of LANES values.

    Numba uses SIMD by itself only in long loops. Spelling it out here is three times as quick.
    """

    def write(context: Any, code: Any, signature: Any, arguments: Any) -> None:
        target, table, picks = (
            context.make_array(kind)(context, code, array).data
            for kind, array in zip(signature.args, arguments, strict=True)
        )
        vector = ir.VectorType(ir.DoubleType(), LANES).as_pointer()
        target, number = code.bitcast(target, vector), ir.IntType(32)
        total = code.load(target, align=8)
        for entry in range(GROUP):
            start = code.mul(code.load(code.gep(picks, [number(entry)])), number(LANES))
            row = code.bitcast(code.gep(table, [start]), vector)
            total = code.fadd(total, code.load(row, align=8))
        code.store(total, target, align=8)

    return types.void(target, table, picks), write
