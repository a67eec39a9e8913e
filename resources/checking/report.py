"""The report on a file or on a notebook's functions: as text, as JSON, and for Gradescope."""

import json
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent
from typing import Any

from centroidlab.algorithms.base.chunks import stage
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_, InputError, check_choice
from centroidlab.resources.checking.judge import Result, judge
from centroidlab.resources.checking.process import Functions, Outcome, Process
from centroidlab.resources.checking.source import functions_named
from centroidlab.resources.checking.tasks import TASKS, TASKS_OF
from centroidlab.resources.files import written
from centroidlab.resources.report.printable import escaped
from centroidlab.resources.report.sentences import error_text


@dataclass(frozen=True, repr=False)
class Report:
    results: Sequence[Result]

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)

    @property
    def summary(self) -> str:
        count = sum(result.passed for result in self.results)
        return _("{count} of {all} passed.").format(count=count, all=len(self.results))

    def __repr__(self) -> str:
        """The text that the command prints, and that a notebook shows."""
        parts = [f"{heading(each)}\n{indent(each.message, '  ')}" for each in self.results]
        return escaped("\n\n".join([*parts, self.summary]))

    def record(self) -> dict[str, Any]:
        keys = "function", "passed", "message", "mistake"
        return {"results": [{key: getattr(each, key) for key in keys} for each in self.results]}


def heading(result: Result) -> str:
    text = _("{function}: passed") if result.passed else _("{function}: failed ({mistake})")
    return text.format(function=result.function, mistake=result.mistake)


def check_file(path: Path, expect: str | None = None) -> Report:
    """The functions that the file has, or with `expect` just the two of that method."""
    wanted = [task.name for task in TASKS_OF[expect]] if expect else []
    with closing(Process(path)) as process:
        if (loaded := process.load()).problem:
            names = wanted or functions_named(path) or TASKS
            return Report([not_loaded(name, loaded) for name in names])
        if not (names := wanted or list(loaded.values)):
            text = N_("“{file}” has none of the functions {names}.")
            raise InputError(text, file=path.name, names=", ".join(TASKS))
        results = []
        for place, name in enumerate(names):
            with stage(place / len(names)):
                if name not in loaded.values:
                    results.append(Result(name, "missing", _("The file has no such function.")))
                elif not process.is_running and (again := process.load()).problem:
                    results.append(not_loaded(name, again))
                else:
                    results.append(judge(process, TASKS[name]))
        return Report(results)


def not_loaded(name: str, outcome: Outcome) -> Result:
    advice = _(
        "The file could not be loaded, so no function was tested. If the cause is code of your "
        'own that tries them out, put that under: if __name__ == "__main__":'
    )
    return Result(name, outcome.mistake, outcome.problem, advice)


def check_functions(functions: Functions) -> Report:
    for name in functions:
        check_choice("function", name, TASKS)
    if not functions or not all(map(callable, functions.values())):
        raise InputError(N_("Give the functions themselves, as in check(assign=my_assign)."))
    results = []
    with closing(Process(functions)) as process:
        for name in filter(functions.__contains__, TASKS):
            if (loaded := process.load(name)).problem:
                results.append(Result(name, loaded.mistake, loaded.problem))
            else:
                results.append(judge(process, TASKS[name]))
    return Report(results)


def write_gradescope(report: Report | InputError, path: Path) -> None:
    """Gradescope's results.json, with a point for each function. A refused file scores 0."""
    record: dict[str, Any] = {"output_format": "text", "test_output_format": "text"}
    if isinstance(report, InputError):
        record |= {"score": 0, "output": escaped(error_text(report))}
    else:
        tests = [
            {
                "name": result.function,
                "score": int(result.passed),
                "max_score": 1,
                "status": "passed" if result.passed else "failed",
                "output": escaped(f"{heading(result)}\n{result.message}"),
            }
            for result in report.results
        ]
        score = sum(result.passed for result in report.results)
        record |= {"score": score, "output": report.summary, "tests": tests}
    with written(path) as temporary:
        temporary.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


def print_check(path: Path, expect: str | None, as_json: bool, gradescope: Path | None) -> int:
    """What `centroidlab check` does. Returns its exit status."""
    if gradescope and gradescope.suffix.lower() == ".py":
        text = N_("“{file}” is code. --gradescope takes the file to write, such as results.json.")
        raise InputError(text, file=gradescope.name)
    try:
        report = check_file(path, expect)
    except InputError as error:
        if gradescope:  # Without a file, the student would see only that the autograder failed.
            write_gradescope(error, gradescope)
        raise
    if gradescope:
        write_gradescope(report, gradescope)
    print(json.dumps(report.record(), indent=2) if as_json else report)
    return 0 if report.passed else 1
