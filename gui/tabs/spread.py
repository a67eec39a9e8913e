"""The final objectives of many restarts: a line of bubbles for each kind of start."""

from collections.abc import Mapping, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QSizePolicy

from centroidlab.algorithms import Optimum, Result, distinct_optima
from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import Canvas, tip
from centroidlab.resources.report.names import describe

Align = Qt.AlignmentFlag
HEAD, FOOT, LEFT, RIGHT = 16, 20, 132, 70
"""Margins for the words, in pixels at desk size."""


class Spread(Canvas):
    """A bubble is an optimum, and its area is how often that start reached it."""

    chosen = Signal(Result)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("spread")
        self.setAccessibleName(_("Final objective, by start"))
        self.setToolTip(tip(_("A larger bubble was reached more often. Click one to open it.")))
        self.setMinimumHeight(150)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        self._lines: list[list[Optimum]] = []
        self._reached_best: list[float] = []
        self._has_range = False

    def show_results(self, by_start: Mapping[str, Sequence[Result]]) -> None:
        self._lines = [
            optima for results in by_start.values() if (optima := distinct_optima(results))
        ]
        self._reached_best = []
        self._has_range = len(distinct_optima(o.best for line in self._lines for o in line)) > 1
        best = min((line[0].best for line in self._lines), key=lambda run: run.loss, default=None)
        for line in self._lines:
            is_best = best is not None and len(distinct_optima([best, line[0].best])) == 1
            self._reached_best.append(is_best * line[0].count / sum(each.count for each in line))
        self.update()

    def _range(self) -> tuple[float, float]:
        values = [optimum.best.objective or 0.0 for line in self._lines for optimum in line]
        return min(values), max(values)

    def _track(self, place: int) -> QRectF:
        """Where the bubbles of one kind of start lie."""
        head, foot, left, right = np.multiply((HEAD, FOOT, LEFT, RIGHT), theme().scale)
        pitch = (self.height() - head - foot) / len(self._lines)
        return QRectF(left, head + place * pitch, self.width() - left - right, pitch)

    def bubbles(self) -> list[tuple[QPointF, float, Result]]:
        found = []
        for place, line in enumerate(self._lines):
            (low, high), track = self._range(), self._track(place).adjusted(14, 0, -14, 0)
            runs, largest = sum(each.count for each in line), min(track.height() * 0.48, 16)
            for optimum in line:
                offset = (optimum.best.objective or 0) - low
                share = offset / (high - low) if self._has_range else 0.5
                at = QPointF(track.left() + share * track.width(), track.center().y())
                radius = max(largest * np.sqrt(optimum.count / runs), 2.5)
                found.append((at, float(radius), optimum.best))
        return found

    def draw(self, painter: QPainter) -> None:
        if not self._lines:
            return
        look, foot = theme(), self._track(len(self._lines))
        painter.setFont(look.font(12))
        painter.setPen(QColor(look.muted))
        painter.drawText(self.rect(), Align.AlignRight, _("reached the best"))
        foot.setBottom(self.height())
        sides = (Align.AlignLeft, Align.AlignRight) if self._has_range else (Align.AlignHCenter,)
        for value, side in zip(self._range(), sides, strict=False):
            painter.drawText(foot, side | Align.AlignBottom, numbers.number(value))
        for place, (line, share) in enumerate(zip(self._lines, self._reached_best, strict=True)):
            track = self._track(place)
            box, y = QRectF(0, track.top(), self.width(), track.height()), track.center().y()
            painter.setPen(look.pen(look.line))
            painter.drawLine(QLineF(track.left(), y, track.right(), y))
            painter.setPen(QColor(look.ink))
            painter.drawText(box, Align.AlignVCenter, describe(line[0].best.settings, "start"))
            painter.drawText(box, Align.AlignVCenter | Align.AlignRight, numbers.percent(share, 0))
        colour = QColor(look.accent)
        colour.setAlpha(120)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        for at, radius, _result in self.bubbles():
            painter.drawEllipse(at, radius, radius)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        gaps = [(QLineF(at, event.position()).length(), run) for at, _size, run in self.bubbles()]
        if gaps and (nearest := min(gaps, key=lambda gap: gap[0]))[0] < 18:
            self.chosen.emit(nearest[1])
