"""Typing a whole exercise: its points, its method with the options, and its start."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from centroidlab.algorithms import METHODS, InputError, Settings
from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.options import OneOf, Option, Term
from centroidlab.algorithms.base.problems import N_
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.dialogs.base import Dialog
from centroidlab.gui.panels.fields import OptionField
from centroidlab.gui.panels.options import OptionFields, add_line, form_grid
from centroidlab.gui.style.widgets import Choice, Count, button, column, label, panel, row, say
from centroidlab.resources.data.exercises import EXERCISES
from centroidlab.resources.experiment.choices import (
    as_typed,
    columns_of,
    with_choice,
    with_possible_k,
)
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.reading import Pasted, typed
from centroidlab.resources.report.names import SETTINGS, choices_of
from centroidlab.resources.sources import open_source

EXAMPLE = "A1 2 10\nA2 2 5\nA3 8 4\nA4 5 8\nA5 7 5\nA6 6 4\nA7 1 2\nA8 4 9"
HINTS = {"start_rows": "A1, A4, A7", "start_centres": "2, 10; 5, 8; 1, 2"}


class TypingDialog(Dialog):
    """With `with_points`, a whole new problem; without, a start for the run on screen."""

    def __init__(self, parent: QWidget, controller: Controller, with_points: bool) -> None:
        super().__init__(parent, "typing", _("Type points") if with_points else _("Type the start"))
        self._controller, self._with_points, self._is_waiting = controller, with_points, False
        last, settings = _points_of(controller.experiment), controller.experiment.settings
        if with_points and not last:
            settings = Settings().changed(start_rows=HINTS["start_rows"])
        self._algorithm = settings.algorithm
        self._values = {self._algorithm: dict(settings.options)}
        """Each method's options as they were typed. They are checked when they are used."""

        self._points = QPlainTextEdit(last or EXAMPLE)
        self._points.setObjectName("typed_points")
        self._points.setAccessibleName(_("Points"))
        self._points.setTabChangesFocus(True)
        self._method = Choice(_("Method"), "typed_method", self._choose_method)
        self._k = Count(_("Clusters"), "typed_k", 0, limits.CLUSTERS, lambda _k: None)
        self._k.setSpecialValueText(_("From the start"))
        self._k.display(0 if settings.given_k else settings.k or 0)
        self._k_line = QWidget()
        add_line(form_grid(self._k_line), self._k, SETTINGS["k"], wide=False)
        self._options, self._starts = (OptionFields(self._keep, self._slide) for _each in range(2))
        self._kind = Choice(_("Start"), "typed_kind", self._choose_kind)
        self._start = QLineEdit(_start_text(settings))
        self._start.setObjectName("typed_start")
        self._start.setAccessibleName(_("Start"))
        self._start.returnPressed.connect(self._apply)
        self._start_lines = panel(column(label(_("Start"), "title"), self._kind, self._start))
        self._problem = label(role="notice", name="typing_problem", wrap=True)

        intro = label(
            _("One point on each line: a name if you like, then its values. Or a distance matrix."),
            "muted",
            wrap=True,
        )
        points = panel(column(label(_("Points"), "title"), intro, self._points))
        method = panel(
            column(label(_("Method"), "title"), self._method, self._k_line, self._options)
        )
        form = panel(column(method, self._start_lines, self._starts, None, spacing=10))
        form.setMinimumWidth(340)
        self.resize(*((720, 480) if with_points else (400, 110)))
        self._choose_kind("start_centres" if settings.start_centres else "start_rows")
        body = column(row(points, form, spacing=20), self._problem)
        body.setStretch(0, 1)
        for part in (points, method):
            if not with_points:
                part.hide()
        self._problem.hide()
        self._choose_method(self._algorithm)
        self.fill(body, button(_("Use these"), "use_typed", self._apply, "main"))
        (self._points if with_points else self._start).setFocus()
        controller.refused.connect(self._refused)
        controller.arrived.connect(self._arrived)

    def _choose_method(self, name: str) -> None:
        """The fields are made from the method's own options."""
        self._algorithm, kind, shown = name, METHODS[name], Settings(name)
        for option, value in self._values.setdefault(name, {}).items():
            with suppress(InputError):
                shown = shown.changed(**{option: value})
        self._values[name] = dict(shown.options)
        self._method.offer([(key, _(t.name)) for key, t in choices_of("algorithm").items()], name)
        self._options.display([_offered(o) for o in kind.options if not _is_of_start(o)], shown)
        self._starts.display([o for o in kind.options if _is_of_start(o)], shown)
        self._k_line.setVisible("k" in kind.reads)
        self._start_lines.setVisible("start" in kind.reads)
        for field in self.findChildren(OptionField):  # Left empty, the data decides.
            field.setPlaceholderText(_("Usual"))

    def _keep(self, **values: Any) -> None:
        self._values[self._algorithm] |= values

    def _slide(self, values: Mapping[str, Any], is_final: bool) -> None:
        self._keep(**values)
        self._choose_method(self._algorithm)

    def _choose_kind(self, kind: str) -> None:
        self._chosen_kind = kind
        self._kind.offer(
            [
                ("start_rows", _("Start at these rows")),
                ("start_centres", _("Start at these values")),
            ],
            kind,
        )
        self._start.setPlaceholderText(HINTS[kind])

    def _apply(self) -> None:
        self._k.interpretText()
        for field in self.findChildren(QLineEdit):  # One may still be being typed in.
            field.editingFinished.emit()
        method, points = METHODS[self._algorithm], self._points.toPlainText()
        own = {
            option.name for option in method.options if self._with_points or _is_of_start(option)
        }
        changes = {
            name: value for name, value in self._values[self._algorithm].items() if name in own
        }
        if self._with_points:
            changes |= {"algorithm": self._algorithm}
            changes |= {"k": self._k.value()} if self._k.value() and "k" in method.reads else {}
        kind, start = self._chosen_kind, self._start.text().strip() * ("start" in method.reads)

        def started(experiment: Experiment) -> Experiment:
            if experiment.dataset.distances is not None and not method.takes_matrix:
                return experiment  # A distance matrix brings a method of its own.
            given = {kind: _start_of(experiment, kind, start)} if start else {}
            cleared = replace(
                experiment, settings=experiment.settings.changed(**dict.fromkeys(own))
            )
            return with_choice(cleared, **changes, **given)

        def read() -> Experiment:
            return with_possible_k(started(as_typed(open_source(typed.typed_points(points)))))

        self._is_waiting = True
        if self._with_points:
            self._controller.open(read)
        else:
            self._controller.commit(started)

    def _refused(self, message: str) -> None:
        if self._is_waiting:  # The dialog stays, with what was typed.
            self._is_waiting = False
            say(self._problem, message)

    def _arrived(self) -> None:
        if self._is_waiting:
            self.close()


