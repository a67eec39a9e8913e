"""The worksheet: the method's own tables for the step shown."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QWidget

from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.forms import Table
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.dialogs.base import Dialog
from centroidlab.gui.dialogs.tables import for_clipboard
from centroidlab.gui.export.slide import lay_out_now
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.gui.style.text_table import TextTable
from centroidlab.gui.style.theme import dress, theme
from centroidlab.gui.style.widgets import button, column, label
from centroidlab.resources.report import sentences

MOST_COPIED = 100_000
"""Rows. A clipboard is no place for more; a CSV export has them all."""
FEW_LINES = 12
"""A table of up to so many lines shows whole."""
TITLE_BAR = QPoint(0, 12)


class WorksheetDialog(Dialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, "worksheet", _("Worksheet"))
        self._controller, self._worker = controller, Worker(self)
        self._window, self._zoom = parent, 1.0
        if theme().scale > 1:  # The clicker goes on working.
            names = "step", "back", "click_on", "click_back"
            self.addActions([action for action in parent.actions() if action.data() in names])
        self._tables: Sequence[Table] = ()
        self._parts: list[tuple[QLabel, TextTable]] = []
        self._title, self._note = label(role="heading"), label(role="small", wrap=True)
        self._body = column(self._title, self._note)
        self.resize(900, 620)
        steps = (
            button(_("Back"), "worksheet_back", controller.back),
            button(_("Iterate"), "worksheet_iterate", controller.iterate),
        )
        self.fill(self._body, *steps, button(_("Copy"), "copy_worksheet", self._copy, "main"))
        controller.shown.connect(self._follow)
        self.finished.connect(self._worker.close)
        self._follow(controller.scene)

    def _follow(self, scene: Scene) -> None:
        # While a lesson's question is open, the worksheet would give the answer away.
        if scene.experiment.open_question is not None:
            self.close()
            return
        work_out = partial(scene.main.method.worksheet, scene.main.state.snapshot)
        self._worker.submit(Job(work_out, partial(self._show, scene.main), self._controller.tell))

    def _show(self, frame: Frame, tables: Sequence[Table]) -> None:
        is_first, self._tables = not self._tables, tables
        self._title.setText(sentences.heading(frame.method, frame.state))
        scaled = _("Values are in the scaled units.") * (frame.settings.scale != "none")
        self._note.setText(
            f"{_('The worksheet follows the step shown in the main window.')} {scaled}"
        )
        for place in range(len(self._parts), len(tables)):
            self._parts.append((label(role="title"), TextTable(f"worksheet_{place}", "")))
            self._body.addWidget(self._parts[place][0])
            self._body.addWidget(self._parts[place][1])
        for place, (title, lines) in enumerate(self._parts):
            title.setVisible(0 < place < len(tables))
            lines.setVisible(place < len(tables))
        for (title, lines), table in zip(self._parts, tables, strict=False):
            title.setText(table.title)
            lines.setAccessibleName(table.title)
            lines.show_lines(table.header, table.length, table.line)
            self._body.setStretchFactor(lines, min(table.length, FEW_LINES) + 2)
        if theme().scale > 1:
            self._fit_screen(is_first)
        elif is_first:  # After that, the size is the user's.
            self._grow_to(self._needed().expandedTo(self.size()))

    def _needed(self) -> QSize:
        """For the tables not to scroll, unless they are long."""
        lay_out_now()
        tables = [lines for _title, lines in self._parts if not lines.isHidden()]
        sizes = [lines.whole_size(FEW_LINES) for lines in tables]
        around = self.minimumSizeHint().height()
        around -= sum(lines.minimumSizeHint().height() for lines in tables)
        for lines, size in zip(tables, sizes, strict=True):
            self._body.setStretchFactor(lines, size.height())
        width = max((size.width() for size in sizes), default=0)
        return QSize(width + 32, around + sum(size.height() for size in sizes))

    def _fit_screen(self, is_first: bool) -> None:
        """For an audience: the largest type at which the tables fit. It only ever shrinks."""
        while (needed := self._needed()) != needed.boundedTo(self._room()):
            if self._zoom * 0.92 < max(0.5, 0.75 / theme().scale):
                break
            self._zoom *= 0.92
            dress(self, self._zoom)
        self._grow_to(needed if is_first else needed.expandedTo(self.size()))
        for _title, lines in self._parts:
            lines.fit_cells()

    def _room(self) -> QSize:
        """A presenter's window is the whole screen."""
        is_presenting = theme().scale > 1
        screen = self._window.size() if is_presenting else self.screen().availableSize()
        return screen - QSize(16, 48)

    def _grow_to(self, size: QSize) -> None:
        if (size := size.boundedTo(self._room())) != self.size():
            self.resize(size)
            self.move(self.screen().availableGeometry().center() - self.rect().center() - TITLE_BAR)

    def _copy(self) -> None:
        if any(table.length > MOST_COPIED for table in self._tables):
            text = _("Up to {most:,} rows can be copied. Export a CSV file for more.")
            self._note.setText(text.format(most=MOST_COPIED))
        elif self._tables:
            self._note.setText(_("Copying…"))
            copy = partial(for_clipboard, _lines(self._tables))
            self._worker.submit(Job(copy, self._copied, self._controller.tell))

    def _copied(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._note.setText(_("Copied. Paste it into a spreadsheet or a document."))


def _lines(tables: Sequence[Table]) -> Iterator[Sequence[str]]:
    """With an empty line between two tables."""
    for place, table in enumerate(tables):
        yield from [[]] * bool(place)
        for line in table.lines():
            checkpoint()
            yield line
