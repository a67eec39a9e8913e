"""Testing one function: run it on every case, find the smallest that fails, name the mistake."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from centroidlab.algorithms.base.language import _
from centroidlab.resources.checking import mistakes
from centroidlab.resources.checking.mistakes import Mistake
from centroidlab.resources.checking.process import Outcome, Process
from centroidlab.resources.checking.tasks import Case, Task, Values, as_values, fits


@dataclass(frozen=True)
class Result:
    function: str
    mistake: str | None
    advice: str
    example: str = ""
    """The smallest failing input, with the expected and the actual value."""

    @property
    def passed(self) -> bool:
        return self.mistake is None

    @property
    def message(self) -> str:
        return f"{self.advice}\n\n{self.example}".strip()


class Trial(NamedTuple):
    case: Case
    outcome: Outcome
    wrong: list[int]
    """Which outputs. All of them, if there was an error."""


def judge(process: Process, task: Task) -> Result:
    """The process has loaded the function."""
    trials = []
    process.restart_clock()
    for case in task.cases():
        outcome = process.call(task, case.arguments)
        trials.append(Trial(case, outcome, task.wrong_outputs(case.arguments, outcome.values)))
        if outcome.is_fatal:
            break
    failures = [trial for trial in trials if trial.wrong or trial.outcome.changed]
    if not failures:
        return Result(task.name, None, _("Right on all {count} inputs.").format(count=len(trials)))
    shown = failures[0]
    case, outcome = shown.case, shown.outcome
    if outcome.problem and (outcome.is_fatal or not case.trap):
        return Result(task.name, outcome.mistake, outcome.problem, _example(task, shown))
    ordinary = [trial for trial in trials if not trial.case.trap]
    if known := _matching_version(task, ordinary):
        mistake, shown = known, next(trial for trial in failures if trial.wrong)
    elif outcome.changed:
        mistake = mistakes.CHANGES_INPUT
    elif case.trap:
        mistake = Mistake(case.trap, mistakes.TRAPS[case.trap])
    else:
        mistake = _by_its_look(task, shown)
    hint = _(mistake.hint).format(name=", ".join(task.inputs[i] for i in outcome.changed))
    return Result(
        task.name, mistake.name, f"{hint}\n{outcome.problem}".strip(), _example(task, shown)
    )


@np.errstate(all="ignore")
def _matching_version(task: Task, trials: Sequence[Trial]) -> Mistake | None:
    """The wrong version that agrees with the student on every input.

    Failing that, on those with one column, where the many ways to write a mistake give one value.
    """
    narrow = [trial for trial in trials if trial.case.arguments[0].shape[1] == 1]
    for group in (trials, narrow):
        if not any(trial.wrong for trial in group):
            continue
        versions = (mistakes.WRONG_VERSIONS[task.name](*trial.case.arguments) for trial in group)
        for version in zip(*versions, strict=True):
            pairs = zip(group, version, strict=True)
            if all(_alike(trial.outcome.values, as_values(made)) for trial, (_, made) in pairs):
                return Mistake(*version[0][0])
    return None


def _alike(actual: Values, made: Values) -> bool:
    return len(actual) == len(made) and all(
        fits(got, each) and np.allclose(got.reshape(each.shape), each, 1e-3, 2e-3, equal_nan=True)
        for got, each in zip(actual, made, strict=True)
    )


def _by_its_look(task: Task, trial: Trial) -> Mistake:
    """What the failing value itself shows, when no wrong version gives it."""
    values, place = trial.outcome.values, trial.wrong[0]
    if isinstance(values[0], str) and values[0] == "None":
        return mistakes.NOTHING
    if len(values) != len(task.outputs):
        return mistakes.SHAPE
    actual, expected = values[place], task.expected(trial.case.arguments)[place]
    if not fits(actual, expected):
        is_turned = isinstance(actual, np.ndarray) and actual.shape == expected.shape[::-1]
        return mistakes.TRANSPOSED if is_turned else mistakes.SHAPE
    sums = {"responsibilities": mistakes.SHARES_SUM, "weights": mistakes.WEIGHTS_SUM}
    if task.outputs[place] in sums and (abs(actual.sum(axis=-1) - 1) > 1e-3).any():
        return sums[task.outputs[place]]
    return mistakes.UNKNOWN


def _example(task: Task, trial: Trial) -> str:
    arguments, outcome = trial.case.arguments, trial.outcome
    parts = [(_("Smallest failing input:"), list(map(_written, task.inputs, arguments)))]
    if trial.wrong:
        expected, actual = task.expected(arguments), outcome.values
        parts.append(
            (_("Expected:"), [_written(task.outputs[i], expected[i]) for i in trial.wrong])
        )
        if len(actual) == len(expected):
            parts.append((_("Yours:"), [_written(task.outputs[i], actual[i]) for i in trial.wrong]))
        elif actual:
            parts.append((_("Yours:"), [_written(", ".join(task.outputs), actual[0])]))
    if outcome.printed.strip():
        parts.append((_("The last that it printed:"), outcome.printed.splitlines()[-6:]))
    return "\n".join(title + "".join(f"\n  {line}" for line in lines) for title, lines in parts)


def _written(name: str, value: Any) -> str:
    """On one line, as Python reads it, so that a student can paste it."""
    if isinstance(value, np.ndarray):
        text = np.array2string(
            value, separator=", ", threshold=200, formatter={"all": lambda v: f"{v:z.6g}"}
        )
        value = " ".join(text.split())
    return f"{name} = {value}"
