"""Draw an image with the mouse, and see which cluster takes it."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QTransform
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.centroids import CentroidMethod
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.dialogs.base import Dialog
from centroidlab.gui.panels.inspector import Inspector
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import Canvas, button, column, label, row

SIDE = 280
INK_BOX = 20 / 28
"""MNIST's digits were fitted into this share of the image, and centred by their mass."""


class Pad(Canvas):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("pad")
        self.setAccessibleName(_("Draw here"))
        self.setFixedSize(SIDE, SIDE)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.strokes: list[QLineF] = []
        self._last = QPointF()

    def clear(self) -> None:
        self.strokes = []
        self.update()
        self.changed.emit()

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last = event.position() + QPointF(0.1, 0)
        self.mouseMoveEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.strokes.append(QLineF(self._last, event.position()))
        self._last = event.position()
        self.update()
        self.changed.emit()

    def draw(self, painter: QPainter) -> None:
        painter.setPen(theme().pen(theme().edge))
        painter.setBrush(QColor(theme().surface))
        painter.drawRoundedRect(QRectF(0.5, 0.5, SIDE - 1, SIDE - 1), 6, 6)
        painter.setPen(QPen(QColor(theme().ink), 22, c=Qt.PenCapStyle.RoundCap))
        painter.drawLines(self.strokes)

    def pixels(self, shape: tuple[int, int]) -> Floats:
        """(d,) from 0 to 1, sized and centred as the digits of MNIST are."""
        height, width = shape
        ends = np.array([line.toTuple() for line in self.strokes]).reshape(-1, 2)
        thickness = 0.095 * min(shape)
        scale = (INK_BOX * min(shape) - thickness) / max(np.ptp(ends, axis=0).max(), SIDE / 5)
        lengths = np.array([line.length() for line in self.strokes]).repeat(2) + 1e-9
        x, y = np.average(ends, axis=0, weights=lengths)
        place = (
            QTransform()
            .translate(width / 2 + 0.5, height / 2 + 0.5)
            .scale(scale, scale)
            .translate(-x, -y)
        )
        image = QImage(width, height, QImage.Format.Format_RGB32)
        image.fill(Qt.GlobalColor.black)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(Qt.GlobalColor.white, thickness, c=Qt.PenCapStyle.RoundCap))
            painter.drawLines([place.map(line) for line in self.strokes])
        return np.frombuffer(image.constBits(), dtype=np.uint8)[::4] / 255


class DigitDialog(Dialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, "digit_dialog", _("Draw a digit"))
        self._controller = controller
        self.pad, self._inspector = Pad(), Inspector()
        self._verdict = label(role="heading", name="verdict", wrap=True)
        self._inspector.setFixedWidth(330)
        body = row(column(self.pad, None), column(self._verdict, self._inspector, None), spacing=18)
        self.resize(660, 400)
        self.fill(body, button(_("Clear"), "clear_pad", self.pad.clear))
        self.pad.changed.connect(self._judge)
        controller.shown.connect(self._judge)
        self._judge()

    def _judge(self, scene: Scene | None = None) -> None:
        frame = self._controller.scene.main
        data, threshold = frame.data, frame.settings.threshold
        self._inspector.setVisible(bool(self.pad.strokes and data.image_shape))
        if not data.image_shape or not self.pad.strokes:
            self._verdict.setText(
                _("Draw on the left.") if data.image_shape else _("This needs a set of images.")
            )
            return
        if not isinstance(frame.method, CentroidMethod):
            self._inspector.hide()
            self._verdict.setText(_("This method has no rule for a new image."))
            return
        pixels = self.pad.pixels(data.image_shape)
        pixels *= data.ink if threshold is None else 255 if threshold >= 1 else 1
        if threshold is not None:
            pixels = (pixels > threshold).astype(np.float64)
        explanation = frame.method.explain_point(frame.state.snapshot, data.scaled(pixels))
        winner = next(line.cluster for line in explanation.sums if line.wins)
        self._verdict.setText(_("Cluster {number} takes it").format(number=frame.numbers[winner]))
        self._inspector.show_explanation(frame, explanation)
