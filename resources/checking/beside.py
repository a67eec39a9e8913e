"""A student's functions beside the reference's, on the open data, up to the first difference.

At each step the student's function gets the reference's inputs. So the two runs are one and the
same until a step differs, and only that step has to be made from the student's values.
"""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from centroidlab.algorithms import InputError, Run
from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.centroids import Parameters
from centroidlab.algorithms.core.steps import Snapshot
from centroidlab.algorithms.stepping.history import History
from centroidlab.resources.checking.judge import judge
from centroidlab.resources.checking.naming import PLAIN_SETTINGS
from centroidlab.resources.checking.process import Process
from centroidlab.resources.checking.tasks import TASKS_OF, Task, Values, fits, wrong_rows
from centroidlab.resources.report.sentences import error_text, heading

MOST_CELLS = 10**6
"""Rows × columns. Code with plain loops would pass its time limit on more."""


class Swap(NamedTuple):
    """A step as the student's code made it."""

    snapshot: Snapshot
    shares: Floats | None = None
    """Of an E-step."""


class StoppedRun(Run):
    """A copy of a run that ends at `last`, where a swap may take the place of its own step."""

    def __init__(self, run: Run, last: int, swap: Swap | None = None) -> None:
        super().__init__(run.data, run.settings, edits=run.edits)
        self._last = last
        if swap is None:
            return
        self._history = _SwappingHistory(self, swap.snapshot)
        if swap.shares is not None:
            usual = self.method.share_out
            vars(self.method)["share_out"] = lambda now, take: (
                take(slice(None), swap.shares) if now.position == last else usual(now, take)
            )

    @property
    def finished(self) -> bool:
        return len(self) > self._last


class _SwappingHistory(History):
    def __init__(self, run: Run, swap: Snapshot) -> None:
        self._swap = swap
        super().__init__(run.method, run.at(0).snapshot, run.edits)

    def _keep(self, now: Snapshot) -> Snapshot:
        return super()._keep(self._swap if now.position == self._swap.position else now)


@dataclass(frozen=True, eq=False)
class Verdict:
    agrees: bool
    headline: str
    detail: str = ""
    last: int = 0
    """The position at which both runs stop."""
    swap: Swap | None = None
    marked: Ints = field(default_factory=lambda: np.empty(0, np.intp))
    """The rows that differ there."""
    caption: str = ""
    """What the picture shows there."""


def compare(run: Run, path: Path) -> Verdict:
    """It extends `run` as far as the two agree."""
    if reason := _unfit(run):
        return Verdict(False, _("Your code was not run."), reason)
    tasks = TASKS_OF[run.settings.algorithm]
    with closing(Process(path)) as process:
        try:
            loaded = process.load()
        except InputError as error:
            return Verdict(False, _("Your code was not run."), error_text(error))
        if loaded.problem:
            return Verdict(False, _("Your code could not be loaded."), loaded.problem)
        if not (own := [task for task in tasks if task.name in loaded.values]):
            text = _("The file has neither {0} nor {1}, which this method needs.")
            return Verdict(
                False, _("Your code was not run."), text.format(*(task.name for task in tasks))
            )
        position = 1
        while run.reach(position) == position:
            task = tasks[run.steps[position].phase == "update"]
            if task in own and (verdict := _try_step(process, task, run, position)):
                return verdict
            position += 1
    headline = _("Your code agrees with the reference at every step.")
    detail = _("The file has no {function}, so the reference's was used.")
    lacking = [detail.format(function=task.name) for task in tasks if task not in own]
    return Verdict(True, headline, " ".join(lacking), position - 1)


def _unfit(run: Run) -> str:
    plain = PLAIN_SETTINGS.get(run.settings.algorithm)
    if plain is None or any(getattr(run.settings, name) != v for name, v in plain.items()):
        return _(
            "Choose K-means with the Euclidean distance, or soft Gaussian EM with full "
            "covariances and nothing fixed."
        )
    if run.data.weights is not None or run.data.x.size > MOST_CELLS:
        text = _("Choose data of up to {most:,} values (rows × columns) that is not a photo.")
        return text.format(most=MOST_CELLS)
    return ""


