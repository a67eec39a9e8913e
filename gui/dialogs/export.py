"""Choosing what to export: the kind of file, and a figure's layout, title, steps and size."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLineEdit, QWidget

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.dialogs.base import Dialog
from centroidlab.gui.dialogs.preview import Preview
from centroidlab.gui.export.pictures import USUAL_SIZE, is_film
from centroidlab.gui.export.slide import lay_out_now
from centroidlab.gui.style.widgets import Choice, button, column, label, panel, row, say
from centroidlab.gui.views.photo import photo_image
from centroidlab.resources.report import exports
from centroidlab.resources.report.figure import (
    LAYOUTS,
    LONGEST_TITLE,
    Figure,
    typed_moments,
    typed_size,
    typed_title,
)
from centroidlab.resources.report.sentences import error_text

ONE_PAGE = "page.pdf"
KINDS = dict.fromkeys((*exports.STILLS, ONE_PAGE), N_("One page (PDF)")) | exports.KINDS
"""By the end of the file's name."""
_STILL = {".gif": "", ".html": "", ".pdf": ""}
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
        self,
        parent: QWidget,
        controller: Controller,
        preview: Preview,
        chosen: Callable[[str, Figure], None],
    ) -> None:
        super().__init__(parent, "export_dialog", _("Export"))
        self._controller, self._chosen = controller, chosen
        self._ending, self._layout = ".png", ""
        """As last chosen."""
        self._path, self._shown_layout = Path(), ""
        """A file of that kind, and the layout that applies to it."""
        self._fields: dict[QWidget, QWidget] = {}
        """Each control, with the panel that holds it under its name."""
        self._kind = Choice(_("Kind"), "export_kind", self._choose_kind)
        self._layouts = Choice(_("Layout"), "export_layout", self._choose_layout)
        self._title = self._line(_("Title"), "export_title")
        self._title.setMaxLength(LONGEST_TITLE)
        self._steps = self._line(_("Steps"), "export_at")
        self._size = self._line(_("Size in pixels"), "export_size")
        self._hint, self._problem = label(role="small", wrap=True), label(role="notice", wrap=True)
        self._problem.setObjectName("export_problem")
        for control in (self._kind, self._layouts, self._title, self._steps, self._size):
            name = label(control.accessibleName(), "muted")
            hint = [self._hint] * (control is self._steps)
            self._fields[control] = panel(column(name, control, *hint, spacing=3))
        choices = panel(column(*self._fields.values(), self._problem, None, spacing=10))
        choices.setFixedWidth(350)
        self._preview = preview
        self._preview.failed.connect(self._refuse)
        self._confirm_button = button(_("Export…"), "confirm_export", self._confirm, "main")
        body = row(choices, self._preview, spacing=18)
        body.setStretch(1, 1)
        self.fill(body, self._confirm_button)
        controller.shown.connect(self._refresh)
        self.finished.connect(self._stop)
        self._refresh()

    def _line(self, title: str, name: str) -> QLineEdit:
        line = QLineEdit()
        line.setObjectName(name)
        line.setAccessibleName(title)
        line.textChanged.connect(self._refresh)
        return line

    def _choose_kind(self, ending: str) -> None:
        self._ending = ending
        self._refresh()

    def _choose_layout(self, layout: str) -> None:
        self._layout = layout
        self._refresh()

    def _refresh(self) -> None:
        self._offer()
        say(self._problem, "")
        self._confirm_button.setEnabled(True)
        try:
            self._show_preview(self._figure())
        except InputError as error:
            self._preview.show_image(QImage())
            self._refuse(error)

    def _offer(self) -> None:
        """Show only the choices that apply to this tab and this kind of file."""
        scene = self._controller.scene
        experiment, kinds = scene.experiment, KINDS | IN_TAB.get(scene.experiment.view.tab, {})
        self._ending = self._ending if kinds[self._ending] else ".png"
        self._kind.offer([(end, _(title)) for end, title in kinds.items() if title], self._ending)
        self._path = Path(f"figure{self._ending}")
        is_figure = self._ending not in (".html", ".csv", ".clab")
        is_one_page = self._ending in (*exports.STILLS, ONE_PAGE)
        is_photo = is_figure and not exports.needs_drawing(experiment, self._path, Figure())

        layouts = {"": N_("The reduced photo itself")} if is_photo else {}
        layouts |= {name: text for name, text in LAYOUTS.items() if is_one_page or name != "grid"}
        layout = self._layout if self._layout in layouts else next(iter(layouts))
        self._layouts.offer([(name, _(text)) for name, text in layouts.items()], layout)
        has_steps = is_figure and exports.has_steps(experiment)
        self._shown_layout = layout if has_steps else ""
        for control, applies in (
            (self._layouts, has_steps),
            (self._title, self._ending == ".html" or (is_figure and bool(layout))),
            (self._steps, has_steps and bool(layout)),
            (self._size, is_one_page and bool(layout)),
        ):
            self._fields[control].setVisible(applies)

        if self._preview.isHidden() == is_figure:
            self._preview.setVisible(is_figure)
            lay_out_now()
            self.adjustSize()

        usual = _("The step on screen") if is_one_page else _("Every step")
        self._steps.setPlaceholderText(_("A few, from start to end") if layout == "grid" else usual)
        self._size.setPlaceholderText(
            "1920 × 1080" if self._shown_layout in ("", "slide") else _("To fit the figure")
        )
        moments = ["start", *(f"{name} 1" for name in scene.longest.method.phases), "end"]
        self._hint.setText(_("Such as: {moments}").format(moments=", ".join(moments)))

    def _figure(self) -> Figure:
        """As chosen. A control that is hidden counts for nothing."""
        title, steps, size = (
            "" if self._fields[line].isHidden() else line.text().strip()
            for line in (self._title, self._steps, self._size)
        )
        experiment, at = self._controller.scene.experiment, tuple(typed_moments(steps))
        figure = Figure(
            self._shown_layout, typed_title(title), at, typed_size(size) if size else None
        )
        if self._ending == ONE_PAGE and exports.has_steps(experiment):
            exports.check_figure(experiment, self._path.with_suffix(".svg"), figure)
            return figure if figure.is_one_page else replace(figure, at=(experiment.position,))
        exports.check_figure(experiment, self._path, figure)
        return figure

    def _show_preview(self, figure: Figure) -> None:
        scene = self._controller.scene
        if is_film(self._path, figure, scene.experiment):  # One page stands for them all.
            figure = replace(figure, at=figure.at[:1], size=USUAL_SIZE)
        if self._preview.isHidden():
            self._preview.show_image(QImage())
        elif exports.needs_drawing(scene.experiment, self._path, figure):
            self._preview.show_figure(scene, figure)
        else:
            photo = scene.main.photo
            self._preview.show_image(QImage() if photo is None else photo_image(photo[1]))

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, InputError | MemoryError):
            self._controller.tell(error)
            return
        say(self._problem, error_text(error))
        self._confirm_button.setEnabled(False)

    def _confirm(self) -> None:
        figure = self._figure()
        self.close()
        self._chosen(self._path.suffix, figure)

    def _stop(self) -> None:
        self._controller.shown.disconnect(self._refresh)
        self._preview.stop()
        self._preview.worker.close()
