"""The search in Hamerly's algorithm: a row's distance to every centre, to find the nearest two.

It goes a block of rows at a time. The block is transposed, so that the inner loops run across
the rows, and the processor does many rows at once. As in a matrix product, those loops take a
tile of four centres and four columns, so that each value that is read is used four times.
"""

import numpy as np

from centroidlab.algorithms.base.arrays import LABEL, Ints, Rows, Singles
from centroidlab.algorithms.fast.compiling import kernel

BLOCK = 256

Four = tuple[float, float, float, float]


@kernel(fastmath=True)
def search(
    x: Rows, rows: Ints, centres: Singles, slack: np.float32, margins: Singles
) -> tuple[Ints, Singles]:
    """For each of `rows`, its nearest centre and how far that surely leads the next."""
    k, d = centres.shape
    tiles = np.zeros(((k + 3) // 4 * 4, (d + 3) // 4 * 4), np.float32)
    for j in range(len(tiles)):
        for c in range(d):  # The centres that fill up the last tile are out of reach.
            tiles[j, c] = centres[j, c] if j < k else 1e19 / d
    # Lines of exactly 2ⁿ bytes would compete for the same places in the processor's cache.
    columns = np.zeros((tiles.shape[1], BLOCK + 16), np.float32)
    squares, nearest = np.zeros((4, BLOCK), np.float32), np.zeros(BLOCK, np.int32)
    best, second = np.empty(BLOCK, np.float32), np.empty(BLOCK, np.float32)
    labels, leads = np.empty(len(rows), LABEL), np.empty(len(rows), np.float32)

    for first in range(0, len(rows), BLOCK):
        block = rows[first : first + BLOCK]
        if d >= 32:  # Memory delivers long rows sooner if they are first touched in order.
            for r in range(len(block)):
                for part in range((d + 15) // 16):
                    columns[0, r] += x[block[r], 16 * part]
        for c in range(d):
            for r in range(len(block)):
                columns[c, r] = x[block[r], c]
        for r in range(BLOCK):
            best[r] = second[r] = 1e38
        for tile in range(len(tiles) // 4):
            _add_squares(columns, tiles, 4 * tile, squares)
            for r in range(BLOCK):
                label, least, runner_up = nearest[r], best[r], second[r]
                for j in range(4):
                    here, squares[j, r] = squares[j, r], 0
                    label = np.int32(4 * tile + j) if here < least else label
                    least, runner_up = min(least, here), min(runner_up, max(least, here))
                nearest[r], best[r], second[r] = label, least, runner_up
        for r in range(BLOCK):
            near, far = np.sqrt(best[r]), np.sqrt(second[r])
            second[r] = far - near - slack * (far + near)
        for r in range(len(block)):
            at, label = np.uint32(first + r), np.uint16(nearest[r])
            labels[at], leads[at] = label, second[r] - margins[label]
    return labels, leads


@kernel(fastmath=True)
def _add_squares(columns: Singles, centres: Singles, j: int, squares: Singles) -> None:
    """Add the squared distances from a block's rows to centres j to j + 3."""
    for tile in range(len(columns) // 4):
        c = 4 * tile
        first, second = _four(centres, j, c), _four(centres, j + 1, c)
        third, fourth = _four(centres, j + 2, c), _four(centres, j + 3, c)
        for r in range(BLOCK):
            row = columns[c, r], columns[c + 1, r], columns[c + 2, r], columns[c + 3, r]
            squares[0, r] += _square(row, first)
            squares[1, r] += _square(row, second)
            squares[2, r] += _square(row, third)
            squares[3, r] += _square(row, fourth)


@kernel
def _four(centres: Singles, j: int, c: int) -> Four:
    return centres[j, c], centres[j, c + 1], centres[j, c + 2], centres[j, c + 3]


@kernel(fastmath=True)
def _square(a: Four, b: Four) -> float:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2 + (a[3] - b[3]) ** 2
