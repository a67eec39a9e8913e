"""A float32 copy of the rows. It is searched twice as quickly, and its error is known."""

from math import frexp
from typing import NamedTuple

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Rows, Singles, frozen
from centroidlab.algorithms.base.chunks import in_order, row_chunks
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.compiling import kernel


class Targets(NamedTuple):
    """Centres in a sketch's units, and what rounding can do to the distances from them.

    Centre a is surely nearer than b if (1 + slack) × its distance + margins[a] is below
    (1 - slack) × the distance of b.
    """

    centres: Singles
    slack: np.float32
    margins: Singles


class Sketch:
    """The rows, moved near zero and scaled into float32's range. Images stay as their bytes."""

    def __init__(self, data: Sample) -> None:
        x, self.origin = data.x, data.origin
        n, d = x.shape
        is_copied = x.dtype != np.uint8 or d < 32
        self._scale = 2.0 ** (30 - frexp(data.magnitude)[1]) if is_copied else 1.0
        copy = np.empty((n, d if is_copied else 0), dtype=np.float32)

        def fill(at: slice) -> float:
            squares = _fill(x[at], self.origin, self._scale, copy[at])
            return float(squares.sum() if data.weights is None else squares @ data.weights[at])

        self.scatter = sum(in_order(fill, row_chunks(n, d // 4 + 1)))
        """The sum of squared distances from the origin, in the data's scale."""
        self.rows: Rows = frozen(copy) if is_copied else x

    def targets(self, centres: Floats) -> Targets:
        k, d = centres.shape
        shifted = centres - self.origin
        scaled = np.zeros((k, d), dtype=np.float32)
        # Centres dragged beyond float32's range stay at zero. They all tie, and float64 decides.
        if abs(shifted).max() < 2**50 / self._scale:
            scaled[:, :d] = shifted * self._scale
        # Each float32 operation can be off by 2⁻²⁴, and the square root halves a sum's error.
        slack = np.float32((d / 2 + 16) * 2.0**-24)
        underflow = np.float32(1e-18 + 1e-150 * self._scale)  # Of a square, in either precision.
        return Targets(scaled, slack, 2.0**-21 * np.sqrt(np.vecdot(scaled, scaled)) + underflow)


@kernel(fastmath={"reassoc", "contract"})
def _fill(x: Rows, origin: Floats, scale: float, copy: Singles) -> Floats:
    squares = np.empty(len(x))
    for i in range(len(x)):
        square = 0.0
        for c in range(x.shape[1]):
            shifted = x[i, c] - origin[c]
            square += shifted * shifted
            if copy.shape[1]:
                copy[i, c] = shifted * scale
        squares[i] = square
    return squares
