"""Typing the points and the starting centroids of an exercise."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.dialogs.base import Dialog
from centroidlab.gui.style.widgets import Choice, button, column, label, row, say
from centroidlab.resources.experiment.choices import as_typed, with_choice, with_possible_k
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.reading import Pasted, typed
from centroidlab.resources.sources import open_source

EXAMPLE = "A1 2 10\nA2 2 5\nA3 8 4\nA4 5 8\nA5 7 5\nA6 6 4\nA7 1 2\nA8 4 9"
STARTS: dict[str, tuple[Callable[[str], Any], str]] = {
    "start_rows": (typed.typed_rows, "A1, A4, A7"),
    "start_centres": (typed.typed_centres, "2, 10; 5, 8; 1, 2"),
}


class TypingDialog(Dialog):
    """With `with_points`, new data and its start; without, a start for the data on screen."""

    def __init__(self, parent: QWidget, controller: Controller, with_points: bool) -> None:
        super().__init__(parent, "typing", _("Type points") if with_points else _("Type the start"))
        self._controller, self._is_waiting = controller, False
        origin = controller.experiment.origin
        last = origin.source.text if origin and isinstance(origin.source, Pasted) else ""
        self._points = QPlainTextEdit(last if 0 < len(last) < 10_000 else EXAMPLE)
        self._points.setObjectName("typed_points")
        self._points.setAccessibleName(_("Points"))
        self._points.setTabChangesFocus(True)
        self._start = QLineEdit(STARTS["start_rows"][1] if with_points and not last else "")
        self._start.setObjectName("typed_start")
        self._start.setAccessibleName(_("Start"))
        self._start.returnPressed.connect(self._apply)
        self._kind = Choice(_("Start"), "typed_kind", self._choose_kind)
        self._kind.setMinimumWidth(190)
        self._choose_kind("start_rows")
        self._problem = label(role="notice", name="typing_problem", wrap=True)
        intro = label(_("One point on each line: a name if you like, then its values."), "muted")
        body = column(intro, self._points, row(self._kind, self._start), self._problem)
        self.resize(480, 400 if with_points else 110)
        self.fill(body, button(_("Use these"), "use_typed", self._apply, "main"))
        for part in (intro, self._points):
            part.setVisible(with_points)
        self._problem.hide()
        controller.refused.connect(self._refused)
        controller.arrived.connect(self._arrived)

    def _choose_kind(self, kind: str) -> None:
        self._chosen_kind = kind
        self._kind.offer(
            [
                ("start_rows", _("Start at these rows")),
                ("start_centres", _("Start at these values")),
            ],
            kind,
        )
        self._start.setPlaceholderText(STARTS[kind][1])

    def _apply(self) -> None:
        kind, start, points = self._chosen_kind, self._start.text(), self._points.toPlainText()

        def started(experiment: Experiment) -> Experiment:
            return (
                with_choice(experiment, **{kind: STARTS[kind][0](start)})
                if start.strip()
                else experiment
            )

        def read() -> Experiment:
            opened = with_possible_k(open_source(typed.typed_points(points)))
            return started(as_typed(opened))

        self._is_waiting = True
        if self._points.isHidden():
            self._controller.commit(started)
        else:
            self._controller.open(read)

    def _refused(self, message: str) -> None:
        if self._is_waiting:  # The dialog stays, with what was typed.
            self._is_waiting = False
            say(self._problem, message)

    def _arrived(self) -> None:
        if self._is_waiting:
            self.close()