@cache
def _offered(option: Option) -> Option:
    """A choice that is left to the data cannot be named before the data has been read."""
    if isinstance(option, OneOf) and option.default is None:
        usual: dict[Any, Term] = {None: Term(N_("Usual"))}
        return replace(option, choices=usual | dict(option.choices))
    return option


def _is_of_start(option: Option) -> bool:
    return option.name.startswith("start_")


def _points_of(experiment: Experiment) -> str:
    """The text of the points on screen, if they were typed and are few."""
    if exercise := EXERCISES.get(experiment.dataset.name):
        return exercise.lines
    source = experiment.origin and experiment.origin.source
    return source.text if isinstance(source, Pasted) and len(source.text) < 10_000 else ""


def _start_text(settings: Settings) -> str:
    """A start that could have been typed here."""
    rows, centres = settings.start_rows or (), settings.start_centres or ()
    if sum(map(len, centres)) <= 200 and centres:
        return "; ".join(", ".join(f"{value:.12g}" for value in centre) for centre in centres)
    return ", ".join(str(row[0]) for row in rows) if all(len(row) == 1 for row in rows) else ""


def _start_of(experiment: Experiment, kind: str, text: str) -> Any:
    if kind == "start_rows":
        return typed.typed_rows(text)
    centres = typed.typed_centres(text)
    if len(centres) == 1 == len(columns_of(experiment.dataset, experiment.settings)):
        return [[value] for value in centres[0]]  # With one column, "1, 2" can only be "1; 2".
    return centres
