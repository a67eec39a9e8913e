"""Help: the shortcuts, the credits, and what to do about an unexpected error."""

import platform
import traceback
from collections.abc import Iterable

from PySide6.QtCore import qVersion
from PySide6.QtGui import QAction, QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.dialogs.base import Dialog
from centroidlab.gui.style.text_table import TextTable
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import button, column, keys_of, label
from centroidlab.resources import VERSION
from centroidlab.resources.data.builtin import BUILTINS


def show_shortcuts(parent: QWidget, actions: Iterable[QAction]) -> None:
    in_order = sorted(actions, key=lambda action: not action.statusTip())  # The transport first.
    lines = [[action.text(), keys_of(action)] for action in in_order if action.shortcuts()]
    lines += [
        [_("Explain a point, a centroid or a cell of the table"), _("Click")],
        [_("Move a centroid, or pan"), _("Drag")],
        [_("Add a centroid"), _("Double-click")],
        [_("Remove a centroid, or make an image one"), _("Right-click")],
        [_("Zoom"), _("Mouse wheel, or pinch")],
    ]
    dialog = Dialog(parent, "shortcuts", _("Shortcuts"))
    table = TextTable("shortcut_list", _("Shortcuts"))
    table.show_lines([_("To do this"), _("Press")], len(lines), lines.__getitem__)
    dialog.resize(round(600 * theme().scale), 640)
    dialog.fill(column(table))


def show_about(parent: QWidget) -> None:
    credits = [f"{_(each.title)}: {each.credit}" for each in BUILTINS.values() if each.credit]
    credits.append("Inter: The Inter Project Authors; SIL Open Font License 1.1")
    Dialog(parent, "about", _("About Centroid Lab")).fill(
        column(
            label(f"Centroid Lab {VERSION}", "heading"),
            label(_("K-means and EM, one step at a time. MIT licence."), "muted"),
            label(_("Credits"), "title"),
            label("\n".join(credits), "small"),
        )
    )


def show_crash(parent: QWidget, error: BaseException) -> None:
    """One dialog collects all errors, so that one in a timer cannot bury the screen."""
    versions = f"Centroid Lab {VERSION}, Python {platform.python_version()}, Qt {qVersion()}"
    details = f"{versions}, {platform.system()}\n\n{''.join(traceback.format_exception(error))}"
    if (shown := parent.findChild(QPlainTextEdit, "crash_details")) is not None:
        shown.setPlainText(details)
        return
    text = QPlainTextEdit(details)
    text.setObjectName("crash_details")
    text.setAccessibleName(_("Details"))
    text.setReadOnly(True)
    intro = label(
        _("Something went wrong. Your work is kept, and you can go on."), "title", wrap=True
    )
    copy = button(
        _("Copy the details"),
        "copy_crash",
        lambda: QGuiApplication.clipboard().setText(text.toPlainText()),
    )
    dialog = Dialog(parent, "crash", _("Unexpected error"))
    dialog.resize(640, 380)
    dialog.fill(column(intro, text), copy)
