"""From the name of a source to its data and settings."""

import os
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from centroidlab.algorithms import Dataset, InputError
from centroidlab.algorithms.problems import N_
from centroidlab.resources.builtin import BUILTINS, builtin
from centroidlab.resources.experiment import Experiment
from centroidlab.resources.replays import REPLAYS, replay_settings

Source = str | os.PathLike[str]


def load(source: Source, **settings: Any) -> Dataset:
    """The data of a source. A `Run` on it takes the source's settings, and any given here."""
    experiment = open_source(source)
    return replace(experiment.dataset, defaults=experiment.settings.changed(**settings))


def open_source(source: Source) -> Experiment:
    name = os.fspath(source)
    if name in BUILTINS:
        return Experiment(builtin(name), builtin(name).defaults, source=name)
    if name in REPLAYS:
        data = REPLAYS[name].data
        return Experiment(builtin(data), replay_settings(name), source=data, replay=name)
    raise InputError(
        N_("There is no built-in data or file called “{name}”. Try: {choices}."),
        name=name,
        choices=", ".join(get_close_matches(name.lower(), [*BUILTINS, *REPLAYS]) or BUILTINS),
    )
