"""The two middle values of each column among many rows, found without sorting."""

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints, Rows
from centroidlab.algorithms.base.chunks import slices
from centroidlab.algorithms.fast.compiling import kernel


def middle_values(x: Rows, rows: Ints, counts: Ints | None) -> Floats:
    """(2, d). Only bytes may have counts."""
    if x.dtype == np.uint8:
        times = np.ones(len(rows), np.int64) if counts is None else counts.astype(np.int64)
        return _by_counting(x, rows, times)
    found, middle = np.empty((2, x.shape[1])), len(rows) // 2
    for some in slices(x.shape[1], max(2**18 // len(rows), 8)):
        columns = _on_their_side(x, rows, some.start, some.stop)
        columns.partition(middle, axis=1)  # NumPy is far quicker with one place than with two.
        found[:, some] = columns[:, middle]
        if len(rows) % 2 == 0:
            found[0, some] = columns[:, :middle].max(axis=1)
    return found


@kernel
def _on_their_side(x: Rows, rows: Ints, start: int, stop: int) -> Floats:
    columns = np.empty((stop - start, len(rows)))
    for i in range(len(rows)):
        row = x[rows[i], start:stop]
        for c in range(len(row)):
            columns[c, i] = row[c]
    return columns


@kernel
def _by_counting(x: Rows, rows: Ints, times: Ints) -> Floats:
    """A histogram of each column's 256 values, added up as far as its middle."""
    d, n = x.shape[1], times.sum()
    histograms, found = np.zeros((256, d), np.int32), np.zeros((2, d))
    for i in range(len(rows)):
        row, weight = x[rows[i]], times[i]
        for c in range(d):
            histograms[row[c], c] += weight
    so_far = np.zeros(d, np.int64)
    for value in range(256):
        for c in range(d):
            so_far[c] += histograms[value, c]
            found[0, c] += so_far[c] <= (n - 1) // 2
            found[1, c] += so_far[c] <= n // 2
    return found
