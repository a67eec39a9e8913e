"""The user's own notes, saved with the experiment."""

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import QPlainTextEdit

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller


class Notes(QPlainTextEdit):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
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
        wanted = self._controller.experiment
        if wanted.notes != self.toPlainText():
            with QSignalBlocker(self):
                self.setPlainText(wanted.notes)

    def _report(self) -> None:
        self._controller.write_notes(self.toPlainText())
