"""A small table. A cell may be clicked, or typed in."""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import accumulate

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPen, QTransform
from PySide6.QtWidgets import QLineEdit

from centroidlab.algorithms.core.cards import Cell, Grid
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.views.cards.base import CardView, maths
from centroidlab.gui.views.markers import paint_badge
from centroidlab.resources.report.printable import marked

LINE, NOTE, BAR, BADGE, PADDING = 20, 14, 34, 10, 10
CENTRED = Qt.AlignmentFlag.AlignCenter


def _font(look: str) -> QFont:
    return theme().fixed_font(11 if look == "note" else 14, look in ("strong", "marked"))


@lru_cache(4096)
def _width(text: str, look: str) -> float:
    if look == "maths":
        return maths(text).viewBoxF().width()
    metrics = QFontMetricsF(_font(look))
    return max(metrics.horizontalAdvance(line) for line in marked(text).split("\n"))


def _size(cell: Cell) -> QSizeF:
    if cell.shares:
        return QSizeF(PADDING, BAR)
    if cell.look == "badge":
        return QSizeF(2 * BADGE + PADDING, 2 * BADGE + 5)
    width = max(_width(cell.text, cell.look), _width(cell.note, "note"))
    return QSizeF(width + PADDING, LINE + NOTE * cell.text.count("\n") + NOTE * bool(cell.note))


