"""The user's own notes, saved with the experiment."""

from PySide6.QtCore import QMimeData, QSignalBlocker, QSize
from PySide6.QtGui import QTextOption
from PySide6.QtWidgets import QPlainTextEdit

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.style.guard import guarded
from centroidlab.resources.experiment.schema import LONGEST_TEXT

LONG_PARAGRAPH = 10_000
"""Characters. Qt wraps one long word in quadratic time, unless it may break lines anywhere."""


class Notes(QPlainTextEdit):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller, self._text = controller, ""
        self.setObjectName("notes")
        self.setAccessibleName(_("Notes"))
        self.setPlaceholderText(_("Saved with the experiment."))
        self.setTabChangesFocus(True)
        self.setFixedHeight(130)
        self.textChanged.connect(self._report)

    def sizeHint(self) -> QSize:
        return QSize(200, 130)

    def follow(self) -> None:
        """The wanted experiment's notes, since the scene's may be some keys behind."""
        if (wanted := self._controller.experiment.notes) != self._text:
            self._show(wanted)

    @guarded
    def insertFromMimeData(self, source: QMimeData) -> None:
        """A paste or a drop is checked before Qt lays it out."""
        text = source.text()
        if len(self._text) - len(self.textCursor().selectedText()) + len(text) > LONGEST_TEXT:
            self._refuse()
        else:
            self._wrap_to_suit(self._text + text)
            super().insertFromMimeData(source)

    def _report(self) -> None:
        if len(text := self.toPlainText()) > LONGEST_TEXT:
            place = self.textCursor().position() - (len(text) - len(self._text))
            self._show(self._text)
            cursor = self.textCursor()
            cursor.setPosition(max(place, 0))
            self.setTextCursor(cursor)
            self._refuse()
        elif text != self._text:
            self._text = text
            self._wrap_to_suit(text)
            self._controller.write_notes(text)

    def _show(self, text: str) -> None:
        self._text = text
        with QSignalBlocker(self):
            self.clear()
            self._wrap_to_suit(text)
            self.setPlainText(text)

    def _wrap_to_suit(self, text: str) -> None:
        modes, is_long = QTextOption.WrapMode, max(map(len, text.split("\n"))) > LONG_PARAGRAPH
        self.setWordWrapMode(modes.WrapAnywhere if is_long else modes.WrapAtWordBoundaryOrAnywhere)

    def _refuse(self) -> None:
        text = _("Notes can have up to {most:,} characters.")
        self._controller.refuse(text.format(most=LONGEST_TEXT))
