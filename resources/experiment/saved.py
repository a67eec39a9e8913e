"""Saving an experiment as a .clab file, and opening one. `schema.py` has the format."""

import zipfile
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
from msgspec import Struct

from centroidlab.algorithms import Edit, InputError, Settings
from centroidlab.algorithms.base.options import OPTIONS
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.data.builtin import BUILTINS, builtin
from centroidlab.resources.data.replays import REPLAYS
from centroidlab.resources.experiment import schema
from centroidlab.resources.experiment.archive import (
    ChangedMeanwhile,
    Damaged,
    Fingerprint,
    fingerprint,
    has_changed,
    open_archive,
    read_entry,
    require,
    write_entry,
)
from centroidlab.resources.experiment.experiment import Experiment, Origin, Rival, View
from centroidlab.resources.experiment.saved_data import put_together, taken_apart
from centroidlab.resources.files import written
from centroidlab.resources.reading.refusals import naming

RECORD = "experiment.json"
LARGEST_RECORD = 2**30

Part = TypeVar("Part", bound=Struct)


def save(experiment: Experiment, path: Path, replacing: Fingerprint | None = None) -> Fingerprint:
    """With `replacing`, a file that has changed since it had that fingerprint is left alone."""
    data, arrays = (experiment.source, {}) if experiment.source else taken_apart(experiment.dataset)
    text = msgspec.json.encode(_record(experiment, data))
    try:  # Never write what could not be opened again.
        schema.read_record(text, schema.VERSION)
    except msgspec.ValidationError as error:
        template = N_("Cannot write “{file}”: {cause}.")
        raise InputError(template, file=path.name, cause=error) from error
    with written(path) as temporary:
        with zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(RECORD, text)
            for name, array in arrays.items():
                write_entry(archive, name, array.reshape(-1).view(np.uint8).data)
        if replacing is not None and has_changed(path, replacing):
            raise ChangedMeanwhile
    return fingerprint(archive)


def open_saved(path: Path) -> Experiment:
    with naming(path.name):
        file = path.open("rb")
    try:
        with file, open_archive(file) as archive:
            text = bytes(read_entry(archive, RECORD, LARGEST_RECORD))
            try:
                version = msgspec.json.decode(text, type=schema.Header).version
                record = schema.read_record(text, version) if version <= schema.VERSION else None
            except (RecursionError, UnicodeDecodeError) as error:
                raise Damaged(error) from error
            if record is not None:
                return _experiment(record, archive, Origin(path, fingerprint=fingerprint(archive)))
    except (Damaged, InputError, msgspec.DecodeError) as error:
        raise InputError(
            N_("“{file}” is damaged, or is not a saved experiment ({cause})."),
            file=path.name,
            cause=error,
        ) from error
    raise InputError(
        N_("“{file}” was saved by a newer Centroid Lab (format {version}). Update to open it."),
        file=path.name,
        version=version,
    )


def _options_of(settings: Settings) -> schema.Options:
    """Every method's options, so that those of a method not in use are kept too."""
    chosen = dict(settings.options)
    return {
        name: {option.name: chosen.get(option.name, option.default) for option in options}
        for name, options in OPTIONS.items()
    }


def _record(experiment: Experiment, data: str | schema.Data) -> schema.Record:
    runs = tuple(
        schema.Run(
            _part(schema.Settings, run.settings),
            _options_of(run.settings),
            tuple(_part(schema.Edit, edit) for edit in run.edits),
        )
        for run in (Rival(experiment.settings, experiment.edits), *experiment.rivals)
    )
    focus = experiment.view.focus and _part(schema.Focus, experiment.view.focus)
    view = _part(schema.View, experiment.view, focus=focus)
    header = {"format": "centroidlab", "version": schema.VERSION}
    return _part(schema.Record, experiment, **header, data=data, runs=runs, view=view)


def _part(kind: type[Part], source: object, **given: Any) -> Part:
    """A part of the record. What is not given is `source`'s attribute of the same name."""
    names = (name for name in kind.__struct_fields__ if name not in given)
    return kind(**{name: getattr(source, name) for name in names}, **given)


def _fields(part: Struct) -> dict[str, Any]:
    """A part's attributes by name, and likewise those of any part in it."""
    pairs = msgspec.structs.asdict(part).items()
    return {name: _fields(value) if isinstance(value, Struct) else value for name, value in pairs}


def _experiment(record: schema.Record, archive: zipfile.ZipFile, origin: Origin) -> Experiment:
    source = record.data if isinstance(record.data, str) else ""
    require(record.replay in ("", *REPLAYS), "replay")
    require(isinstance(record.data, schema.Data) or source in BUILTINS, "data")
    main, *rivals = map(_run, record.runs)
    return Experiment(
        builtin(source) if isinstance(record.data, str) else put_together(archive, record.data),
        main.settings,
        source=source,
        replay=record.replay,
        start_is_chosen=record.start_is_chosen,
        edits=main.edits,
        rivals=tuple(rivals),
        position=record.position,
        view=msgspec.convert(_fields(record.view), View),
        drawing=record.drawing,
        notes=record.notes,
        origin=origin,
    )


def _run(run: schema.Run) -> Rival:
    known = {name: {option.name for option in options} for name, options in OPTIONS.items()}
    algorithm, own = run.settings.algorithm, run.options.get(run.settings.algorithm, {})
    require(algorithm not in known or own.keys() <= known[algorithm], "options")
    # Another method's option has no effect on this run, so one that is unknown here can go.
    flat = {
        option: value
        for name, options in (*run.options.items(), (algorithm, own))
        for option, value in options.items()
        if option in known.get(name, ())
    }
    settings = Settings().changed(**flat | _fields(run.settings))
    return Rival(settings, tuple(msgspec.convert(_fields(edit), Edit) for edit in run.edits))
