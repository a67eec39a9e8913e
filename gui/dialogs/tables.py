"""Tables that follow the step shown: the worksheet, and the whole cluster × class table."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.dialogs.base import Dialog
from centroidlab.gui.panels.table import summary_columns
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.gui.style.text_table import TextTable
from centroidlab.gui.style.widgets import button, column, label
from centroidlab.resources.report import sentences
from centroidlab.resources.report.csv_export import inert
from centroidlab.resources.report.worksheet import Worksheet

MOST_COPIED = 100_000
"""Rows. A clipboard is no place for more; a CSV export has them all."""


def for_clipboard(lines: Iterable[Sequence[str]]) -> str:
    """Tab-separated, as spreadsheets paste. No name can be taken for a formula."""

    def cell(text: str) -> str:
        return text if text.lstrip("-")[:1].isdecimal() and _is_number(text) else inert(text)

    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(
        map(cell, line) for line in lines
    )
    return text.getvalue()


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


class WorksheetDialog(Dialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, "worksheet", _("Worksheet"))
        self._controller, self._worker = controller, Worker(self)
        self._worksheet: Worksheet | None = None
        self._title, self._note = label(role="heading"), label(role="small", wrap=True)
        self.rows = TextTable("worksheet_rows", _("Rows"))
        self.means = TextTable("worksheet_means", _("New means"))
        body = column(
            self._title, self._note, self.rows, label(_("New means"), "title"), self.means
        )
        body.setStretchFactor(self.rows, 5)
        body.setStretchFactor(self.means, 2)
        self.resize(900, 620)
        steps = (
            button(_("Back"), "worksheet_back", controller.back),
            button(_("Iterate"), "worksheet_iterate", controller.iterate),
        )
        self.fill(body, *steps, button(_("Copy"), "copy_worksheet", self._copy, "main"))
        controller.shown.connect(self._follow)
        self.finished.connect(self._worker.close)
        self._follow(controller.scene)

    def _follow(self, scene: Scene) -> None:
        if scene.experiment.open_question is not None:  # It would give the answer away.
            self.close()
            return

        def worked_out() -> Worksheet:
            worksheet = Worksheet(scene.main.state)
            _ = worksheet.means
            return worksheet

        self._worker.submit(Job(worked_out, partial(self._show, scene.main), self._controller.tell))

    def _show(self, frame: Frame, worksheet: Worksheet) -> None:
        self._worksheet = worksheet
        self._title.setText(worksheet.title)
        scaled = _("Values are in the scaled units.") * (frame.settings.scale != "none")
        self._note.setText(
            f"{_('The worksheet follows the step shown in the main window.')} {scaled}"
        )
        self.rows.show_lines(worksheet.header, len(worksheet), worksheet.line)
        header, *means = worksheet.means
        self.means.show_lines(header, len(means), means.__getitem__)

    def _copy(self) -> None:
        if (worksheet := self._worksheet) is None:
            return
        if len(worksheet) > MOST_COPIED:
            text = _("Up to {most:,} rows can be copied. Export a CSV file for more.")
            self._note.setText(text.format(most=MOST_COPIED))
            return
        self._note.setText(_("Copying…"))

        def lines() -> Iterator[list[str]]:
            for line in worksheet.lines():
                checkpoint()
                yield line
            yield from ([], *worksheet.means)

        self._worker.submit(
            Job(lambda: for_clipboard(lines()), self._copied, self._controller.tell)
        )

    def _copied(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self._note.setText(_("Copied. Paste it into a spreadsheet or a document."))


class TableDialog(Dialog):
    def __init__(self, parent: QWidget, controller: Controller) -> None:
        super().__init__(parent, "table_dialog", _("Clusters and true classes"))
        self._title = label(role="heading")
        self.table = TextTable("whole_table_lines", self.windowTitle())
        self.resize(900, 480)
        self.fill(
            column(self._title, self.table), button(_("Copy"), "copy_table", self._copy, "main")
        )
        controller.shown.connect(self._follow)
        self._follow(controller.scene)

    def _follow(self, scene: Scene) -> None:
        frame, lines = scene.main, []
        self._title.setText(sentences.heading(frame.method, frame.state))
        if frame.scores is not None:
            counts = [*frame.scores.table.tolist(), frame.scores.table.sum(axis=0).tolist()]
            summaries = list(zip(*summary_columns(frame), strict=True))[1:]
            for name, cells, summary in zip(
                [*frame.numbers, _("Total")], counts, summaries, strict=True
            ):
                lines.append([str(name), *map(str, cells), *summary])
        classes = frame.data.classes if lines else ()
        header = [_("Cluster"), *classes, _("Members"), _("Right"), _("Accuracy")]
        self.table.show_lines(header, len(lines), lines.__getitem__)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(for_clipboard(self.table.all_lines()))
