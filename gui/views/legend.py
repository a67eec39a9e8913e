"""The key to a scatter plot's shapes and marks, on one line above it."""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.marks import ROLE_NAMES, Role
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.palette import class_colours
from centroidlab.gui.scene.points import MARKER_ROWS
from centroidlab.gui.style.theme import rgb, theme
from centroidlab.gui.style.widgets import Canvas
from centroidlab.gui.views.markers import CROSS, HOLLOW, RING, draw_shape
from centroidlab.resources.report.printable import marked

Entry = tuple[int | None, QColor, str]
"""A shape, or None for words alone."""

SMALL = -4
"""Stands for a dot at half the size."""
ROLE_SHAPES = {Role.CORE: 0, Role.BORDER: HOLLOW, Role.NOISE: CROSS, Role.WAITING: SMALL}


def entries_of(frame: Frame, by_class: bool) -> tuple[list[Entry], list[Entry]]:
    """The classes, and the marks that this step shows."""
    look, data, points = theme(), frame.data, frame.points
    has_shapes = len(data) <= MARKER_ROWS
    classes: list[Entry] = []
    if frame.shows_classes and (has_shapes or by_class):
        names = data.classes[:40]  # More would not fit.
        colours = class_colours(len(names))
        for number, (name, colour) in enumerate(zip(names, colours, strict=False)):
            classes.append(
                (number * has_shapes, rgb(colour) if by_class else QColor(look.muted), name)
            )
    marks: list[Entry] = []
    if points is not None and points.roles is not None and not by_class:
        marks += [(ROLE_SHAPES[role], QColor(look.ink), _(ROLE_NAMES[role])) for role in Role]
    if points is not None and not by_class and not data.dataset.photo:
        if len(points.changed):
            meaning = _("changed cluster") if frame.marked is None else _("the runs disagree")
            darker = _("darker: {meaning}").format(meaning=meaning)
            marks.append(
                (RING, QColor(look.ink), meaning) if has_shapes else (None, QColor(), darker)
            )
        if len(points.wrong):
            marks.append((CROSS if has_shapes else 0, QColor(look.wrong), _("misassigned")))
        if frame.view.unsure and frame.state.position:
            text = _("larger: less sure") if has_shapes else _("stronger: less sure")
            marks.append((None, QColor(), text))
    plane = frame.planes[0]
    if plane.ground.data is not data:
        marks.append((None, QColor(), _("in the embedding")))
    elif frame.picture == "matrix" and frame.settings.scale != "none":  # It has no axes to say so.
        marks.append((None, QColor(), _("columns are scaled")))
    if plane.ground.is_histogram and not by_class:
        has_components = plane.has_components and frame.view.ellipses
        notes = (
            (has_components and plane.before, _("dashed: before this step")),
            (has_components, _("thin line: the whole mixture")),
            (plane.ground.is_few and len(plane.trails), _("higher: earlier")),
        )
        marks += [(None, QColor(), text) for applies, text in notes if applies]
    return classes, marks


def _width(entry: Entry, gap: float) -> float:
    words = QFontMetricsF(theme().font(13)).horizontalAdvance(entry[2])
    return words + gap * (0.8 if entry[0] is None else 1.9)


class Legend(Canvas):
    def __init__(self) -> None:
        super().__init__(opaque=True)
        self._shown: tuple[str, list[Entry], list[Entry]] = ("", [], [])

    def show_entries(self, title: str, classes: list[Entry], marks: list[Entry]) -> None:
        self.setFixedHeight(round(22 * theme().scale))
        if (title, classes, marks) != self._shown:
            self._shown = title, classes, marks
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(100, 22)

    def needed_width(self) -> int:
        """For all of its entries."""
        _title, classes, marks = self._shown
        gap = 15 * theme().scale
        return round(3 * gap + sum(_width(entry, gap) for entry in (*classes, *marks)))

    def draw(self, painter: QPainter) -> None:
        look, (title, classes, marks) = theme(), self._shown
        metrics, gap = QFontMetricsF(look.font(13)), 15 * look.scale

        def width(entry: Entry) -> float:
            return _width(entry, gap)

        x = 44 * look.scale
        if x + metrics.horizontalAdvance(title) + sum(map(width, classes)) > self.width():
            x, gap = 0, gap * 0.78
        if (
            title
            and metrics.horizontalAdvance(title) + gap + sum(map(width, classes)) < self.width()
        ):
            painter.setFont(look.font(13, bold=True))
            self._write(painter, x, title, look.ink)
            x += metrics.horizontalAdvance(title) + 1.4 * gap
        painter.setFont(look.font(13))
        marks_begin = self.width() - sum(map(width, marks))
        if x + sum(map(width, classes)) > marks_begin:
            marks_begin = x + sum(map(width, classes))  # The classes come first; marks may not fit.
        for start, entries in ((x, classes), (marks_begin, marks)):
            x = start
            for entry in entries:
                number, colour, text = entry
                if x + width(entry) > self.width() + gap:
                    self._write(painter, x, "…" * (entries is classes), look.muted)
                    break
                if number is not None:
                    at, paper = QPointF(x + gap * 0.4, self.height() / 2), QColor(look.surface)
                    radius = {RING: 6.2, CROSS: 6.2, HOLLOW: 4, SMALL: 2.4}.get(number, 4.6)
                    number, radius = number * (number != SMALL), radius * look.scale
                    draw_shape(painter, at, number, radius, colour.rgba(), paper.rgba())
                colour = QColor(look.ink if entries is classes else look.muted)
                self._write(painter, x + gap * 1.1 * (number is not None), text, colour)
                x += width(entry)

    def _write(self, painter: QPainter, x: float, text: str, colour: QColor | str) -> None:
        painter.setPen(QColor(colour))
        box = QRectF(x, 0, self.width(), self.height())
        painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, marked(text))
