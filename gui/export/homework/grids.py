"""Squared paper: with the problem's points for a sheet, or under the answer for the key."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.core.cards import Content
from centroidlab.gui.export.homework.paper import GREY, INK, RULE, Paper, pen
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.views.cards.kinds import KINDS
from centroidlab.gui.views.markers import Mapping
from centroidlab.gui.views.number_line import line_framing
from centroidlab.gui.views.plot import Plot
from centroidlab.resources.homework.kind import LETTERS, Problem

FAINT = "#cfcfcf"
MARGIN = 0.7
"""Around the grid, in squares, for the marks on its edge."""
DISC = 8.5
"""The radius of a point."""
KEY_SCALE = 0.8
"""Of the window's marks and type, in the key."""


class Grid:
    """From 0 to `top` across a box, and up it too, unless the points lie on a line."""

    def __init__(self, paper: Paper, box: QRectF, top: int) -> None:
        self._paper, self._top = paper, top
        self._box = box.adjusted(8, 0, 0, -8)  # Room for the numbers.
        self._pitch = self._box.width() / (top + 2 * MARGIN)

    def _across(self, value: float) -> float:
        return self._box.left() + (value + MARGIN) * self._pitch

    def _up(self, value: float) -> float:
        return self._box.bottom() - (value + MARGIN) * self._pitch

    def _rule(self, floor: float, levels: list[float]) -> None:
        """A line at each whole number across, and at each of the heights `levels`."""
        painter, left, right = self._paper.painter, self._across(0), self._across(self._top)
        xs = [self._across(value) for value in range(self._top + 1)]
        painter.setPen(pen(FAINT))
        painter.drawLines([QLineF(x, floor, x, min(levels)) for x in xs])
        painter.drawLines([QLineF(left, y, right, y) for y in levels])
        self._paper.rule(left, floor, right - left, GREY)
        for value, x in enumerate(xs):
            self._paper.write(str(value), x, self._box.bottom() + 6, 9, colour=GREY, anchor=0.5)

    def _rule_plane(self) -> None:
        paper, left = self._paper, self._across(0)
        levels = [self._up(value) for value in range(self._top + 1)]
        self._rule(levels[0], levels)
        paper.painter.setPen(pen(GREY, 0.8))
        paper.painter.drawLine(QLineF(left, levels[0], left, levels[-1]))
        for value, y in enumerate(levels):
            paper.write(str(value), self._box.left() + 4, y + 3, 9, colour=GREY, anchor=1)
        paper.write("x", self._box.right(), levels[0] + 3, 11, colour=GREY, anchor=1)
        paper.write("y", left, self._box.top() + 5, 11, colour=GREY, anchor=0.5)

    def draw_problem(self, problem: Problem) -> None:
        x = problem.points
        if x.shape[1] == 2:
            self._rule_plane()
            places = [QPointF(self._across(a), self._up(b)) for a, b in x.tolist()]
        else:  # Equal points are stacked.
            floor = self._box.bottom() - 14
            self._rule(floor, np.arange(floor, self._box.top(), -24).tolist())
            below = np.tril(x == x.T, -1).sum(axis=1)
            places = [
                QPointF(self._across(value), floor - 2.2 * DISC * count)
                for value, count in zip(x[:, 0].tolist(), below.tolist(), strict=True)
            ]
        for name, place in zip(LETTERS, places, strict=False):
            self._paper.painter.setPen(pen(INK, 1))
            self._paper.painter.setBrush(QColor("white"))
            self._paper.painter.drawEllipse(place, DISC, DISC)
            self._paper.write(name, place.x(), place.y() + 3.6, 10, bold=True, anchor=0.5)

    def draw_answer(self, frame: Frame) -> None:
        """The window's own plot, laid over the same grid as the sheet has."""
        plot, painter = Plot(), self._paper.painter
        plot.show(frame)
        ground, box = plot.plane.ground, self._box
        width, height = box.width() / KEY_SCALE, box.height() / KEY_SCALE
        corners: Floats = np.array([[-MARGIN], [self._top + MARGIN]])
        low, high = ground.place(corners.repeat(len(ground.axes), axis=1))
        if ground.is_few:
            low[1], high[1] = np.array(line_framing(plot.plane, width, height))[:, 1]
        mapping = Mapping.fitting(low, high, width, height)
        if ground.is_few:
            self._rule(box.top() + KEY_SCALE * mapping.pixels(np.zeros(2))[1], [box.top() + 8])
        else:
            self._rule_plane()
        painter.save()
        painter.setClipRect(box)
        painter.translate(box.topLeft())
        painter.scale(KEY_SCALE, KEY_SCALE)
        plot.paint(painter, mapping)
        painter.restore()


def draw_ruled_box(paper: Paper, box: QRectF) -> None:
    """With no numbers, since a scale would hint at the answer."""
    paper.painter.setPen(pen(FAINT))
    levels = np.arange(box.bottom(), box.top(), -18).tolist()
    paper.painter.drawLines([QLineF(box.left(), y, box.right(), y) for y in levels])
    paper.painter.setPen(pen(RULE))
    paper.painter.setBrush(Qt.BrushStyle.NoBrush)
    paper.painter.drawRect(box)


def draw_card(paper: Paper, box: QRectF, frame: Frame, content: Content) -> None:
    view = KINDS[type(content)](None)
    view.resize(box.size().toSize())
    view.show_content(frame, content)
    paper.painter.save()
    paper.painter.translate(box.topLeft())
    view.paint(paper.painter)
    paper.painter.restore()
