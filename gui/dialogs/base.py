"""What the dialogs share."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLayout, QMessageBox, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.style.widgets import Part, button, column, row
from centroidlab.resources.report.printable import marked

Role = QMessageBox.ButtonRole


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


def ask(parent: QWidget, text: str, *answers: tuple[str, Role, Callable[[], object]]) -> None:
    """A question that cannot wait. Each answer is its words, its role and what it does."""
    box = QMessageBox(QMessageBox.Icon.Question, "Centroid Lab", marked(text), parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for title, role, do in answers:
        answer = box.addButton(title, role)
        answer.setObjectName(role.name)
        answer.clicked.connect(lambda checked=False, do=do: do())
    box.open()


def ask_for_path(
    parent: QWidget,
    title: str,
    chosen: Callable[[Path], object],
    filters: str | None,
    save_as: str | None = None,
    appends: bool = False,
) -> QFileDialog:
    """A file to open, a file to save with the suggested name, or without `filters` a folder.

    Where the caller `appends` to a file, one that exists is taken with no question.
    """
    dialog = QFileDialog(parent, title, filter=filters or "")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if filters is None:
        dialog.setFileMode(dialog.FileMode.Directory)
    elif save_as is None:
        dialog.setFileMode(dialog.FileMode.ExistingFile)
    else:
        dialog.setAcceptMode(dialog.AcceptMode.AcceptSave)
        if appends:
            dialog.setOption(dialog.Option.DontConfirmOverwrite)
            dialog.setLabelText(dialog.DialogLabel.Accept, _("Add"))
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.selectFile(save_as)

    def accept() -> None:
        path, suffix = Path(dialog.selectedFiles()[0]), Path(save_as or "").suffix
        # Qt's dialog takes any dot for a suffix, as in `talk.v2`, and so adds none.
        if suffix and path.suffix.lower() != suffix:
            path = path.with_name(path.name + suffix)
            if path.exists() and not appends:
                question = _("“{file}” already exists.").format(file=path.name)
                replace = _("Replace it"), Role.DestructiveRole, lambda: chosen(path)
                ask(parent, question, replace, (_("Cancel"), Role.RejectRole, lambda: None))
                return
        chosen(path)

    dialog.accepted.connect(accept)
    dialog.open()
    return dialog
