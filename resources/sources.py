"""From the name of a source, or a file, to its data and settings."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from centroidlab.algorithms import Dataset
from centroidlab.algorithms.base.language import _
from centroidlab.resources.data.builtin import BUILTINS, builtin
from centroidlab.resources.data.exercises import EXERCISES
from centroidlab.resources.data.replays import REPLAYS
from centroidlab.resources.experiment import choices
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.experiment.opening import Source, open_data
from centroidlab.resources.lessons import course
from centroidlab.resources.reading import Pasted, ReadOptions


def load(source: Source, options: ReadOptions | None = None, **settings: Any) -> Dataset:
    """The data of a source. A `Run` on it takes the source's settings, and any given here."""
    experiment = open_source(source, options)
    edits = () if settings else experiment.edits
    return replace(
        experiment.dataset, defaults=experiment.settings.changed(**settings), edits=edits
    )


def experiment_of(source: Source | Dataset | Experiment | ArrayLike) -> Experiment:
    """For Python callers, who may bring anything."""
    if isinstance(source, Experiment):
        return source
    if isinstance(source, str | os.PathLike | Pasted):
        return open_source(source)
    dataset = source if isinstance(source, Dataset) else Dataset.of(source)
    is_builtin = dataset.name in BUILTINS and dataset.values is builtin(dataset.name).values
    name = dataset.name if is_builtin else ""
    return Experiment(replace(dataset, edits=()), dataset.defaults, name, edits=dataset.edits)


def open_source(source: Source, options: ReadOptions | None = None) -> Experiment:
    """Data, an exercise, a replay, a saved experiment or a lesson."""
    lesson = course().get(source, source) if isinstance(source, str) else source
    if isinstance(lesson, Pasted) or Path(lesson).suffix.lower() != ".lesson":
        return open_data(source, options, course())
    from centroidlab.resources.lessons.pages import open_page
    from centroidlab.resources.lessons.script import read_lesson
    from centroidlab.resources.lessons.texts import check_texts

    read = read_lesson(Path(lesson))
    if source not in course():
        check_texts(read)
    return open_page(read, 0, {})


def catalogue() -> dict[str, dict[str, str]]:
    """Under each heading, every built-in name with a line about it."""
    from centroidlab.resources.lessons.script import builtin_lesson

    return {
        _("Data"): {name: _(each.summary) for name, each in BUILTINS.items()},
        _("Exercises"): {name: f"{_(e.title)} ({_(e.source)})" for name, e in EXERCISES.items()},
        _("Replays"): {name: _(each.title) for name, each in REPLAYS.items()},
        _("Lessons"): {name: _(builtin_lesson(name).script.title) for name in course()},
    }


def with_flags(experiment: Experiment, **flags: Any) -> Experiment:
    """Flags override what a source sets. A lesson's page is set again with them."""
    if not flags or (progress := experiment.lesson) is None:
        return choices.overridden(experiment, **flags)
    from centroidlab.resources.lessons.pages import open_page

    return open_page(progress.lesson, progress.number, {**progress.flags, **flags})
