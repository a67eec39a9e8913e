"""From the name of a source, or a file, to its data and settings."""

import os
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from centroidlab.algorithms import Dataset, InputError
from centroidlab.algorithms.problems import N_
from centroidlab.resources.builtin import BUILTINS, builtin
from centroidlab.resources.experiment import Experiment, Origin, is_saved_file
from centroidlab.resources.language import _
from centroidlab.resources.lessons import course
from centroidlab.resources.reading import Pasted, ReadOptions, read
from centroidlab.resources.replays import REPLAYS, replay_settings

Source = str | os.PathLike[str] | Pasted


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
    """Data, a replay, a saved experiment or a lesson."""
    lesson = course().get(source, source) if isinstance(source, str) else source
    if isinstance(lesson, Pasted) or Path(lesson).suffix.lower() != ".lesson":
        return open_data(source, options)
    from centroidlab.resources.lessons.pages import open_page
    from centroidlab.resources.lessons.script import read_lesson

    return open_page(read_lesson(Path(lesson)), 0, {})


def open_data(source: Source, options: ReadOptions | None = None) -> Experiment:
    """Any source but a lesson. A built-in name wins over a file's, which `./name` reaches."""
    if isinstance(source, str):
        if source in BUILTINS:
            return Experiment(builtin(source), builtin(source).defaults, source=source)
        if source in REPLAYS:
            data = REPLAYS[source].data
            return Experiment(builtin(data), replay_settings(source), source=data, replay=source)
        if not source or not (os.path.lexists(source) or set(source) & set("./\\")):
            near = get_close_matches(source.lower(), [*BUILTINS, *REPLAYS, *course()])
            raise InputError(
                N_("There is no built-in data or file called “{name}”. Try: {choices}."),
                name=source,
                choices=", ".join(near or BUILTINS),
            )
    origin = Origin(
        source if isinstance(source, Pasted) else Path(source), options or ReadOptions()
    )
    if isinstance(origin.source, Path) and is_saved_file(origin.source):
        from centroidlab.resources.saved import open_saved

        return open_saved(origin.source)
    dataset = read(origin.source, origin.options)
    return Experiment(dataset, dataset.defaults, origin=origin)


def catalogue() -> dict[str, dict[str, str]]:
    """Under each heading, every built-in name with a line about it."""
    from centroidlab.resources.lessons.script import builtin_lesson

    return {
        _("Data"): {name: _(each.summary) for name, each in BUILTINS.items()},
        _("Replays"): {name: _(each.title) for name, each in REPLAYS.items()},
        _("Lessons"): {name: _(builtin_lesson(name).script.title) for name in course()},
    }
