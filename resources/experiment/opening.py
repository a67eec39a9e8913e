"""From a built-in name or a data file to a new experiment."""

import os
from collections.abc import Iterable
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.data.builtin import BUILTINS, builtin
from centroidlab.resources.data.exercises import EXERCISES
from centroidlab.resources.data.replays import REPLAYS, replay_settings
from centroidlab.resources.experiment.experiment import Experiment, Origin, is_saved_file
from centroidlab.resources.experiment.work import as_given
from centroidlab.resources.reading import Pasted, ReadOptions, read
from centroidlab.resources.reading.typed import typed_points

Source = str | os.PathLike[str] | Pasted


def open_data(
    source: Source, options: ReadOptions | None = None, other_names: Iterable[str] = ()
) -> Experiment:
    """Any source but a lesson. A built-in name wins over a file's, which `./name` reaches.

    `other_names` are suggested too, for a name that is misspelt.
    """
    if isinstance(source, str):
        if source in BUILTINS:
            return Experiment(builtin(source), builtin(source).defaults, source=source)
        if source in REPLAYS:
            data = REPLAYS[source].data
            return as_given(Experiment(builtin(data), replay_settings(source), data, source))
        if source in EXERCISES:
            return _exercise(source)
        if not source or not (os.path.lexists(source) or set(source) & set("./\\")):
            raise no_such_name(source, other_names)
    origin = Origin(
        source if isinstance(source, Pasted) else Path(source), options or ReadOptions()
    )
    if isinstance(origin.source, Path) and is_saved_file(origin.source):
        from centroidlab.resources.experiment.saved import open_saved

        return open_saved(origin.source)
    dataset = read(origin.source, origin.options)
    only_copy = hash(source) if isinstance(source, Pasted) else None
    return Experiment(dataset, dataset.defaults, origin=origin, only_copy=only_copy)


def _exercise(name: str) -> Experiment:
    """Its data goes by its name, which is how a saved copy finds its words again."""
    dataset = replace(read(typed_points(EXERCISES[name].lines), ReadOptions()), name=name)
    settings = dataset.defaults.changed(**EXERCISES[name].settings)
    return as_given(Experiment(dataset, settings, start_is_chosen=True))


def no_such_name(name: str, other_names: Iterable[str] = ()) -> InputError:
    near = get_close_matches(name.lower(), [*BUILTINS, *EXERCISES, *REPLAYS, *other_names])
    return InputError(
        N_("There is no built-in data or file called “{name}”. Try: {choices}."),
        name=name,
        choices=", ".join(near or BUILTINS),
    )
