"""Shows an explanation: the working for one row, centroid or cell."""

from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms.core.forms import Explanation
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.palette import UNASSIGNED
from centroidlab.gui.style.theme import rgb, theme
from centroidlab.gui.style.widgets import Flowing, column, label, say
from centroidlab.gui.views.pixels import ink_image, signed_image

Align = Qt.AlignmentFlag
WRAPPED = Align.AlignLeft | Qt.TextFlag.TextWordWrap
INDENT, RESULT, CAPTION = 16, 54, 18


@lru_cache(200)
def _text_box(working: str, result: str, width: float) -> QRectF:
    """Where a line's working stands. Qt asks for a card's height many times at each step."""
    metrics = QFontMetricsF(theme().fixed_font(12.5, bold=True))
    width -= INDENT + max(metrics.horizontalAdvance(result) + 8, RESULT)
    if metrics.horizontalAdvance(working) < width:  # Far quicker than wrapping it.
        return QRectF(INDENT, 0, width, metrics.height())
    needed = metrics.boundingRect(QRectF(0, 0, width, 400), WRAPPED, working)
    return QRectF(INDENT, 0, width, needed.height())


class Working(Flowing):
    """The pictures in a row, then one line for each sum."""

    def __init__(self) -> None:
        super().__init__()
        self._shown: tuple[Frame, Explanation] | None = None

    def show_working(self, frame: Frame, explanation: Explanation) -> None:
        self._shown = frame, explanation
        self.setAccessibleDescription(
            "; ".join(f"{s.working}: {s.result}" for s in explanation.sums)
        )
        self.updateGeometry()
        self.update()

    def needed_height(self, width: float) -> float:
        return self._laid_out(width)[1]

    def _laid_out(self, width: float) -> tuple[list[QRectF], float]:
        """The box of each sum's working, and the height of all."""
        if self._shown is None:
            return [], 0
        explanation, boxes = self._shown[1], []
        top = (min(width / 4, 90) + CAPTION) * bool(explanation.pictures)
        for line in explanation.sums:
            boxes.append(_text_box(line.working, line.result, width).translated(0, top))
            top = boxes[-1].bottom() + (5 if line.bar is None else 13)
        return boxes, top

    def paint(self, painter: QPainter) -> None:
        if self._shown is None:
            return
        look, (frame, explanation) = theme(), self._shown
        boxes, _height = self._laid_out(self.room.width())
        self._draw_pictures(painter, frame, explanation)
        for line, box in zip(explanation.sums, boxes, strict=True):
            top = box.top()
            colour = rgb(UNASSIGNED if line.cluster < 0 else frame.colours[line.cluster])
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(5, top + 8), 4.5, 4.5)
            if line.bar is not None:
                length = max(min(line.bar, 1) * (self.room.width() - INDENT), 4)
                painter.drawRoundedRect(QRectF(INDENT, box.bottom() + 2, length, 4), 2, 2)
            painter.setPen(QColor(look.ink))
            painter.setFont(look.fixed_font(12.5, line.wins))
            painter.drawText(box, WRAPPED, line.working)
            painter.drawText(QRectF(0, top, self.room.width(), 20), Align.AlignRight, line.result)

    def _draw_pictures(self, painter: QPainter, frame: Frame, explanation: Explanation) -> None:
        look, data, pitch = theme(), frame.data, min(self.room.width() / 4, 90)
        painter.setFont(look.fixed_font(10.5))
        for place, (caption, pixels, is_evidence) in enumerate(explanation.pictures):
            assert data.image_shape is not None
            box = QRectF(place * pitch + 1, 1, pitch - 6, pitch - 6)
            if is_evidence:
                painter.drawImage(box, signed_image(pixels, data.image_shape))
            else:
                painter.drawImage(box, ink_image(pixels, data.image_shape, data.ink))
            painter.setPen(QColor(look.edge))
            painter.drawRect(box)
            painter.setPen(QColor(look.muted))
            under = QRectF(box.left() - 10, box.bottom(), box.width() + 20, CAPTION)
            painter.drawText(under, Align.AlignCenter, caption)


class Inspector(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("inspector")
        self._method, self._footnote = (label(role="small", wrap=True) for _ in range(2))
        self.working = Working()
        self._box = column(self._method, self.working, self._footnote, None, spacing=5)
        self.setLayout(self._box)
        self._subject: tuple[object, ...] = ()

    def show_explanation(self, frame: Frame, explanation: Explanation) -> None:
        self._method.setText(explanation.how)
        self.working.show_working(frame, explanation)
        say(self._footnote, explanation.footnote)
        if theme().scale != 1:  # Presenter mode holds its cards still by itself.
            return
        # While one thing is followed the card never shrinks, so those below it hold still.
        same = (explanation.title, frame.method) == self._subject
        self._subject = explanation.title, frame.method
        self.setMinimumHeight(
            max(self._box.heightForWidth(max(self.width(), 300)), self.minimumHeight() * same)
        )
