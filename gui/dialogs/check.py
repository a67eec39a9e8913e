"""The report on a student's file, as `centroidlab check` prints it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLabel, QProgressBar, QWidget

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.dialogs.base import Dialog
from centroidlab.gui.style.widgets import button, column, label, panel, row, scrolling
from centroidlab.resources.checking.judge import Result
from centroidlab.resources.checking.report import Report, check_file, heading
from centroidlab.resources.report.printable import marked
from centroidlab.resources.report.sentences import error_text


class CheckDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        path: Path,
        compare: Callable[[Path], None],
        crashed: Callable[[Exception], None],
    ) -> None:
        super().__init__(parent, "check", marked(path.name))
        self._path, self._crashed, self._worker = path, crashed, Worker(self)
        self._summary = label(role="heading", name="check_summary", wrap=True)
        self._bar = QProgressBar()
        self._bar.setAccessibleName(_("Progress"))
        self._bar.setRange(0, 0)
        self._bar.setFixedWidth(120)
        self._cancel = button(_("Cancel"), "cancel_check", self._stop)
        self._results = scrolling(QWidget())
        head = row(self._summary, self._bar, self._cancel)
        head.setStretch(0, 1)
        body = column(head, self._results)
        body.setStretch(1, 1)

        def to_compare() -> None:
            compare(path)
            self.close()

        self.resize(720, 560)
        self.fill(
            body,
            button(_("Show it in Compare"), "check_to_compare", to_compare),
            button(_("Check again"), "check_again", self._begin, "main"),
        )
        self.finished.connect(self._worker.close)
        self._begin()

    def _begin(self) -> None:
        self._worker.cancel()
        self._say(_("Checking…"), is_busy=True)
        self._list(())
        self._worker.submit(Job(partial(check_file, self._path), self._show, self._fail))

    def _stop(self) -> None:
        self._worker.cancel()
        self._say(_("The check was cancelled."))

    def _show(self, report: Report) -> None:
        self._say(report.summary)
        self._list(report.results)

    def _list(self, results: Sequence[Result]) -> None:
        self._results.setWidget(cards := panel(column(*map(_card, results), None)))
        cards.setAutoFillBackground(False)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self._say(error_text(error))
        else:
            self._stop()
            self._crashed(error)

    def _say(self, text: str, is_busy: bool = False) -> None:
        self._summary.setText(text)
        self._bar.setVisible(is_busy)
        self._cancel.setVisible(is_busy)


def _card(result: Result) -> QWidget:
    name = result.function
    parts: list[QLabel] = [
        label(heading(result), "done" if result.passed else "wrong", f"result_{name}"),
        label(result.advice, name=f"advice_{name}", wrap=True),
    ]
    if result.example:
        parts.append(label(result.example, "muted", f"example_{name}", wrap=True))
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        parts[-1].setStyleSheet(f'font-family: "{family}"')
    for part in parts:
        part.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return panel(column(*parts, spacing=6, margin=(12, 10)), "card")
