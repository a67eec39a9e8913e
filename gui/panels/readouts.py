"""The big numbers: accuracy, F-value and the objective, each with its change."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFrame, QGridLayout, QSizePolicy, QWidget

from centroidlab.algorithms import Step
from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.evaluation.scores import SCORE_NAMES, score_named
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.gui.style.widgets import column, label, row, say, set_role, tip
from centroidlab.resources.experiment.choices import shows_majority_scores
from centroidlab.resources.report import sentences
from centroidlab.resources.report.names import SCORES
from centroidlab.resources.report.printout import unscored_note


def reading(step: Step | None, name: str) -> str:
    """A score or the objective, as the readouts print it."""
    if name == "objective":
        return numbers.number(step.objective if step else None)
    return numbers.score(name, score_named(step.scores, name) if step else None)


class Readout(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._name = name
        self._title, self._change = label(role="small"), label(" ", "small", f"{name}_change")
        self._value = label(numbers.DASH, "figure", name)
        self.setLayout(column(self._title, self._value, self._change, spacing=0))

    def describe(self, title: str, meaning: str) -> None:
        if title != self._title.text():
            self._title.setText(title)
            self._value.setAccessibleName(title)
            change = _("Below it: the change since the last iteration.")
            if self._name == "objective":
                change = _("Below it: the change that the latest step made.")
            self.setToolTip(tip(f"{meaning}\n{change}"))

    def show_steps(self, step: Step | None, before: Step | None) -> None:
        value = reading(step, self._name)
        set_role(
            self._value,
            "figure" if len(value) <= 8 else "long-figure" if len(value) <= 11 else "title",
        )
        self._value.setText(value)
        self._change.setText(numbers.change(value, reading(before, self._name)) or " ")
        self._value.setAccessibleDescription(value)


class Readouts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._scores = {name: Readout(name) for name in SCORE_NAMES[:2]}
        self._objective = Readout("objective")
        for name, readout in self._scores.items():
            readout.describe(_(SCORES[name].name), _(SCORES[name].meaning))
        parts = *self._scores.values(), self._objective
        self._box = row(*parts, spacing=6)
        self.setLayout(self._box)
        # Fixed shares, so that nothing shifts as the digits change.
        for place, (part, share) in enumerate(zip(parts, (31, 28, 41), strict=True)):
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._box.setStretch(place, share)

    def set_upright(self, is_upright: bool) -> None:
        direction = QBoxLayout.Direction
        self._box.setDirection(direction.TopToBottom if is_upright else direction.LeftToRight)
        self._box.setSpacing(18 if is_upright else 6)

    def show_frame(self, frame: Frame) -> None:
        state, method = frame.state, frame.method
        before = sentences.previous_iteration(frame.steps, state.position)
        for readout in self._scores.values():
            readout.setVisible(frame.shows_classes)
            readout.show_steps(state if frame.shows_classes else None, before)
        self._objective.describe(_(method.objective_name), _(method.objective_help))
        self._objective.setVisible(bool(method.objective_name))
        before = sentences.before_objective(method, frame.steps, state.position)
        self._objective.show_steps(state, before)


class MoreScores(QWidget):
    """The other scores, in small."""

    def __init__(self) -> None:
        super().__init__()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(1)
        self._lines = {}
        for line, name in enumerate(SCORE_NAMES[2:]):
            parts = label(_(SCORES[name].name), "small"), label(role="title", name=name)
            parts[1].setAlignment(Qt.AlignmentFlag.AlignRight)
            parts[1].setAccessibleName(_(SCORES[name].name))
            for place, part in enumerate(parts):
                part.setToolTip(tip(_(SCORES[name].meaning)))
                grid.addWidget(part, line, place)
            self._lines[name] = parts
        self._difference = label(
            _("The experiment's own scores let two classes claim one cluster, and take "
              "precision as m / (m + z). Hover for the details."),
            "note",
            wrap=True,
        )  # fmt: skip
        grid.addWidget(self._difference, len(self._lines), 0, 1, 2)

    def show_frame(self, frame: Frame, majority: bool) -> None:
        """A replay that printed the `majority` scores shows them unasked, and to four digits."""
        self.setVisible(frame.shows_classes and (majority or frame.view.more_scores))
        self._difference.setVisible(majority)
        for name, (title, value) in self._lines.items():
            is_replayed = majority and name.startswith("majority")
            is_shown = frame.shows_classes and (is_replayed or frame.view.more_scores)
            title.setVisible(is_shown)
            value.setVisible(is_shown)
            if is_replayed and frame.scores:
                value.setText(f"{getattr(frame.scores, name):.4f}")
            else:
                value.setText(reading(frame.state if is_shown else None, name))


class ScoresCard(QFrame):
    """The readouts, any further scores, and why some rows do not count."""

    def __init__(self, *under: QWidget) -> None:
        super().__init__()
        set_role(self, "card")
        self._readouts, self._more = Readouts(), MoreScores()
        self._no_class = label(role="note", name="no_class", wrap=True)
        parts = self._readouts, self._more, self._no_class, *under
        self.setLayout(column(*parts, spacing=3, margin=(13, 10)))

    def show_scene(self, scene: Scene) -> None:
        frame = scene.main
        self._readouts.show_frame(frame)
        self._more.show_frame(frame, shows_majority_scores(scene.experiment))
        say(self._no_class, unscored_note(frame.data, frame.state) * frame.shows_classes)
