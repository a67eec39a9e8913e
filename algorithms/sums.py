"""Each cluster's size and sum of rows, kept up by adding and removing only the rows that move.

Ordinary floating-point sums would then depend on the path taken. So every value is split into
limbs: whole multiples of a fixed quantum, short enough that no sum of them is ever rounded.
Exact sums come out the same in any order, on any number of threads.
"""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from centroidlab.algorithms.arrays import LABEL, Floats, Ints, Rows, total
from centroidlab.algorithms.chunks import row_chunks
from centroidlab.algorithms.sample import Sample


class Totals(NamedTuple):
    sizes: Floats
    """(k,)"""
    limbs: list[Floats]
    """(k, d) each, the coarsest first. Together they are the exact sums."""

    def sums(self) -> Floats:
        return total(reversed(self.limbs))

    def means(self, fallback: Floats) -> Floats:
        """(k, d), with the row of `fallback` for an empty cluster."""
        sizes = self.sizes[:, None]
        return np.divide(self.sums(), sizes, out=fallback.copy(), where=sizes > 0)


def combined(parts: Sequence[Totals]) -> Totals:
    levels = zip_longest(*(part.limbs for part in parts), fillvalue=np.zeros(1))
    return Totals(total(part.sizes for part in parts), [total(level) for level in levels])


class ClusterSums:
    """The totals of one part of the rows."""

    def __init__(self, data: Sample, part: slice, k: int) -> None:
        self._x = data.x[part]
        self._weights = None if data.weights is None else data.weights[part]
        self._k = k
        self._bits = 51 - data.total.bit_length()
        self._quantum = 2.0 ** (np.frexp(data.magnitude)[1] - self._bits)
        # Rows wait in an extra cluster, k, until they are first given a label.
        self._labels = np.full(len(self._x), k, dtype=LABEL)
        self._sizes = np.zeros(k + 1)
        self._limbs = [np.zeros((k + 1, self._x.shape[1]))]

    def totals(self, labels: Ints) -> Totals:
        """The totals under these labels."""
        moved = np.flatnonzero(labels != self._labels)
        for block in row_chunks(len(moved), 2 * self._x.shape[1]):
            rows = moved[block]
            self._move(rows, labels.take(rows))
        return Totals(self._sizes[:-1].copy(), [limb[:-1].copy() for limb in self._limbs])

    def _move(self, rows: Ints, new: Ints) -> None:
        old, k = self._labels.take(rows), self._k + 1
        weights = np.ones(len(rows))
        if self._weights is not None:
            weights *= self._weights.take(rows)
        self._sizes += np.bincount(new, weights, k) - np.bincount(old, weights, k)
        transfer = _transfer(old, new, weights, k)
        for level, limb in enumerate(self._split(self._x.take(rows, axis=0))):
            if level == len(self._limbs):
                self._limbs.append(np.zeros_like(self._limbs[0]))
            self._limbs[level] += transfer @ limb
        self._labels[rows] = new

    def _split(self, rest: Rows) -> Iterator[Floats]:
        """Limbs that add up to `rest` exactly. It is used up."""
        if rest.dtype == np.uint8:
            yield rest.astype(np.float64)
            return
        quantum = self._quantum
        while rest.any():
            # Beside a number this large, float64 keeps only whole quanta.
            large = 1.5 * 2.0**52 * quantum
            limb = rest + large
            limb -= large
            rest -= limb
            yield limb
            quantum *= 2.0**-self._bits


def _transfer(old: Ints, new: Ints, weights: Floats, k: int) -> Any:
    """(k, m): takes each row out of its old cluster and puts it in its new one."""
    count = len(weights)
    if k * count <= 4096:  # Too small to repay building, or importing, a sparse matrix.
        matrix = np.zeros((k, count))
        matrix[old, np.arange(count)], matrix[new, np.arange(count)] = -weights, weights
        return matrix
    from scipy.sparse import csc_array

    entries = np.column_stack([-weights, weights]).ravel()
    clusters = np.column_stack([old, new]).ravel().astype(np.int32)
    starts = np.arange(0, 2 * count + 1, 2, dtype=np.int32)
    return csc_array((entries, clusters, starts), shape=(k, count))


def totals_of(data: Sample, labels: Ints, k: int) -> Totals:
    """The totals of a partition. Rows labelled k are left out."""
    return ClusterSums(data, slice(None), k).totals(labels)
