"""Each cluster's size and sum of rows, kept up by adding and removing only the rows that move.

Ordinary floating-point sums would then depend on the path taken. So every value is split into
limbs: whole multiples of a fixed quantum, short enough that no sum of them is ever rounded.
Exact sums come out the same in any order, on any number of threads.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import zip_longest
from math import frexp
from typing import Any, NamedTuple

import numpy as np

from centroidlab.algorithms.base.arrays import (
    Floats,
    Ints,
    Rows,
    Some,
    count_of,
    pick,
    total,
    within,
)
from centroidlab.algorithms.base.chunks import in_order, row_chunks
from centroidlab.algorithms.data.sample import Sample


class Totals(NamedTuple):
    sizes: Floats
    """(k,)"""
    limbs: list[Floats]
    """(k, d) each, the coarsest first. Together they are the exact sums."""

    def plus(self, other: "Totals") -> "Totals":
        levels = zip_longest(self.limbs, other.limbs, fillvalue=np.zeros(1))
        return Totals(self.sizes + other.sizes, [ours + theirs for ours, theirs in levels])

    def sums(self) -> Floats:
        return total(reversed(self.limbs))

    def means(self, fallback: Floats) -> Floats:
        """(k, d), with the row of `fallback` for an empty cluster."""
        sizes = self.sizes[:, None]
        return np.divide(self.sums(), sizes, out=fallback.copy(), where=sizes > 0)


def totals_of(data: Sample, labels: Ints, k: int) -> Totals:
    """The totals of a partition."""
    return change_of(data, slice(0, len(data)), None, labels, k)


def change_of(data: Sample, moved: Some, old: Ints | None, new: Ints, k: int) -> Totals:
    """How the totals change as some rows go from their (n,) `old` labels, if any, to `new` ones."""

    def part(block: slice) -> Totals:
        rows = within(moved, block)
        x, joining = pick(data.x, rows), pick(new, rows)
        leaving = None if old is None else pick(old, rows)
        weights: Floats = np.ones(len(x))
        if data.weights is not None:
            weights *= pick(data.weights, rows)
        sizes = np.bincount(joining, weights, k)
        if leaving is not None:
            sizes -= np.bincount(leaving, weights, k)
        if x.dtype != np.uint8:
            limbs = list(_limb_sums(data, k, x, leaving, joining, weights))
        else:  # Bytes are whole already, and their sums up to 2²⁴ are exact even in float32.
            kind = np.float32 if weights.sum() <= 2**16 else np.float64
            transfer = _transfer(k, leaving, joining, weights.astype(kind))
            limbs = [(transfer @ x.astype(kind)).astype(np.float64)]
        return Totals(np.asarray(sizes, dtype=np.float64), limbs)

    d = data.x.shape[1]
    blocks = row_chunks(count_of(moved), 2 + d // (4 if data.x.dtype == np.uint8 else 2))
    if not blocks:
        return Totals(np.zeros(k), [np.zeros((k, d))])
    return reduce(Totals.plus, in_order(part, blocks))


def _limb_sums(
    data: Sample, k: int, rest: Floats, old: Ints | None, new: Ints, weights: Floats
) -> Iterator[Floats]:
    """The change in each limb of the sums, until nothing is left of the rows."""
    bits = 51 - data.total.bit_length()
    # Beside a number this large, float64 keeps only whole quanta.
    large = 1.5 * 2.0 ** (52 + frexp(data.magnitude)[1] - bits)
    transfer = _transfer(k, old, new, weights)
    while True:
        limb = rest + large
        limb -= large
        yield transfer @ limb
        unfinished = limb != rest
        if not (count := np.count_nonzero(unfinished)):
            return
        if 4 * count < len(rest):  # Only a few small values have digits this fine.
            rows = np.unique(np.flatnonzero(unfinished) // rest.shape[1])
            rest, limb, new, weights = rest[rows], limb[rows], new[rows], weights[rows]
            old = None if old is None else old[rows]
            transfer = _transfer(k, old, new, weights)
        rest = np.subtract(rest, limb, out=limb)
        large *= 2.0**-bits


def _transfer(k: int, old: Ints | None, new: Ints, weights: Rows) -> Any:
    """(k, m): takes each row out of its old cluster and puts it in its new one."""
    count = len(weights)
    # A sparse matrix is slower to build, and to import, but does not grow with k.
    if k * count <= 8192:
        matrix, places = np.zeros((count, k), dtype=weights.dtype), np.arange(0, count * k, k)
        matrix.ravel()[places + new] = weights
        if old is not None:
            matrix.ravel()[places + old] = -weights
        return matrix.T
    from scipy.sparse import csc_array

    entries, clusters = weights, new
    if old is not None:
        entries, clusters = np.column_stack([-weights, weights]), np.column_stack([old, new])
    starts = np.arange(0, entries.size + 1, entries.size // count, dtype=np.int32)
    return csc_array((entries.ravel(), clusters.ravel().astype(np.int32), starts), (k, count))
