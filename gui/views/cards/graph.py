"""A small chart: lines, dots and bars, perhaps over a shaded surface."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QMouseEvent, QPainter, QPen

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Flags, Floats
from centroidlab.algorithms.core.cards import Graph, Level, Trace
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import tip
from centroidlab.gui.views.cards.base import CardView
from centroidlab.gui.views.markers import polyline

Align = Qt.AlignmentFlag
LINE = 15


def round_ticks(low: float, high: float, most: float) -> list[tuple[float, str]]:
    """Multiples of 1, 2 or 5 times a power of ten, with their labels."""
    least = (high - low) / max(most, 2.5)
    power = math.floor(math.log10(least))
    step = next(each * 10.0**power for each in (1, 2, 5, 10) if each * 10.0**power >= least)
    values = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
    return [(value, numbers.plain(value, max(-power, 0))) for value in values.tolist()]


def _inside(at: Floats, box: QRectF) -> Flags:
    left, top, right, bottom = box.left(), box.top(), box.right(), box.bottom()
    return np.asarray(((at >= (left - 1, top - 4)) & (at <= (right + 1, bottom + 1))).all(axis=1))


def _clipped(line: Floats, box: QRectF) -> list[Floats]:
    """The parts of a line within a box. A painter's own clipping is lost in an SVG."""
    if _inside(line, box).all():
        return [line]
    places = np.arange(len(line))
    finer = np.linspace(0, places[-1], 1 + places[-1] * max(2000 // len(line), 1))
    line = np.column_stack([np.interp(finer, places, values) for values in line.T])
    inside = _inside(line, box)
    parts = np.split(line, np.flatnonzero(np.diff(inside)) + 1)
    return parts[0 if inside[0] else 1 :: 2]


class GraphView(CardView[Graph]):
    stretches = True
    _held: Level | None = None
    """The line that is being dragged. The scale holds still meanwhile."""
    _taken_at: tuple[float, float, float]
    """Where on the screen it was taken, the value there, and the value of one pixel up."""

    def show_content(self, frame: Frame, content: Graph) -> None:
        if self._held is not None:
            pass
        elif content.extent is not None:
            self.low, self.high = np.array(content.extent, float).reshape(2, 2).T
        elif content.traces:
            points = np.concatenate([trace.points for trace in content.traces])
            low, high = points.min(axis=0), points.max(axis=0)
            span = np.where(high - low > 1e-9 * abs(high), high - low, np.maximum(abs(high), 1))
            self.low, self.high = low - 0.06 * span, high + 0.06 * span
        self.setToolTip(tip(content.hint))
        self.setCursor(Qt.CursorShape.CrossCursor if content.click else Qt.CursorShape.ArrowCursor)
        if content.level:
            self.setCursor(Qt.CursorShape.SizeVerCursor)
        super().show_content(frame, content)

    def needed_height(self, width: float) -> float:
        return 120 if self.content.shading is None and self.content.level is None else 170

    def fit(self, width: int) -> None:
        if self._held is None:
            super().fit(width)

    def _y_ticks(self) -> list[tuple[float, str]]:
        return round_ticks(self.low[1], self.high[1], (self.room.height() - 40) / 22)

    def box(self) -> QRectF:
        """What the axes enclose."""
        graph, metrics = self.content, QFontMetricsF(theme().fixed_font(11))
        left = max((metrics.horizontalAdvance(text) for _y, text in self._y_ticks()), default=0)
        has_foot = bool(graph.x_title) or any(trace.name for trace in graph.traces)
        corner = QPointF(self.room.width() - 6, self.room.height() - 3 - LINE * (1 + has_foot))
        return QRectF(QPointF(max(left, 22) + 7 + LINE * bool(graph.y_title), 5), corner)

    def pixels(self, points: Floats, box: QRectF) -> Floats:
        shares = np.clip((points - self.low) / (self.high - self.low), -50, 50)
        return np.asarray(shares * (box.width(), -box.height()) + (box.left(), box.bottom()))

    def place(self, at: QPointF) -> tuple[float, float]:
        """The values at a point of the drawing."""
        box = self.box()
        shares = (at.x() - box.left()) / box.width(), (box.bottom() - at.y()) / box.height()
        x, y = self.low + np.array(shares) * (self.high - self.low)
        return float(x), float(y)

    def paint(self, painter: QPainter) -> None:
        if not self.content.traces:
            painter.setPen(self.colour("muted"))
            painter.setFont(theme().fixed_font(12))
            wrapped = Align.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(QRectF(QPointF(), self.room), wrapped, self.content.hint)
            return
        box = self.box()
        if self.content.shading is not None:
            self._paint_shading(painter, self.content.shading, box)
        self._paint_axes(painter, box)
        self._paint_foot(painter, box)
        for trace in self.content.traces:
            self._paint_trace(painter, trace, box)
        if self.content.level:
            self._paint_level(painter, self.content.level, box)

    def _paint_level(self, painter: QPainter, level: Level, box: QRectF) -> None:
        y = max(self.pixels(np.array([self.low[0], level.value]), box)[1], box.top())
        painter.setPen(QPen(self.colour("link"), 1.6))
        painter.setBrush(self.colour("surface"))
        painter.drawLine(QLineF(box.left(), y, box.right(), y))
        painter.setFont(theme().fixed_font(12, bold=True))
        text = f"↕ {level.text}"
        grip = QRectF(
            box.left() + 8, y - 10, painter.fontMetrics().horizontalAdvance(text) + 14, 20
        )
        grip.moveTop(max(grip.top(), 1))
        painter.drawRoundedRect(grip, 10, 10)
        painter.drawText(grip, Align.AlignCenter, text)

    def _paint_shading(self, painter: QPainter, shading: Floats, box: QRectF) -> None:
        levels = np.ascontiguousarray((255 * shading[::-1]).astype(np.uint8))
        rows, columns = levels.shape
        image = QImage(levels.data, columns, rows, columns, QImage.Format.Format_Indexed8)
        image.setColorTable([theme().tint(theme().accent, n / 340).rgb() for n in range(256)])
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(box, image.convertToFormat(QImage.Format.Format_RGB32))

    def _paint_axes(self, painter: QPainter, box: QRectF) -> None:
        graph = self.content
        painter.setPen(QPen(self.colour("edge"), 1))
        painter.drawPolyline([box.topLeft(), box.bottomLeft(), box.bottomRight()])
        painter.setPen(QPen(self.colour("muted"), 1))
        painter.setFont(theme().fixed_font(11))
        for value, text in self._y_ticks():
            y = self.pixels(np.array([self.low[0], value]), box)[1]
            painter.drawLine(QLineF(box.left() - 3, y, box.left(), y))
            side = QRectF(0, y - LINE / 2, box.left() - 6, LINE)
            painter.drawText(side, Align.AlignRight | Align.AlignVCenter, text)
        ticks = graph.x_ticks or round_ticks(self.low[0], self.high[0], box.width() / 48)
        for value, text in ticks:
            x = self.pixels(np.array([value, self.low[1]]), box)[0]
            painter.drawLine(QLineF(x, box.bottom(), x, box.bottom() + 3))
            x = min(x, self.room.width() - painter.fontMetrics().horizontalAdvance(text) / 2 - 1)
            painter.drawText(QRectF(x - 60, box.bottom() + 3, 120, LINE), Align.AlignCenter, text)
        painter.rotate(-90)
        side = QRectF(-box.bottom(), 0, box.height(), LINE)
        painter.drawText(side, Align.AlignCenter, graph.y_title)
        painter.rotate(90)

    def _paint_foot(self, painter: QPainter, box: QRectF) -> None:
        """The key, or else the title of the x axis."""
        named = [trace for trace in self.content.traces if trace.name]
        foot = QRectF(0, self.room.height() - LINE, self.room.width(), LINE)
        if not named:
            foot.setLeft(box.left())
            painter.drawText(foot, Align.AlignCenter, self.content.x_title)
            return
        metrics = QFontMetricsF(theme().fixed_font(12, bold=True))
        widths = [metrics.horizontalAdvance(trace.name) + 10 for trace in named]
        stretch = foot.width() / sum(widths)
        painter.setFont(theme().fixed_font(int(12 * min(stretch, 1)), bold=True))
        for trace, width in zip(named, widths, strict=True):
            foot.setWidth(width * stretch)
            painter.setPen(self.colour(trace.colour))
            painter.drawText(foot, Align.AlignCenter, trace.name)
            foot.moveLeft(foot.right())

    def _paint_trace(self, painter: QPainter, trace: Trace, box: QRectF) -> None:
        at, colour = self.pixels(trace.points, box), self.colour(trace.colour)
        if trace.look == "dots":
            painter.setPen(QPen(self.colour("surface"), 0.8))
            painter.setBrush(colour)
            for x, y in at[_inside(at, box)].tolist():
                painter.drawEllipse(QPointF(x, y), 4, 4)
        elif trace.look == "bars":
            half = 0.3 * box.width() / max(self.high[0] - self.low[0], 6)
            floor = min(self.pixels(np.zeros(2), box)[1], box.bottom())
            for x, y in at.tolist():
                painter.fillRect(QRectF(x - half, y, 2 * half, floor - y) & box, colour)
        else:
            style = Qt.PenStyle.DashLine if trace.look == "dashed" else Qt.PenStyle.SolidLine
            painter.setPen(QPen(colour, {"thin": 0.5, "dashed": 1.1, "line": 2}[trace.look], style))
            for part in _clipped(at, box):
                painter.drawPolyline(polyline(part))

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.content.click and self.box().contains(self.pointer(event)):
            self.ask(partial(self.content.click, *self.place(self.pointer(event))))
        elif event.button() == Qt.MouseButton.LeftButton:
            at = self.pointer(event)
            if self.content.level and self.box().contains(at):
                # A preview changes the other cards, which must not change what a move means.
                self._held = self.content.level
                pixel = (self.high[1] - self.low[1]) / (self.box().height() * theme().scale)
                self._taken_at = event.globalPosition().y(), self.place(at)[1], pixel
                self.setFixedHeight(self.height())

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._drag(event, is_final=False)

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag(event, is_final=True)

    def _drag(self, event: QMouseEvent, is_final: bool) -> None:
        if (level := self._held) is not None:
            if is_final:
                self._held = None
                self.setMaximumHeight(10**6)
                self.fit(self.width())
            y, value, pixel = self._taken_at
            value += (y - event.globalPosition().y()) * pixel
            self.ask(partial(level.dragged, value), is_final)
