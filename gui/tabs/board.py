"""The drawing board: make your own data with a brush, single points and an eraser."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QButtonGroup, QPushButton

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _, ngettext
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.scene.palette import class_colours
from centroidlab.gui.scene.points import as_paint
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import Canvas, button, column, label, row
from centroidlab.gui.tabs.page import Page
from centroidlab.gui.views.markers import Mapping, draw_marks, draw_shape, packed
from centroidlab.resources.experiment import board, drawing

RADIUS = 0.6
"""Of the brush and the eraser, in the board's units."""
COLOURS = packed(as_paint(class_colours(len(board.CLASSES))))
MOVES = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class Board(Canvas):
    """Holds a stroke until the mouse is released, and then reports the whole drawing."""

    drawn = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("board")
        self.setAccessibleName(_("Drawing board: arrows move, Enter draws"))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.tool, self.true_class = "brush", 0
        self.points: Floats = np.empty((0, 3))
        self._tip: Floats | None = None
        self._last_dab: Floats | None = None

    def show_drawing(self, points: tuple[tuple[float, float, int], ...]) -> None:
        if self._last_dab is None:
            self.points = np.array(points, dtype=np.float64).reshape(-1, 3)
            self.update()

    def mapping(self) -> Mapping:
        size = np.array([board.WIDTH, board.HEIGHT])
        pixels = np.array([self.width(), self.height()])
        half = pixels * (size / np.maximum(pixels - 4, 1)).max() / 2
        return Mapping.fitting(size / 2 - half, size / 2 + half, *pixels)

    def draw(self, painter: QPainter) -> None:
        look, mapping = theme(), self.mapping()
        corners = mapping.pixels(np.array([[0, board.HEIGHT], [board.WIDTH, 0]]))
        painter.setPen(look.pen(look.edge))
        painter.setBrush(QColor(look.window))
        painter.drawRoundedRect(QRectF(QPointF(*corners[0]), QPointF(*corners[1])), 6, 6)
        if not len(self.points):
            painter.setPen(QColor(look.muted))
            painter.setFont(look.font(16))
            text = _("Drag here to draw. Each colour is a true class.")
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)
        classes = self.points[:, 2].astype(int)
        at, paper = mapping.pixels(self.points[:, :2]), QColor(look.surface).rgba()
        draw_marks(painter, at, classes, 4.2, COLOURS[classes], paper)
        if self._tip is not None:
            radius = 5 if self.tool == "point" else RADIUS * mapping.x_scale
            painter.setPen(look.pen(look.faint, 1.2, dashed=self.tool == "eraser"))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(*mapping.pixels(self._tip)), radius, radius)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dab(np.array(self.mapping().place(event.position())))

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._tip = at = np.array(self.mapping().place(event.position()))
        while self._last_dab is not None and self.tool != "point":
            # Dabs are evenly spaced, so the density does not depend on the hand's speed.
            gap = float(np.hypot(*(at - self._last_dab)))
            if gap < RADIUS / 4:
                break
            self._dab(self._last_dab + (at - self._last_dab) * RADIUS / 4 / gap)
        self.update()

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._finish()

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        size = np.array([board.WIDTH, board.HEIGHT])
        tip = size / 2 if self._tip is None else self._tip
        if (move := MOVES.get(Qt.Key(event.key()))) is not None:
            self._tip = np.clip(tip + 0.25 * np.array(move), 0, size)
            self.update()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._dab(tip)
            self._finish()
        else:
            super().keyPressEvent(event)

    def _dab(self, at: Floats) -> None:
        is_first, self._last_dab = self._last_dab is None, at
        if self.tool == "eraser":
            self.points = self.points[np.hypot(*(self.points[:, :2] - at).T) > RADIUS]
        else:
            rng = np.random.default_rng(len(self.points))
            spray = rng.normal(scale=RADIUS / 2, size=(8 if is_first else 2, 2))
            new = (at + spray if self.tool == "brush" else at[None]).round(3)
            new = new[((new >= 0) & (new <= (board.WIDTH, board.HEIGHT))).all(axis=1)]
            new = np.column_stack([new, np.full(len(new), self.true_class)])
            self.points = np.vstack([self.points, new])[: board.MOST_POINTS]
        self.update()

    def _finish(self) -> None:
        self._last_dab = None
        self.drawn.emit(tuple((x, y, int(number)) for x, y, number in self.points.tolist()))


class BoardPage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.board = Board()
        self.board.drawn.connect(self._keep)
        tools = {"brush": _("Brush"), "point": _("Single points"), "eraser": _("Eraser")}
        parts = self._group(
            [button(text, name) for name, text in tools.items()], "tool", list(tools)
        )
        chips = [_chip(number) for number in range(len(board.CLASSES))]
        parts += self._group(chips, "true_class", list(range(len(chips))))
        self._count = label(role="small")
        clear = button(_("Clear"), "clear_drawing", partial(self._keep, ()))
        cluster = button(
            _("Cluster it"), "cluster_drawing", lambda: controller.commit(drawing.clustered), "main"
        )
        head = row(*parts[:3], 12, *parts[3:], None, self._count, clear, cluster, spacing=5)
        self.fill(head, column(self.board))

    def show_scene(self, scene: Scene) -> None:
        wanted = self.controller.experiment
        count = len(wanted.drawing)
        self.board.show_drawing(wanted.drawing)
        self._count.setText(
            ngettext("{count:,} point", "{count:,} points", count).format(count=count)
        )

    def _keep(self, points: tuple[tuple[float, float, int], ...]) -> None:
        self.controller.commit(lambda now: replace(now, drawing=points))

    def _group(
        self, buttons: list[QPushButton], option: str, values: list[object]
    ) -> list[QPushButton]:
        group = QButtonGroup(self)
        for place, each in enumerate(buttons):
            each.setCheckable(True)
            group.addButton(each, place)
        buttons[0].setChecked(True)
        group.idClicked.connect(lambda place: setattr(self.board, option, values[place]))
        return buttons


def _chip(number: int) -> QPushButton:
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_shape(painter, QPointF(32, 34), number, 23, int(COLOURS[number]), 0)
    chip = button("", f"class_{number}")
    chip.setAccessibleName(_("Class {name}").format(name=board.CLASSES[number]))
    chip.setIcon(QIcon(picture))
    chip.setFixedWidth(36)
    return chip
