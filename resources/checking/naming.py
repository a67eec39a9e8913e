"""What naming a student's file does to an experiment. Nothing here runs the code."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from centroidlab.resources.checking.source import functions_named
from centroidlab.resources.checking.tasks import TASKS_OF
from centroidlab.resources.experiment.choices import with_choice
from centroidlab.resources.experiment.experiment import END, Experiment, StudentFile

PLAIN_SETTINGS: dict[str, dict[str, Any]] = {
    "kmeans": {"distance": "euclidean"},
    "gaussian": {"covariance": "full", "hard": False, "fixed": ()},
}
"""With these, a method's steps are just the two functions that students write."""


def student_file(path: Path) -> StudentFile:
    names = functions_named(path)
    methods = [m for m, tasks in TASKS_OF.items() if any(task.name in names for task in tasks)]
    return StudentFile(path.absolute(), tuple(methods or TASKS_OF), stamp_of(path))


def stamp_of(path: Path) -> tuple[int, ...]:
    """It changes whenever the file is saved. Empty while there is no file."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_mtime_ns, status.st_size, status.st_ino


def with_student_file(experiment: Experiment, file: StudentFile) -> Experiment:
    """In Compare, with a method that the file has, at the step where the two runs part."""
    experiment, settings = replace(experiment, lesson=None), experiment.settings
    method = settings.algorithm if settings.algorithm in file.methods else file.methods[0]
    wanted = {"algorithm": method, **PLAIN_SETTINGS[method]}
    if changes := {name: v for name, v in wanted.items() if getattr(settings, name) != v}:
        experiment = with_choice(experiment, **changes)
    return replace(experiment, student=file).viewed(tab="compare", pick=None).at(END)


def with_code_of(old: Experiment, new: Experiment) -> Experiment:
    """Code that is on show goes on to other data, unless that comes with another kind of run."""
    suits = new.settings.algorithm in TASKS_OF and not new.replay and old.view.tab == "compare"
    return with_student_file(new, old.student) if old.student and suits else new
