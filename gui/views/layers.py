"""The rows of a plot. They are painted once for each step and zoom, and then faded between."""

from collections.abc import Callable
from contextvars import ContextVar

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.core.marks import Discs, Links, Role
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.palette import UNASSIGNED
from centroidlab.gui.scene.planes import Ground, Plane
from centroidlab.gui.scene.points import MARKER_ROWS, Paint
from centroidlab.gui.style.theme import rgb, theme
from centroidlab.gui.views.dots import Dots, dot_style
from centroidlab.gui.views.markers import CROSS, RING, Mapping, blank, draw_marks, is_vector, packed
from centroidlab.gui.views.neighbourhoods import MOST_ROLES, draw_notes, draw_roles, draw_under_rows

STACK = 14
"""Pixels between equal rows on a number line."""

STAND_IN = ContextVar[Callable[[QImage], QImage] | None]("stand_in", default=None)
"""An export that keeps large images itself sets this, to give Qt a tiny one in their place."""


def marker_radius(count: int, size: float) -> float:
    return float(np.interp(count, [12, 150, 600, MARKER_ROWS], [7, 4.6, 3.7, 3.1])) * size


class RowLayer:
    def __init__(self, by_class: bool) -> None:
        self._by_class = by_class
        self._images: dict[tuple[object, ...], QImage] = {}
        self._dots: tuple[tuple[object, ...], Dots] | None = None

    def draw(
        self,
        painter: QPainter,
        mapping: Mapping,
        size: float,
        fade: float,
        *frames: tuple[Frame, Plane],
    ) -> None:
        """The first of `frames`, faded in over the second if there is one."""
        frame, plane = frames[0]
        is_dense = len(frame.data) > MARKER_ROWS
        if is_vector(painter) and not is_dense:
            self._draw_rows(painter, frame, plane, mapping, size)
            return
        ratio = 2.0 if is_vector(painter) else painter.device().devicePixelRatioF()
        keys = [(each.points, mapping, size, ratio, theme()) for each, _ in frames]
        self._images = {key: self._images[key] for key in keys if key in self._images}
        if keys[0] not in self._images:
            self._images[keys[0]] = self._image(frame, plane, mapping, size, ratio)
        if fade < 1 and len(self._images) > 1:
            painter.setOpacity(1 - fade**3)
            _lay_on(painter, self._images[keys[1]])
            painter.setOpacity(fade)
        _lay_on(painter, self._images[keys[0]])
        painter.setOpacity(1)

    def _paint_of(self, frame: Frame) -> Paint:
        assert frame.points is not None
        by_class = frame.points.by_class
        return by_class if self._by_class and by_class is not None else frame.points.by_cluster

    def _image(
        self, frame: Frame, plane: Plane, mapping: Mapping, size: float, ratio: float
    ) -> QImage:
        assert frame.points is not None
        dots = None
        if len(frame.data) > MARKER_ROWS and not plane.ground.is_histogram:
            dots = self._dots_of(plane.ground, mapping, size, ratio).image(self._paint_of(frame))
            has_marks = any(isinstance(mark, Discs | Links) for mark in frame.points.marks)
            if not has_marks and frame.points.roles is None:
                return dots
        image = blank(
            QSize(mapping.width, mapping.height), ratio if dots is None else max(ratio, 1)
        )
        with QPainter(image) as painter:
            if dots is None:
                self._draw_rows(painter, frame, plane, mapping, size)
            else:
                self._draw_with_dots(painter, dots, frame, plane.ground, mapping, size)
        return image

    def _draw_with_dots(
        self,
        painter: QPainter,
        dots: QImage,
        frame: Frame,
        ground: Ground,
        mapping: Mapping,
        size: float,
    ) -> None:
        assert frame.points is not None
        at = row_pixels(ground, mapping, slice(None))
        draw_under_rows(painter, frame, ground, mapping, at, size)
        _lay_on(painter, dots)
        if (roles := frame.points.roles) is not None and not self._by_class:
            rows = np.flatnonzero((roles == Role.BORDER) | (roles == Role.NOISE))
            rows = rows[((at[rows] > 0) & (at[rows] < (mapping.width, mapping.height))).all(axis=1)]
            if len(rows) <= MOST_ROLES:
                colours = packed(self._paint_of(frame)[rows]) | 0xFF000000
                draw_roles(painter, at[rows], roles[rows], 0, 2.6 * size, colours)
        draw_notes(painter, frame.points.marks, ground, mapping, size)

    def _dots_of(self, ground: Ground, mapping: Mapping, size: float, ratio: float) -> Dots:
        key = ground, mapping, size, ratio
        if self._dots is None or self._dots[0] != key:
            self._dots = key, Dots(ground.xy, mapping, *dot_style(len(ground.data), size, ratio))
        return self._dots[1]

    def _draw_rows(
        self, painter: QPainter, frame: Frame, plane: Plane, mapping: Mapping, size: float
    ) -> None:
        look, data, points = theme(), frame.data, frame.points
        assert points is not None
        if plane.bars is not None:
            _draw_bars(painter, frame, plane, plane.bars, mapping)
            if len(data) > MARKER_ROWS:
                return
        at = row_pixels(plane.ground, mapping, slice(None))
        inside = np.asarray(((at > -20) & (at < (mapping.width + 20, mapping.height + 20))).all(1))
        # Sorted data would always put the last class on top.
        rows = np.random.default_rng(0).permutation(len(data))
        rows = rows[inside[rows]]
        radius, edge = marker_radius(len(data), size), QColor(look.surface).rgba()
        radii = radius if points.sizes is None else radius * points.sizes[rows]
        shapes = data.truth[rows] if frame.shows_classes else 0
        colours = packed(self._paint_of(frame)[rows], 12 if frame.state.is_soft else 1)
        draw_under_rows(painter, frame, plane.ground, mapping, at, size)
        if points.roles is None or self._by_class:
            draw_marks(painter, at[rows], shapes, radii, colours, edge)
        else:
            draw_roles(painter, at[rows], points.roles[rows], shapes, radius, colours)
        draw_notes(painter, points.marks, plane.ground, mapping, size)
        if self._by_class or data.dataset.photo:
            return
        ink = QColor(look.ink)
        ink.setAlpha(190)
        changed, wrong = (marked[inside[marked]] for marked in (points.changed, points.wrong))
        draw_marks(painter, at[changed], RING, 1.9 * radius, ink.rgba(), edge)
        draw_marks(painter, at[wrong], CROSS, 1.5 * radius, QColor(look.wrong).rgba(), edge)


