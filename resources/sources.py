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
from centroidlab.resources.experiment import Experiment, Origin
from centroidlab.resources.language import _
from centroidlab.resources.reading import Pasted, ReadOptions, read
from centroidlab.resources.replays import REPLAYS, replay_settings

Source = str | os.PathLike[str] | Pasted


def load(source: Source, options: ReadOptions | None = None, **settings: Any) -> Dataset:
    """The data of a source. A `Run` on it takes the source's settings, and any given here."""
    experiment = open_source(source, options)
    return replace(experiment.dataset, defaults=experiment.settings.changed(**settings))


def experiment_of(source: Source | Dataset | Experiment | ArrayLike) -> Experiment:
    """For Python callers, who may bring anything."""
    if isinstance(source, Experiment):
        return source
    if isinstance(source, str | os.PathLike | Pasted):
        return open_source(source)
    dataset = source if isinstance(source, Dataset) else Dataset.of(source)
    return Experiment(dataset, dataset.defaults)


def open_source(source: Source, options: ReadOptions | None = None) -> Experiment:
    """A built-in name wins over a file of that name, which `./name` reaches."""
    if isinstance(source, str):
        if source in BUILTINS:
            return Experiment(builtin(source), builtin(source).defaults, source=source)
        if source in REPLAYS:
            data = REPLAYS[source].data
            return Experiment(builtin(data), replay_settings(source), source=data, replay=source)
        if not source or not (os.path.lexists(source) or set(source) & set("./\\")):
            names = [name for group in catalogue().values() for name in group]
            raise InputError(
                N_("There is no built-in data or file called “{name}”. Try: {choices}."),
                name=source,
                choices=", ".join(get_close_matches(source.lower(), names) or BUILTINS),
            )
    origin = Origin(
        source if isinstance(source, Pasted) else Path(source), options or ReadOptions()
    )
    dataset = read(origin.source, origin.options)
    return Experiment(dataset, dataset.defaults, origin=origin)


def catalogue() -> dict[str, dict[str, str]]:
    """Under each heading, every built-in name with a line about it."""
    return {
        _("Data"): {name: _(each.summary) for name, each in BUILTINS.items()},
        _("Replays"): {name: _(each.title) for name, each in REPLAYS.items()},
    }
