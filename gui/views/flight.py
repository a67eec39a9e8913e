"""The rows on their way from one space to another."""

import numpy as np
from PySide6.QtGui import QColor, QPainter

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.fast.neighbours import some_rows
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.points import MARKER_ROWS
from centroidlab.gui.style.theme import theme
from centroidlab.gui.views.layers import marker_radius
from centroidlab.gui.views.markers import draw_marks, packed


class Flight:
    """Of many rows, only some fly, so that the motion stays smooth."""

    def __init__(self, frame: Frame, start: Floats, by_class: bool) -> None:
        """`start` is the (n, 2) pixels where the rows last stood."""
        assert frame.points is not None
        self.rows = some_rows(len(start), MARKER_ROWS)
        paint = frame.points.by_class if by_class else None
        self._colours = packed((frame.points.by_cluster if paint is None else paint)[self.rows])
        has_shapes = frame.shows_classes and len(start) <= MARKER_ROWS
        self._shapes = frame.data.truth[self.rows] * has_shapes
        self._start = start[self.rows]

    def draw(self, painter: QPainter, end: Floats, fade: float, size: float) -> None:
        """`end` is the pixels of `rows`."""
        # The fade starts at full speed, which is too quick for the eye to pick up so long a way.
        at = self._start + (1 - np.cos(np.pi * fade**1.5)) / 2 * (end - self._start)
        radius, edge = marker_radius(len(at), size), QColor(theme().surface).rgba()
        draw_marks(painter, at, self._shapes, radius, self._colours, edge)
