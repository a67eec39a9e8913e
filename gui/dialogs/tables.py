"""The whole cluster × class table, and any table as text for the clipboard."""

import csv
import io
from collections.abc import Iterable, Sequence

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.dialogs.base import Dialog
from centroidlab.gui.panels.table import summary_columns
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.text_table import TextTable
from centroidlab.gui.style.widgets import button, column, label
from centroidlab.resources.report import sentences
from centroidlab.resources.report.csv_export import inert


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
        frame, scores = scene.main, scene.main.scores
        self._title.setText(sentences.heading(frame.method, frame.state))
        names, summaries = [*frame.numbers, _("Total")], summary_columns(frame)

        def line(place: int) -> list[str]:
            assert scores is not None
            counts = scores.table[place] if place < len(frame.numbers) else scores.class_sizes
            summary = (each[place + 1] for each in summaries)
            return [str(names[place]), *map(str, counts.tolist()), *summary]

        classes = () if scores is None else frame.data.classes
        header = [_("Cluster"), *classes, _("Members"), _("Right"), _("Accuracy")]
        self.table.show_lines(header, 0 if scores is None else len(names), line)

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(for_clipboard(self.table.all_lines()))
