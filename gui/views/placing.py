"""Where a few words can stand without covering anything."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRectF

from centroidlab.algorithms.base.arrays import Floats


def clearest(boxes: Sequence[QRectF], obstacles: Floats, margin: float) -> QRectF:
    """The first of the boxes that have the fewest of the (m, 2) pixels within `margin`."""
    left, top, right, bottom = np.array([box.getCoords() for box in boxes]).T[:, :, None]
    x, y = obstacles.T
    covered = (
        (x > left - margin) & (x < right + margin) & (y > top - margin) & (y < bottom + margin)
    )
    return boxes[int(covered.sum(axis=1).argmin())]


def along(line: Floats) -> Floats:
    """Pixels all along a line through (m, 2) points, so that it can be an obstacle."""
    lengths = np.r_[0, np.hypot(*np.diff(line, axis=0).T).cumsum()]
    stops = np.linspace(0, lengths[-1], 200)
    return np.column_stack([np.interp(stops, lengths, values) for values in line.T])
