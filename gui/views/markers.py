"""Rows as marks on a plot: crisp shapes for a few, one image of blended dots for many."""

import math
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
    QTransform,
)

from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.gui.scene.points import Paint
from centroidlab.gui.style.theme import Theme, text_on, theme

SHAPES = 10
RING, CROSS, HOLLOW = -1, -2, -3


class Mapping(NamedTuple):
    """From a plane's coordinates to the pixels of a plot of this size."""

    left: float
    top: float
    x_scale: float
    y_scale: float
    width: int
    height: int

    @classmethod
    def fitting(cls, low: Floats, high: Floats, width: float, height: float) -> "Mapping":
        x_scale, y_scale = width / (high[0] - low[0]), -height / (high[1] - low[1])
        size = max(math.ceil(width), 1), max(math.ceil(height), 1)
        return cls(float(low[0]), float(high[1]), float(x_scale), float(y_scale), *size)

    def pixels(self, points: Floats) -> Floats:
        """(..., 2). Qt draws far-off points slowly or wrongly, so their coordinates are clipped."""
        moved = (points - (self.left, self.top)) * (self.x_scale, self.y_scale)
        return np.asarray(np.clip(moved, -3e4, 3e4))

    def place(self, pixel: QPointF) -> tuple[float, float]:
        return self.left + pixel.x() / self.x_scale, self.top + pixel.y() / self.y_scale


def polyline(points: Floats) -> QPolygonF:
    line: QPolygonF = create_qpolygonf(len(points))
    if len(points):
        ndarray_from_qpolygonf(line)[:] = points
    return line


@cache
def shape(number: int) -> QPainterPath:
    """A class's shape, about as large as the unit circle."""

    def polygon(radii: list[float], turn: float = 0) -> QPainterPath:
        angles = turn + 2 * np.pi * np.arange(len(radii)) / len(radii)
        corners = [
            QPointF(r * np.sin(a), -r * np.cos(a)) for r, a in zip(radii, angles, strict=True)
        ]
        path = QPainterPath()
        path.addPolygon(QPolygonF(corners))
        path.closeSubpath()
        return path

    def plus(half: float) -> QPainterPath:
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        path.addRect(-1.25, -half, 2.5, 2 * half)
        path.addRect(-half, -1.25, 2 * half, 2.5)
        return path.simplified()

    circle = QPainterPath()
    circle.addEllipse(QPointF(), 1, 1)
    tilt = QTransform().rotate(45)
    if number < 0:
        return tilt.map(plus(0.14)) if number == CROSS else circle
    return [
        circle,
        polygon([1.28] * 4, np.pi / 4),
        polygon([1.4] * 3),
        polygon([1.28] * 4),
        polygon([1.4] * 3, np.pi),
        plus(0.45),
        tilt.map(plus(0.45)),
        polygon([1.5, 0.7] * 5),
        polygon([1.4] * 3, np.pi / 2),
        polygon([1.4] * 3, -np.pi / 2),
    ][number]


def draw_shape(
    painter: QPainter, at: QPointF, number: int, radius: float, argb: int, edge: int
) -> None:
    pen, brush, outline = _look(number, radius, argb, edge)
    painter.setPen(pen)
    painter.setBrush(brush)
    painter.drawPath(outline.translated(at))


@lru_cache(1024)
def _look(number: int, radius: float, argb: int, edge: int) -> tuple[QPen, QBrush, QPainterPath]:
    """The thin edge, in the background's colour, keeps overlapping marks apart."""
    colour, rim = QColor.fromRgba(argb), QColor.fromRgba(edge)
    outline = QTransform.fromScale(radius, radius).map(shape(int(math.fmod(number, SHAPES))))
    if number == RING:
        return QPen(colour, radius / 8), QBrush(), outline
    if number == HOLLOW:
        return QPen(colour, radius / 2), QBrush(rim), outline
    rim.setAlpha(colour.alpha() * 3 // 4)
    return QPen(rim, 0.7) if number >= 0 else QPen(Qt.PenStyle.NoPen), QBrush(colour), outline


@lru_cache(8192)
def _sprite(number: int, radius: float, argb: int, edge: int, ratio: float) -> tuple[QImage, float]:
    half = math.ceil(1.6 * radius + 1)
    image = blank(QSize(2 * half, 2 * half), ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_shape(painter, QPointF(half, half), number, radius, argb, edge)
    return image, half


def blank(size: QSize, ratio: float) -> QImage:
    image = QImage(size * ratio, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    return image


def is_vector(painter: QPainter) -> bool:
    engine = painter.paintEngine()
    return engine.type() != engine.Type.Raster


def draw_marks(
    painter: QPainter,
    at: Floats,
    shapes: Ints | int,
    radii: Floats | float,
    argb: Ints | int,
    edge: int,
) -> None:
    """Marks at (m, 2) pixels. On a screen each look is drawn once, and then stamped."""
    shapes = np.fmod(shapes, SHAPES)  # Classes of one shape share its stamps.
    ratio, stamps = painter.device().devicePixelRatioF(), not is_vector(painter)
    looks = (
        np.broadcast_to(each, len(at)).tolist()
        for each in (shapes, np.round(np.multiply(radii, 4)) / 4, argb)
    )
    for (x, y), number, radius, colour in zip(at.tolist(), *looks, strict=True):
        if stamps:
            image, half = _sprite(number, radius, colour, edge, ratio)
            painter.drawImage(QPointF(x - half, y - half), image)
        else:
            draw_shape(painter, QPointF(x, y), number, radius, colour, edge)


def packed(paint: Paint, steps: int = 1) -> Ints:
    """Straight 0xAARRGGBB. Coarser `steps` let nearly equal colours share a stamp."""
    straight = paint * (255 / np.maximum(paint[:, 3:], 1))
    straight[:, 3] = paint[:, 3]
    channels = np.minimum((straight / steps).round() * steps, 255).astype(np.uint8)
    return np.asarray(channels.view("<u4")[:, 0])


def draw_badge(painter: QPainter, at: QPointF, radius: float, colour: QColor, text: str) -> None:
    """A centroid. Its two rims, dark and light, set it off from any points behind it."""
    if is_vector(painter):
        paint_badge(painter, at, radius, colour, text)
        return
    image = _badge(radius, colour.rgba(), text, theme(), painter.device().devicePixelRatioF())
    half = image.deviceIndependentSize().width() / 2
    painter.drawImage(at - QPointF(half, half), image)


@lru_cache(1024)
def _badge(radius: float, argb: int, text: str, look: Theme, ratio: float) -> QImage:
    half = math.ceil(1.2 * radius + 1)
    image = blank(QSize(2 * half, 2 * half), ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_badge(painter, QPointF(half, half), radius, QColor.fromRgba(argb), text)
    return image


def paint_badge(painter: QPainter, at: QPointF, radius: float, colour: QColor, text: str) -> None:
    look = theme()
    painter.setPen(Qt.PenStyle.NoPen)
    for reach, fill in ((1.2, look.surface), (1.06, look.ink), (0.92, colour)):
        painter.setBrush(QColor(fill))
        painter.drawEllipse(at, reach * radius, reach * radius)
    if radius >= 6:
        painter.setPen(text_on(colour))
        painter.setFont(look.fixed_font(radius * (1.15 if len(text) < 3 else 0.85), True))
        box = QRectF(at.x() - 2 * radius, at.y() - radius, 4 * radius, 2 * radius)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