class GridView(CardView[Grid]):
    def __init__(self, gestures: Gestures | None) -> None:
        super().__init__(gestures)
        self._field = QLineEdit(self)
        self._field.setObjectName("cell")
        self._field.setAlignment(CENTRED)
        self._field.hide()
        self._field.installEventFilter(self)
        self._typed_in = Cell()

    def show_content(self, frame: Frame, content: Grid) -> None:
        sizes = [[_size(cell) for cell in row] for row in content.rows]
        self._widths = [max(size.width() for size in part) for part in zip(*sizes, strict=True)]
        self._heights = [max(size.height() for size in row) for row in sizes]
        if self._field.isVisible() and frame.state.snapshot is not self.frame.state.snapshot:
            self._field.hide()
        is_editable = self.gestures and any(cell.typed for row in content.rows for cell in row)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if is_editable else Qt.FocusPolicy.NoFocus)
        super().show_content(frame, content)

    def _shrink(self) -> float:
        """Above 1 where the card has room to spare."""
        room = self.room
        fits = room.width() / sum(self._widths), (room.height() + 1) / (sum(self._heights) + 2)
        return max(min(*fits, 1.3 if min(fits) > 1.05 else 1), 0.01)

    def needed_height(self, width: float) -> float:
        return (sum(self._heights) + 2) * min(1, width / sum(self._widths))

    def _cells(self) -> Iterator[tuple[Cell, QRectF]]:
        """Before any shrinking. All columns but the first share the width that is left over."""
        spare = self.room.width() / self._shrink() - sum(self._widths)
        spare /= max(len(self._widths) - 1, 1)
        widths = [width + spare * (place > 0) for place, width in enumerate(self._widths)]
        # Rows move apart to fill a taller card, until they would no longer read as one table.
        spare = self.room.height() / self._shrink() - sum(self._heights) - 2
        gap = min(max(spare, 0) / len(self._heights), LINE)
        first = 1 + max(spare - gap * (len(self._heights) - 1), 0) / 2
        tops = accumulate((height + gap for height in self._heights), initial=first)
        for row, top, height in zip(self.content.rows, tops, self._heights, strict=False):
            for cell, left, width in zip(row, accumulate(widths, initial=0), widths, strict=False):
                yield cell, QRectF(left, top, width, height)

    def boxes(self) -> list[tuple[Cell, QRectF]]:
        """Each cell, and where it is on the screen."""
        scale = self._shrink() * self.scale
        enlarged = QTransform.fromScale(scale, scale)
        return [(cell, enlarged.mapRect(box)) for cell, box in self._cells()]

    def paint(self, painter: QPainter) -> None:
        shrink = self._shrink()
        painter.scale(shrink, shrink)
        lit = {j for j, number in enumerate(self.frame.state.ids) if number in self.lit}
        for cell, box in self._cells():
            if cell.about and lit and (lit <= {*cell.about} or {*cell.about} <= lit):
                painter.fillRect(box, self.colour("glow"))
            if cell.shares:
                self._paint_bar(painter, cell, box)
            elif cell.text:
                self._paint_cell(painter, cell, box)

    def _paint_bar(self, painter: QPainter, cell: Cell, box: QRectF) -> None:
        width, top = min(0.7 * box.width(), 36), box.top() + 2
        for cluster, share in enumerate(cell.shares):
            part = QRectF(box.center().x() - width / 2, top, width, share * (box.height() - 4))
            painter.fillRect(part, self.colour(cluster))
            top = part.bottom()

    def _paint_cell(self, painter: QPainter, cell: Cell, box: QRectF) -> None:
        plain = "muted" if cell.look in ("faint", "note") else "ink"
        colour = self.colour(plain if cell.cluster is None else cell.cluster)
        if cell.look == "badge":
            paint_badge(painter, box.center(), BADGE, colour, cell.text)
            return
        if cell.look == "maths":
            picture = maths(cell.text, colour.name())
            place = picture.viewBoxF()  # Its baseline is at 0.
            picture.render(
                painter, place.translated(box.center() + QPointF(-place.center().x(), 4))
            )
            return
        if cell.look == "marked":
            painter.setPen(QPen(self.colour("link"), 1.2))
            painter.setBrush(self.colour("glow"))
            spare = max((box.width() - _width(cell.text, cell.look)) / 2 - 16, 1)
            painter.drawRoundedRect(box.adjusted(spare, 0, -spare, 0), 4, 4)
        painter.setPen(colour)
        painter.setFont(_font(cell.look))
        has_note = bool(cell.note.strip())  # A blank note only keeps the room for one.
        painter.drawText(box.adjusted(0, 0, 0, -NOTE * has_note), CENTRED, marked(cell.text))
        if has_note:
            painter.setPen(self.colour("muted"))
            painter.setFont(_font("note"))
            under = box.adjusted(0, box.height() - NOTE - 3, 0, -2)
            painter.drawText(under, CENTRED, marked(cell.note))

    def _under(self, event: QMouseEvent) -> tuple[Cell, QRectF]:
        boxes = self.boxes() if self.gestures else []
        return next((p for p in boxes if p[1].contains(event.position())), (Cell(), QRectF()))

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        cell, shape = self._under(event)[0], Qt.CursorShape
        self.point_at(cell.about)
        other = shape.ArrowCursor if cell.click is None else shape.PointingHandCursor
        self.setCursor(shape.IBeamCursor if cell.typed else other)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        cell, box = self._under(event)
        self._field.hide()
        if cell.typed:
            self._open(cell, box)
        elif (request := cell.click) is not None:
            self.ask(lambda: request)

    def _open(self, cell: Cell, box: QRectF) -> None:
        self._typed_in = cell
        place = box.toRect().adjusted(-6, 0, 6, 0).intersected(self.rect())
        self._field.setGeometry(place)
        self._field.setText(cell.text)
        self._field.selectAll()
        self._field.show()
        self._field.setFocus()

    def focusNextPrevChild(self, forward: bool) -> bool:
        """While a cell is open and untouched, Tab opens the next."""
        editable = [pair for pair in self.boxes() if pair[0].typed] * self._field.isVisible()
        for place, (cell, _box) in enumerate(editable):
            after = place + (1 if forward else -1)
            if cell is self._typed_in and 0 <= after < len(editable):
                self._open(*editable[after])
                return True
        return super().focusNextPrevChild(forward)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F2:
            self._open(*next(pair for pair in self.boxes() if pair[0].typed))
        else:
            super().keyPressEvent(event)

    @guarded
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter or Tab takes what was typed. Esc, or a click elsewhere, gives it up."""
        if event.type() == QEvent.Type.FocusOut:
            self._field.hide()
        ends = Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape
        tabs = [Qt.Key.Key_Tab, Qt.Key.Key_Backtab] * self._field.isModified()
        if not isinstance(event, QKeyEvent) or event.key() not in (*ends, *tabs):
            return False
        event.accept()  # Take the key here, so that it does not set off the window's shortcut.
        if event.type() == QEvent.Type.KeyPress:
            typed = self._typed_in.typed
            self._field.clearFocus()
            if typed and event.key() != Qt.Key.Key_Escape and self._field.isModified():
                self.ask(partial(typed, self._field.text()))
        return True
