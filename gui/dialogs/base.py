"""What the dialogs share."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QWidget

from centroidlab.gui.widgets import Part, button, column, row
from centroidlab.resources.language import _


class Dialog(QDialog):
    def __init__(self, parent: QWidget, name: str, title: str) -> None:
        super().__init__(parent)
        self.setObjectName(name)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def fill(self, body: QLayout, *buttons: Part) -> None:
        """Lay out the body above the buttons, and show the dialog."""
        close = button(_("Close"), "close_dialog", self.close)
        box = column(body, row(None, close, *buttons), spacing=12, margin=(16, 14))
        box.setStretch(0, 1)
        self.setLayout(box)
        self.show()


def ask_for_path(
    parent: QWidget,
    title: str,
    chosen: Callable[[Path], object],
    filters: str | None,
    save_as: str | None = None,
) -> QFileDialog:
    """A file to open, a file to save with the suggested name, or without `filters` a folder."""
    dialog = QFileDialog(parent, title, filter=filters or "")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if filters is None:
        dialog.setFileMode(dialog.FileMode.Directory)
    elif save_as is None:
        dialog.setFileMode(dialog.FileMode.ExistingFile)
    else:
        dialog.setAcceptMode(dialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.selectFile(save_as)
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    dialog.open()
    return dialog
