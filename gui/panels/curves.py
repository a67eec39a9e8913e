"""A run's scores and objective, over the iterations reached so far."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from centroidlab.algorithms import Step
from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _
from centroidlab.gui.panels.chart import Chart, Mark, Series
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import tip

SCORE_STEP = 0.05
"""The axis of a score ends on multiples of it."""


def along(step: Step) -> float:
    """An update stands half-way between its assign and the next."""
    return step.iteration + 0.5 * (step.position > 0 and not step.is_traced)


def score_series(frame: Frame, name: str, colour: QColor | str) -> Series:
    steps = [step for step in frame.steps if step.is_traced and step.scores and frame.shows_classes]
    points = [(float(step.iteration), getattr(step.scores, name)) for step in steps]
    return Series(points, colour, sum(step.position <= frame.state.position for step in steps))


def objective_series(frame: Frame, colour: QColor | str, name: str = "objective") -> Series:
    steps = [step for step in frame.steps if getattr(step, name) is not None]
    # In EM an update's objective is already the next assign's.
    looks_ahead = any(phase.keeps_objective for phase in frame.method.phases.values())
    place = (lambda step: float(math.ceil(along(step)))) if looks_ahead else along
    points = [(place(step), getattr(step, name)) for step in steps]
    return Series(points, colour, sum(step.position <= frame.state.position for step in steps))


class Curve(Chart):
    """A chart over the iterations. A click on it asks for that step."""

    sought = Signal(int)

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title)
        self.steps: Sequence[Step] = ()
        self.x_title, self.counts = _("iteration"), True
        self.empty_text = _("The curve begins with the first step.")
        self.clicked.connect(self._seek)

    def _seek(self, x: float) -> None:
        self.sought.emit(min(self.steps, key=lambda step: abs(along(step) - x)).position)


class ScoreCurves(Curve):
    def __init__(self) -> None:
        super().__init__("score_curves", _("Accuracy and F-value"))
        self.y_text, self.y_step = lambda y: f"{y:.2f}", SCORE_STEP
        self.setToolTip(tip(_("Blue: accuracy. Grey: F-value. Click to go to an iteration.")))

    def show_frame(self, frame: Frame) -> None:
        self.steps = frame.steps
        accuracy = score_series(frame, "accuracy", theme().accent)
        marks = []
        if len(accuracy.points) > 1:
            x, y = max(accuracy.points, key=lambda point: point[1])
            marks.append(Mark(x, y, _("best {accuracy}").format(accuracy=numbers.percent(y))))
        f_value = score_series(frame, "f_value", theme().muted)._replace(name=_("F-value"))
        self.plot([accuracy._replace(name=_("Accuracy")), f_value], marks)


class ObjectiveCurve(Curve):
    def __init__(self) -> None:
        super().__init__("objective_curve", _("Objective"))

    def show_frame(self, frame: Frame) -> None:
        self.steps = frame.steps
        objective = objective_series(frame, theme().ink)
        bound = objective_series(frame, theme().link, "lower_bound")._replace(name=_("Lower bound"))
        has_bound = bool(bound.points) and bound.points != objective.points
        self.plot([objective, bound] if has_bound else [objective])
        meaning = _("The M-step climbs the lower bound, and the E-step closes the gap above it.")
        self.setToolTip(tip(meaning * has_bound))