def _lay_on(painter: QPainter, image: QImage) -> None:
    """Left to itself, Qt ignores a pixel ratio below 1."""
    box, stand_in = QRectF(QPointF(), image.deviceIndependentSize()), STAND_IN.get()
    painter.drawImage(box, stand_in(image) if stand_in and is_vector(painter) else image)


def row_pixels(ground: Ground, mapping: Mapping, rows: slice | list[int]) -> Floats:
    """(m, 2). Under a histogram the rows lie in a strip, scattered so that they can be seen."""
    at = mapping.pixels(ground.xy[:, rows].T.astype(np.float64))
    if ground.is_few:
        at[:, 1] += STACK * ground.depths[rows] * theme().scale
    elif ground.is_histogram:
        at[:, 1] += (22 + 22 * (np.arange(len(ground.data))[rows] * 0.618 % 1)) * theme().scale
    return at


def _draw_bars(
    painter: QPainter, frame: Frame, plane: Plane, bars: Floats, mapping: Mapping
) -> None:
    look, edges = theme(), plane.ground.edges
    colours = [UNASSIGNED] if frame.state.tally is None else [*frame.colours.tolist(), UNASSIGNED]
    xs = mapping.pixels(np.column_stack([edges, edges]))[:, 0]
    stacked = np.vstack([np.zeros(len(xs) - 1), bars.cumsum(axis=0)])
    ys = (stacked - mapping.top) * mapping.y_scale
    painter.setPen(Qt.PenStyle.NoPen)
    heights = -np.diff(ys, axis=0)[: len(colours)]
    for j, i in np.argwhere(heights > 0.2).tolist():
        painter.setBrush(look.tint(rgb(colours[j]), 0.5))
        painter.drawRect(QRectF(xs[i], ys[j + 1, i], xs[i + 1] - xs[i] - 1, heights[j, i]))
    painter.setPen(look.pen(look.faint))
    painter.drawLine(QLineF(0, ys[0, 0], mapping.width, ys[0, 0]))