@np.errstate(all="ignore")
def _try_step(process: Process, task: Task, run: Run, position: int) -> Verdict | None:
    """None if the student's function gives what the reference's does."""
    state, (arguments_of, swapped) = run.at(position), STEPS[task.name]
    arguments = arguments_of(run.method, state.snapshot)
    expected = task.expected(arguments)
    if not all(np.isfinite(each).all() for each in expected):
        return None  # An empty cluster in EM, which the tasks do not cover.
    process.restart_clock()
    outcome = process.call(task, arguments)
    wrong = task.wrong_outputs(arguments, outcome.values)
    if not wrong and not outcome.changed:
        return None
    step = heading(run.method, state)
    headline = _("{step}: your {function} differs from the reference.")
    if outcome.problem:
        headline = _("{step}: your {function} gave no result.")
    verdict = Verdict(False, headline.format(step=step, function=task.name), last=position - 1)
    if outcome.problem:
        return replace(verdict, detail=outcome.problem)
    checked = judge(process, task)  # Small inputs tell the mistakes apart better than this one.
    advice = "" if checked.mistake in (None, "unknown") else checked.advice
    values, swap = outcome.values, None
    if len(values) == len(expected) and all(map(fits, values, expected)):
        values = [got.reshape(each.shape) for got, each in zip(values, expected, strict=True)]
        if all((abs(each) <= limits.MAGNITUDE).all() for each in values):
            swap = swapped(run.method, state.snapshot, *values)
    if swap is None:
        text = _("Its result cannot be drawn, so the runs stop one step earlier.")
        return replace(verdict, detail=f"{text} {advice}".strip())
    if not wrong:  # It only changed its input.
        return replace(verdict, detail=advice, last=position, swap=swap)
    if state.phase == "update":
        method: Any = run.method
        theirs, ours = (method.assign(now.parameters) for now in (swap.snapshot, state.snapshot))
        marked = np.flatnonzero(theirs.labels != ours.labels)
        text = _("Your {outputs} would move {count:,} of {all:,} points to another cluster next.")
    else:
        marked = np.flatnonzero(wrong_rows(task.outputs[0], arguments, values[0], expected[0]))
        text = _("Your {outputs} differ for {count:,} of {all:,} points.")
    outputs = ", ".join(task.outputs[i] for i in wrong)
    caption = text.format(outputs=outputs, count=len(marked), all=len(run.data))
    return Verdict(False, verdict.headline, advice, position, swap, marked, caption)


# For each function: its arguments at a step, and that step with the student's values in it.
# A swap is None where the values make no sense as a step.


def _assign_arguments(method: Any, now: Snapshot) -> Values:
    return method.data.x.astype(float), now.parameters.centres


def _assigned(method: Any, now: Snapshot, labels: Floats) -> Swap | None:
    if not np.isin(labels, range(len(now.ids))).all():
        return None
    whole = labels.astype(LABEL)
    return Swap(replace(now, labels=whole, objective=method.objective(now.parameters, whole)))


def _update_arguments(method: Any, now: Snapshot) -> Values:
    return method.data.x.astype(float), np.array(now.labels, np.intp), now.assigned_by.centres


def _updated(method: Any, now: Snapshot, centres: Floats) -> Swap:
    parameters = Parameters(centres)
    objective = method.objective(parameters, now.labels)
    return Swap(replace(now, parameters=parameters, objective=objective, notices=()))


def _e_step_arguments(method: Any, now: Snapshot) -> Values:
    """Without the constant columns, which have no density."""
    given, varies = now.parameters, method.varies
    x, spreads = method.data.x[:, varies].astype(float), given.covariances[:, varies][:, :, varies]
    return x, given.weights, given.centres[:, varies], spreads


def _shared(method: Any, now: Snapshot, shares: Floats) -> Swap | None:
    """A point's colour is a blend, so its shares are drawn as parts of their own sum."""
    if (shares < 0).any():
        return None
    drawn = np.nan_to_num(shares / shares.sum(axis=1, keepdims=True))
    return Swap(replace(now, labels=shares.argmax(axis=1).astype(LABEL)), drawn)


def _m_step_arguments(method: Any, now: Snapshot) -> Values:
    x = method.data.x
    return x[:, method.varies].astype(float), method.e_step(now.assigned_by, x)


def _fitted(method: Any, now: Snapshot, weights: Floats, means: Floats, own: Floats) -> Swap | None:
    varies, centres = method.varies, now.parameters.centres.copy()
    spreads = np.zeros_like(now.parameters.covariances)
    centres[:, varies] = means
    spreads[np.ix_(range(len(own)), varies, varies)] = own
    try:
        parameters = method.fitted(weights, centres, spreads).parameters
        objective = method.log_likelihood(parameters)
    except (np.linalg.LinAlgError, InputError):  # They are not covariances.
        return None
    if not np.isfinite(objective):
        return None
    return Swap(
        replace(now, parameters=parameters, objective=objective, lower_bound=None, notices=())
    )


STEPS: dict[str, tuple[Callable[[Any, Snapshot], Values], Callable[..., Swap | None]]] = {
    "assign": (_assign_arguments, _assigned),
    "update": (_update_arguments, _updated),
    "e_step": (_e_step_arguments, _shared),
    "m_step": (_m_step_arguments, _fitted),
}
