"""Choosing what to export, and how large."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.gui.dialogs.base import Dialog
from centroidlab.gui.export.pictures import USUAL_SIZE
from centroidlab.gui.style.widgets import Choice, button, column, label, panel, row, say
from centroidlab.resources.report.exports import KINDS, STILLS, typed_size
from centroidlab.resources.report.sentences import error_text

_STILL = {".gif": "", ".html": "", ".pdf": N_("One page (PDF)")}
_STUDY = {".csv": N_("A line for each run (CSV)")}
IN_TAB = {
    "restarts": _STILL | _STUDY,
    "k": _STILL | _STUDY,
    "pairs": _STUDY,
    "methods": _STILL | {".csv": ""},
    "draw": _STILL | {".csv": ""},
}
"""The kinds that hold something else in a tab. One with no title is not offered there."""


class ExportDialog(Dialog):
    def __init__(
        self, parent: QWidget, tab: str, chosen: Callable[[str, tuple[int, int]], None]
    ) -> None:
        super().__init__(parent, "export_dialog", _("Export"))
        self._chosen, self._suffix = chosen, ".png"
        self._kind = Choice(_("Kind"), "export_kind", self._choose_kind)
        kinds = KINDS | IN_TAB.get(tab, {})
        self._kind.offer([(end, _(title)) for end, title in kinds.items() if title], self._suffix)
        self._size = QLineEdit("{} × {}".format(*USUAL_SIZE))
        self._size.setObjectName("export_size")
        self._size.setAccessibleName(_("Size in pixels"))
        self._size_row = panel(row(label(_("Size in pixels"), "muted"), self._size))
        self._problem = label(role="notice", wrap=True)
        self.resize(480, 150)
        body = column(self._kind, self._size_row, self._problem, None)
        self.fill(body, button(_("Export…"), "confirm_export", self._confirm, "main"))
        self._problem.hide()

    def _choose_kind(self, suffix: str) -> None:
        self._suffix = suffix
        self._size_row.setVisible(suffix in STILLS)
        self._problem.hide()

    def _confirm(self) -> None:
        try:
            size = typed_size(self._size.text()) if self._suffix in STILLS else USUAL_SIZE
        except InputError as error:
            say(self._problem, error_text(error))
        else:
            self.close()
            self._chosen(self._suffix, size)
