"""Gaussian EM on large data, as compiled loops over the differences x - μ.

Rows are kept in blocks, each turned on its side: x is (blocks, d, BLOCK), and log-densities and
shares are (k, blocks, BLOCK). A block stays in the processor's nearest cache, and every innermost
loop runs along its rows, so that the compiler can do several rows at once (SIMD).
"""

from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Rows
from centroidlab.algorithms.base.chunks import CHUNK_CELLS, for_each, slices
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.compiling import kernel
from centroidlab.algorithms.fast.families import (
    MOST_CANCELLING,
    Family,
    Fit,
    Logs,
    Plain,
    over,
    varying,
    whitened,
)

BLOCK = 128
MOST_WORK = 2**28
"""Multiplications in a chunk. More would delay Cancel."""
IN_STRANDS = {"contract", "reassoc"}
"""Lets the compiler split a sum over SIMD lanes. The order of adding is then fixed at compile time.
"""


class Blocks(Family):
    def __init__(self, data: Sample, plain: Plain, is_matrix: bool) -> None:
        super().__init__(data, plain, is_matrix)
        self._turned = data.derived(_turned)

    def chunks(self, k: int) -> list[slice]:
        """An odd number of blocks keeps the clusters' lines from competing for the same cache."""
        rows = min(CHUNK_CELLS // k, MOST_WORK // self._work_for_a_row(k))
        return slices(len(self.x), (rows // BLOCK | 1) * BLOCK)

    def _work_for_a_row(self, k: int) -> int:
        return k * self.width

    def prepared(self, *parameters: Any) -> Logs:
        means, (peaks, whiteners) = parameters[0].copy(), whitened(parameters[1])
        find, whiteners = _full_logs if self._is_matrix else _diagonal_logs, whiteners.copy()
        return lambda chunk: _in_line(find(self._blocks(chunk), peaks, means, whiteners), chunk)

    def m_step(self, chunk: slice, shares: Floats) -> Fit:
        x, sizes, shares = self._blocks(chunk), shares.sum(axis=1), _in_blocks(shares)
        means, squares = (np.ascontiguousarray(over(sums, sizes)) for sums in _sums(x, shares))
        # Summing squares in the same pass spares a second one, unless the subtraction loses too
        # many digits.
        variances = squares - means**2
        if not self._is_matrix and (means**2 / MOST_CANCELLING <= variances).all():
            return Fit(sizes, means, variances)
        return Fit(sizes, means, self._covariances(x, shares, sizes, means))

    def _covariances(self, x: Rows, shares: Floats, sizes: Floats, means: Floats) -> Floats:
        return over(
            (_full_scatter if self._is_matrix else _diagonal_scatter)(x, shares, means), sizes
        )

    def _blocks(self, chunk: slice) -> Rows:
        return self._turned[chunk.start // BLOCK : -(-chunk.stop // BLOCK)]


class TiedBlocks(Blocks):
    """All clusters have one covariance, so a row's products are needed once, not k times."""

    def __init__(self, data: Sample, plain: Plain, is_matrix: bool) -> None:
        super().__init__(data, plain, is_matrix)
        self._untied = Blocks(data, plain, is_matrix)

    def _work_for_a_row(self, k: int) -> int:
        return self.width

    def joined(self, families: list[Any], k: int) -> None:
        """The clusters of different runs must not be pooled."""

    def suiting(self, covariances: Any) -> Family:
        """An empty or hand-made cluster has a covariance of its own."""
        return self if (covariances == covariances[0]).all() else self._untied

    def prepared(self, *parameters: Any) -> Logs:
        (means, covariances), origin = parameters, self._middle[self._live]
        (peak,), (whitener,) = whitened(covariances[:1])
        spheres = np.full(len(means), peak), (means - origin) @ whitener.T, np.ones(means.shape)
        return lambda chunk: _in_line(
            _diagonal_logs(whitener @ (self._blocks(chunk) - origin[:, None]), *spheres), chunk
        )

    def _covariances(self, x: Rows, shares: Floats, sizes: Floats, means: Floats) -> Floats:
        """The scatter within the clusters is the total, less that between them."""
        middle = sizes @ means / (sizes.sum() or 1)
        gaps = np.subtract(x.swapaxes(0, 1), middle[:, None, None], order="C")
        gaps *= np.sqrt(shares.sum(axis=0))
        gaps = gaps.reshape(len(middle), shares[0].size)
        total = gaps @ gaps.T
        within = total - sizes * (means - middle).T @ (means - middle)
        if (total.diagonal() / MOST_CANCELLING > within.diagonal()).any():
            return super()._covariances(x, shares, sizes, means)
        return np.broadcast_to(within / (sizes.sum() or 1), (len(means), *within.shape))


def _turned(data: Sample) -> Rows:
    """(blocks, d, BLOCK) the columns that vary."""
    live = varying(data)
    x = np.empty((-(-len(data) // BLOCK), data.x[0, live].size, BLOCK), data.x.dtype)

    def turn(blocks: slice) -> None:
        rows = data.x[blocks.start * BLOCK : blocks.stop * BLOCK]
        x[blocks] = np.ascontiguousarray(_in_blocks(rows.T).swapaxes(0, 1))[:, live]

    for_each(turn, slices(len(x), 1 + 8 * CHUNK_CELLS // (BLOCK * len(data.columns))))
    return x


def _in_blocks(lines: Rows) -> Rows:
    """(k, m) → (k, blocks, BLOCK), filled up with zeros."""
    if missing := -lines.shape[1] % BLOCK:
        lines = np.pad(lines, [(0, 0), (0, missing)])
    return lines.reshape(len(lines), -1, BLOCK)


def _in_line(blocks: Floats, chunk: slice) -> Floats:
    return blocks.reshape(len(blocks), -1)[:, : chunk.stop - chunk.start]


@kernel
def _lines(count: int) -> Floats:
    """An empty (count, BLOCK) array that starts on a cache line, so that no load straddles two."""
    room = np.empty(count * BLOCK + 8)
    start = -np.int64(room.ctypes.data) % 64 // 8
    return room[start : start + count * BLOCK].reshape(count, BLOCK)


@kernel(inline="always")
def _read(x: Rows, block: int, a: int, column: Floats) -> bool:
    """Copy a block's column, and say if it holds anything but 0. In images many do not."""
    has_ink = False
    for i in range(BLOCK):
        column[i] = x[block, a, i]
        has_ink |= x[block, a, i] != 0
    return has_ink


@kernel(fastmath={"contract"})
def _diagonal_logs(x: Rows, peaks: Floats, means: Floats, whiteners: Floats) -> Floats:
    """peak - Σ ((x - μ) / σ)² / 2"""
    k, d = means.shape
    logs, squares, column = _lines(k * len(x)).reshape(k, -1, BLOCK), _lines(k), _lines(1)[0]
    for block in range(len(x)):
        squares[:], of_blanks = 0.0, np.zeros(k)
        for a in range(d):
            has_ink = _read(x, block, a, column)
            for j in range(k):
                mean, factor = means[j, a], whiteners[j, a]
                if has_ink:
                    for i in range(BLOCK):
                        squares[j, i] += ((column[i] - mean) * factor) ** 2
                else:
                    of_blanks[j] += (mean * factor) ** 2
        for j in range(k):
            peak = peaks[j] - of_blanks[j] / 2
            for i in range(BLOCK):
                logs[j, block, i] = peak - squares[j, i] / 2
    return logs


@kernel(fastmath={"contract"})
def _full_logs(x: Rows, peaks: Floats, means: Floats, whiteners: Floats) -> Floats:
    """peak - |L⁻¹(x - μ)|² / 2. L⁻¹ is lower triangular."""
    k, d = means.shape
    logs, gaps, white = _lines(k * len(x)).reshape(k, -1, BLOCK), _lines(d), _lines(1)[0]
    for block in range(len(x)):
        for j in range(k):
            logs[j, block] = peaks[j]
            for a in range(d):
                mean, factor = means[j, a], whiteners[j, a, a]
                for i in range(BLOCK):
                    gaps[a, i] = gap = x[block, a, i] - mean
                    white[i] = factor * gap
                for b in range(a):
                    factor = whiteners[j, a, b]
                    for i in range(BLOCK):
                        white[i] += factor * gaps[b, i]
                for i in range(BLOCK):
                    logs[j, block, i] -= white[i] * white[i] / 2
    return logs


@kernel(fastmath=IN_STRANDS)
def _sums(x: Rows, shares: Floats) -> tuple[Floats, Floats]:
    """(k, d) Σ r x, and Σ r x²"""
    k, d = len(shares), x.shape[1]
    sums, squares, column = np.zeros((k, d)), np.zeros((k, d)), _lines(1)[0]
    for block in range(len(x)):
        for a in range(d):
            if _read(x, block, a, column):
                for j in range(k):
                    total = square = 0.0
                    for i in range(BLOCK):
                        total += shares[j, block, i] * column[i]
                        square += shares[j, block, i] * column[i] * column[i]
                    sums[j, a] += total
                    squares[j, a] += square
    return sums, squares


@kernel(fastmath=IN_STRANDS)
def _diagonal_scatter(x: Rows, shares: Floats, means: Floats) -> Floats:
    """(k, d) Σ r (x - μ)²"""
    k, d = means.shape
    scatter = np.zeros((k, d))
    for block in range(len(x)):
        for a in range(d):
            for j in range(k):
                mean, total = means[j, a], 0.0
                for i in range(BLOCK):
                    total += shares[j, block, i] * (x[block, a, i] - mean) ** 2
                scatter[j, a] += total
    return scatter


@kernel(fastmath=IN_STRANDS)
def _full_scatter(x: Rows, shares: Floats, means: Floats) -> Floats:
    """(k, d, d) Σ r (x - μ)(x - μ)ᵀ"""
    k, d = means.shape
    scatter, gaps, weighted = np.zeros((k, d, d)), _lines(d), _lines(1)[0]
    for block in range(len(x)):
        for j in range(k):
            for a in range(d):
                mean = means[j, a]
                for i in range(BLOCK):
                    gaps[a, i] = gap = x[block, a, i] - mean
                    weighted[i] = shares[j, block, i] * gap
                for b in range(a + 1):
                    total = 0.0
                    for i in range(BLOCK):
                        total += weighted[i] * gaps[b, i]
                    scatter[j, b, a] = scatter[j, a, b] = scatter[j, a, b] + total
    return scatter
