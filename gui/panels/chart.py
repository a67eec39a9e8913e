"""A small line chart with few labels."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.widgets import Canvas
from centroidlab.gui.views.markers import polyline
from centroidlab.gui.views.placing import along, clearest

Align = Qt.AlignmentFlag


class Series(NamedTuple):
    points: Sequence[tuple[float, float]]
    colour: QColor | str
    reached: int | None = None
    """The line is faint beyond this many points. None puts a dot on every point."""
    joined: bool = True
    name: str = ""
    """Named series get a key, in the place of the title of the x axis."""


class Mark(NamedTuple):
    """A ring around a point, with a few words."""

    x: float
    y: float
    text: str


class Chart(Canvas):
    clicked = Signal(float, float)
    """The data point nearest to a click."""
    stretches = True

    def __init__(self, name: str, title: str) -> None:
        super().__init__(opaque=True)
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.series: Sequence[Series] = ()
        self.marks: Sequence[Mark] = ()
        self.x_title = ""
        self.empty_text = numbers.DASH
        self.counts = False
        """The x axis counts, so it ends on whole numbers. With dots, each has its number."""
        self.y_step = 0.0
        """If set, the y axis ends on multiples of it, so that a slight change looks slight."""
        self.x_text: Callable[[float], str] = lambda x: f"{x:g}"
        self.y_text: Callable[[float], str] = numbers.number

    def sizeHint(self) -> QSize:
        return QSize(190, round(72 * self.scale))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def plot(self, series: Sequence[Series], marks: Sequence[Mark] = ()) -> None:
        series = [each for each in series if each.points]
        if (series, marks) != (self.series, self.marks):
            self.series, self.marks = series, marks
            self.update()

    def _extent(self) -> tuple[Floats, Floats]:
        points = np.concatenate([each.points for each in self.series])
        low, high = points.min(axis=0).astype(float), points.max(axis=0).astype(float)
        if self.counts:
            high[0] = np.ceil(high[0])
        if step := self.y_step:
            high[1] = max(np.ceil(high[1] / step - 1e-9), 1) * step
            low[1] = min(np.floor(low[1] / step + 1e-9) * step, high[1] - step)
        if self.y_text(low[1]) == self.y_text(high[1]):
            high[1] = low[1]  # A change too small to show in the axis's labels is drawn flat.
        return low, high

    def _box(self, low: Floats, high: Floats) -> QRectF:
        metrics, scale = QFontMetricsF(self.look.font(11)), self.look.scale
        left = max(metrics.horizontalAdvance(self.y_text(y)) for y in (low[1], high[1]))
        return QRectF(self.rect()).adjusted(
            max(left + 12 * scale, 42 * scale), 8 * scale, -9 * scale, -21 * scale
        )

    @staticmethod
    def _pixels(points: Floats, low: Floats, high: Floats, box: QRectF) -> Floats:
        shares = np.divide(
            points - low, high - low, out=np.tile([0, 0.5], (len(points), 1)), where=high > low
        )
        return np.asarray(shares * (box.width(), -box.height()) + (box.left(), box.bottom()))

    def draw(self, painter: QPainter) -> None:
        look = self.look
        painter.setFont(look.font(11))
        if not self.series:
            painter.setPen(QColor(look.muted))
            painter.drawText(
                self.rect(), Align.AlignCenter | Qt.TextFlag.TextWordWrap, self.empty_text
            )
            return
        low, high = self._extent()
        box = self._box(low, high)
        self._draw_axes(painter, low, high, box)
        lines = [self._pixels(np.array(each.points), low, high, box) for each in self.series]
        for each, line in zip(self.series[::-1], lines[::-1], strict=True):
            self._draw_series(painter, each, line)
        if not self.marks:
            return
        ink = np.vstack([along(line) if self.series[0].joined else line for line in lines])
        for mark in self.marks:
            (at,) = self._pixels(np.array([mark[:2]]), low, high, box)
            self._draw_mark(painter, QPointF(*at), mark.text, ink, box)

    def _draw_mark(
        self, painter: QPainter, at: QPointF, text: str, ink: Floats, box: QRectF
    ) -> None:
        """The words stand near the ring, wherever they cover least of the `ink`."""
        look = self.look
        painter.setPen(look.pen(look.ink, 1.2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(at, 6.5 * look.scale, 6.5 * look.scale)
        width, line = painter.fontMetrics().horizontalAdvance(text) + 2, 14 * look.scale
        spots = [
            QRectF(
                min(max(at.x() + left, box.left()), self.width() - width),
                at.y() + top * line,
                width,
                line,
            )
            for top in (-1.6, 0.6, -0.5, 1.3, -2.3, 2)
            for left in (-width / 2, 0.7 * line, -width - 0.7 * line)
        ]
        inside = [spot for spot in spots if spot.top() >= 0 and spot.bottom() <= box.bottom() + 2]
        words, paper = clearest(inside or spots, ink, 1), QColor(look.surface)
        paper.setAlpha(215)
        painter.fillRect(words, paper)
        painter.drawText(words, Align.AlignCenter, text)

    def _draw_axes(self, painter: QPainter, low: Floats, high: Floats, box: QRectF) -> None:
        look, line = self.look, 16 * self.look.scale
        for value in {low[1], high[1]}:
            y = round(self._pixels(np.array([[low[0], value]]), low, high, box)[0, 1]) + 0.5
            painter.setPen(look.pen(look.line))
            painter.drawLine(QLineF(box.left(), y, box.right(), y))
            painter.setPen(QColor(look.muted))
            side = QRectF(0, y - line / 2, box.left() - 10 * look.scale, line)
            painter.drawText(side, Align.AlignRight | Align.AlignVCenter, self.y_text(value))
        foot = QRectF(box.left() - 3, self.height() - line, box.width() + 8, line)
        if self.counts and self.series[0].reached is None:
            self._number_dots(painter, low, high, box, foot)
            return
        painter.drawText(foot, Align.AlignLeft, self.x_text(low[0]))
        if high[0] > low[0]:
            painter.drawText(foot, Align.AlignRight, self.x_text(high[0]))
        keys = [(f"— {each.name}   ", each.colour) for each in self.series if each.name]
        keys = keys or [(self.x_title, look.muted)]
        widths = [painter.fontMetrics().horizontalAdvance(text) for text, _colour in keys]
        ends = max(painter.fontMetrics().horizontalAdvance(self.x_text(x[0])) for x in (low, high))
        if sum(widths) + 2 * ends + 4 > foot.width():
            return
        foot.setLeft(foot.center().x() - sum(widths) / 2)
        for (text, colour), width in zip(keys, widths, strict=True):
            painter.setPen(QColor(colour))
            painter.drawText(foot, Align.AlignLeft, text)
            foot.setLeft(foot.left() + width)

    def _number_dots(
        self, painter: QPainter, low: Floats, high: Floats, box: QRectF, foot: QRectF
    ) -> None:
        span = max(high[0] - low[0], 1)
        every = 1 + int(20 * self.look.scale * span / max(box.width(), 1))
        for value in range(int(low[0]), int(high[0]) + 1, every):
            x = box.left() + box.width() * (value - low[0]) / span
            painter.drawText(
                QRectF(x - 20, foot.top(), 40, foot.height()), Align.AlignHCenter, str(value)
            )
        side = QRectF(0, foot.top(), box.left() - 14, foot.height())
        painter.drawText(side, Align.AlignRight, self.x_title)

    def _draw_series(self, painter: QPainter, series: Series, at: Floats) -> None:
        look, colour = self.look, QColor(series.colour)
        reached = len(at) if series.reached is None else series.reached
        if series.joined:
            for part, pen in (
                (at[max(reached - 1, 0) :], look.tint(colour, 0.3)),
                (at[:reached], colour),
            ):
                # A point in every third pixel draws the same line, and much sooner.
                seen = (np.diff(part // 3, axis=0, prepend=np.inf) != 0).any(axis=1)
                seen[-1:] = True
                painter.setPen(look.pen(pen, 2))
                painter.drawPolyline(polyline(part[seen]))
        else:
            colour.setAlpha(110)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        dots = np.unique(at.round(), axis=0) if series.reached is None else at[:reached][-1:]
        for x, y in dots.tolist():
            painter.drawEllipse(QPointF(x, y), 3.8 * look.scale, 3.8 * look.scale)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.series:
            low, high = self._extent()
            points = np.concatenate([each.points for each in self.series])
            gaps = (
                self._pixels(points, low, high, self._box(low, high)) - event.position().toTuple()
            )
            is_cloud = not self.series[0].joined
            self.clicked.emit(*points[np.hypot(gaps[:, 0], gaps[:, 1] * is_cloud).argmin()])
