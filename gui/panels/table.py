"""The cluster × class table, with each cluster's members, right members and accuracy."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QHelpEvent, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QToolTip

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import rgb, theme
from centroidlab.gui.style.widgets import Flowing, elided, tip
from centroidlab.resources.experiment.experiment import Focus

Align = Qt.AlignmentFlag
HEAD, FOOT, SIDE = 20, 22, 29
ARROWS = {
    Qt.Key.Key_Left: (0, -1),
    Qt.Key.Key_Right: (0, 1),
    Qt.Key.Key_Up: (-1, 0),
    Qt.Key.Key_Down: (1, 0),
}


def summary_columns(frame: Frame) -> list[list[str]]:
    """Members, right members and accuracy: a heading, each cluster's, and the total.

    A row with no class is a member, but the accuracy leaves it out.
    """
    scores, blank = frame.scores, [numbers.DASH] * (len(frame.numbers) + 1)
    members = right = shares = blank
    if scores is not None and (sizes := frame.state.sizes) is not None:
        pairs = [
            *zip(scores.members, scores.right, strict=True),
            (scores.total, scores.right.sum()),
        ]
        members = [f"{size:,}" for size in (*sizes, frame.data.total)]
        right = [f"{good:,}" for _scored, good in pairs]
        shares = [numbers.percent(good / scored if scored else None, 0) for scored, good in pairs]
    return [[_("size"), *members], [_("right"), *right], ["%", *shares]]


class ClassTable(Flowing):
    focused = Signal(object)

    def __init__(self) -> None:
        super().__init__(opaque=True)
        self.setObjectName("table")
        self.setAccessibleName(_("Clusters and true classes"))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._frame: Frame | None = None
        self._summary: list[list[str]] = []
        self._least_line, self._most = 26.0, 1

    def show_frame(self, frame: Frame) -> None:
        last, self._frame = self._frame, frame
        if (
            last
            and (last.scores, last.view.focus) == (frame.scores, frame.view.focus)
            and last.numbers == frame.numbers
            and frame.continues(last)
        ):
            return
        k = len(frame.numbers)
        self._summary = summary_columns(frame)
        self._most = int(frame.scores.table.max(initial=1)) if frame.scores else 1
        self._least_line = 28 if k <= 4 else 20 if k <= 12 else 17
        self.updateGeometry()
        self.setAccessibleDescription(" ".join(f"{c[0]} {c[-1]}" for c in self._summary))
        self.update()

    def needed_height(self, width: float) -> float:
        return HEAD + len(self._frame.numbers if self._frame else ()) * self._least_line + FOOT

    @property
    def _line(self) -> float:
        """Rows grow to fill a taller card. Even with no room yet, the height is above 0."""
        k = len(self._frame.numbers if self._frame else ())
        return min(max(self.room.height() - HEAD - FOOT, 1) / max(k, 1), 2 * self._least_line)

    def _font_size(self) -> int:
        assert self._frame is not None
        return 12 if len(self._frame.data.classes) <= 5 else 10

    def _summary_widths(self) -> list[float]:
        metrics = QFontMetricsF(theme().fixed_font(self._font_size(), bold=True))
        texts = [(column[0], column[-1], "100%" * (column[0] == "%")) for column in self._summary]
        return [max(map(metrics.horizontalAdvance, each)) + 6 for each in texts]

    def _shows_shares(self) -> bool:
        """Where the counts have too many digits for their cells, percentages stand in."""
        digits = len(str(self._most))
        return digits > 2 and 0.66 * digits * self._font_size() > self._first_cell().width()

    def cell(self, cluster: int, true_class: int) -> QRectF:
        assert self._frame is not None
        return self._first_cell().translated(
            true_class * self._first_cell().width(), cluster * self._line
        )

    def _first_cell(self) -> QRectF:
        assert self._frame is not None
        width = self.room.width() - SIDE - sum(self._summary_widths())
        return QRectF(SIDE, HEAD, max(width, 1) / max(len(self._frame.data.classes), 1), self._line)

    def paint(self, painter: QPainter) -> None:
        if (frame := self._frame) is None or not frame.shows_classes:
            return
        look, first, k = theme(), self._first_cell(), len(frame.numbers)
        exposed = painter.clipBoundingRect()
        painter.setFont(look.fixed_font(min(self._font_size(), 11)))
        painter.setPen(QColor(look.muted))
        for place, name in enumerate(frame.data.classes if first.width() >= 9 else ()):
            box = QRectF(SIDE + place * first.width(), 0, first.width(), HEAD)
            painter.drawText(box, Align.AlignCenter, elided(painter, name, int(box.width())))
        self._draw_summary(painter, 0, QRectF(0, 0, 0, HEAD), look.muted)
        for cluster in range(k):
            line = first.translated(0, cluster * self._line)
            if line.bottom() >= exposed.top() and line.top() <= exposed.bottom():
                self._draw_cluster(painter, frame, cluster, line)
        foot = QRectF(0, HEAD + k * self._line + 2, self.room.width(), FOOT - 2)
        painter.setFont(look.fixed_font(self._font_size(), bold=True))
        self._draw_summary(painter, k + 1, foot, look.ink)
        painter.drawText(foot, Align.AlignVCenter, _("Total"))
        if self._shows_shares():
            painter.setFont(look.fixed_font(10))
            painter.setPen(QColor(look.notice))
            under = QRectF(SIDE, foot.top(), first.width() * len(frame.data.classes), foot.height())
            painter.drawText(under, Align.AlignCenter, _("cells: % of the cluster"))

    def _draw_summary(self, painter: QPainter, place: int, line: QRectF, colour: str) -> None:
        painter.setPen(QColor(colour))
        right = float(self.room.width())
        for column, width in zip(self._summary[::-1], self._summary_widths()[::-1], strict=True):
            box = QRectF(right - 100, line.top(), 100, line.height())
            painter.drawText(box, Align.AlignRight | Align.AlignVCenter, column[place])
            right -= width

    def _draw_cluster(self, painter: QPainter, frame: Frame, cluster: int, first: QRectF) -> None:
        look, scores, size = theme(), frame.scores, self._font_size()
        colour, focus = rgb(frame.colours[cluster]), frame.view.focus
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawEllipse(QPointF(5, first.center().y()), 4.5, 4.5)
        painter.setFont(look.fixed_font(size))
        self._draw_summary(painter, cluster + 1, first, look.ink)
        side = QRectF(13, first.top(), 30, first.height())
        painter.drawText(side, Align.AlignVCenter, str(frame.numbers[cluster]))
        gap, in_shares = min(first.width() / 12, 1), self._shows_shares()
        counts = [0] * len(frame.data.classes) if scores is None else scores.table[cluster].tolist()
        cells = list(enumerate(counts))
        if first.width() < 3:  # Empty cells this narrow run together, so they are one strip.
            strip = first.adjusted(0, 1, (len(counts) - 1) * first.width(), -1)
            painter.fillRect(strip.toRect(), QColor(look.window))
            cells = [cell for cell in cells if cell[1]]
        for place, count in cells:
            box = first.translated(place * first.width(), 0).adjusted(gap, 1, -gap, -1)
            box.setWidth(max(box.width(), 1))
            strength = 0.12 + 0.48 * (count / self._most) ** 0.7
            painter.fillRect(box.toRect(), look.tint(colour, strength) if count else look.window)
            is_matched = scores is not None and bool(scores.matching[cluster] == place)
            if is_matched:
                painter.fillRect(box.adjusted(0, box.height() - 2, 0, 0).toRect(), colour)
            if count and scores is not None and box.width() >= 12:
                share = round(100 * count / scores.members[cluster])
                text = str(share or "") if in_shares else str(count)
                fitting = min(size, (first.width() + 1) / (0.66 * max(len(text), 1)))
                painter.setFont(look.fixed_font(fitting, bold=is_matched))
                painter.drawText(box, Align.AlignCenter | Qt.TextFlag.TextDontClip, text)
        if focus and focus.cluster == frame.state.ids[cluster] and focus.true_class is not None:
            painter.setPen(look.pen(look.accent, 2 / look.scale))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(
                first.translated(focus.true_class * first.width(), 0).adjusted(1, 1, -1, -1)
            )

    def _cell_at(self, at: QPointF) -> tuple[int, int] | None:
        if self._frame is None or self._frame.scores is None:
            return None
        at = at / self.scale
        first, (k, classes) = self._first_cell(), self._frame.scores.table.shape
        cluster, true_class = (at.y() - HEAD) // self._line, (at.x() - SIDE) // first.width()
        return (
            (int(cluster), int(true_class))
            if 0 <= cluster < k and 0 <= true_class < classes
            else None
        )

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._frame is not None and (cell := self._cell_at(event.position())):
            focus = Focus(cluster=self._frame.state.ids[cell[0]], true_class=cell[1])
            self.focused.emit(None if focus == self._frame.view.focus else focus)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        frame, move = self._frame, ARROWS.get(Qt.Key(event.key()))
        if frame is None or move is None or not frame.numbers:
            super().keyPressEvent(event)
            return
        focus, ids, cell = frame.view.focus, frame.state.ids, (0, 0)
        if focus and focus.cluster in ids and focus.true_class is not None:
            cell = ids.index(focus.cluster) + move[0], focus.true_class + move[1]
        self.focused.emit(Focus(None, ids[cell[0] % len(ids)], cell[1] % len(frame.data.classes)))

    @guarded
    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(event.key() in ARROWS)
            return True
        if isinstance(event, QHelpEvent) and (frame := self._frame) and frame.scores:
            text = _("A bold count is in the class matched with the cluster: those rows are right.")
            if cell := self._cell_at(QPointF(event.pos())):
                text = _(
                    "Cluster {number} has {count:,} of class {name}. Click to see which."
                ).format(
                    count=frame.scores.table[cell],
                    name=frame.data.classes[cell[1]],
                    number=frame.numbers[cell[0]],
                )
            QToolTip.showText(event.globalPos(), tip(text))
            return True
        return super().event(event)
