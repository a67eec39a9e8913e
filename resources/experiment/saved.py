"""The .clab file: a zip of one JSON record and the data's arrays. `docs/saving.md` describes it."""

import math
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from centroidlab.algorithms import Dataset, Edit, InputError, Notice, Settings
from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import frozen
from centroidlab.algorithms.base.chunks import Cancelled, checkpoint, slices
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.data.dataset import Photo, Text
from centroidlab.resources.data.builtin import BUILTINS, builtin
from centroidlab.resources.data.replays import REPLAYS
from centroidlab.resources.experiment import board
from centroidlab.resources.experiment.experiment import END, Experiment, Origin, Rival, View
from centroidlab.resources.files import written
from centroidlab.resources.reading.notices import NOTICES
from centroidlab.resources.reading.refusals import naming
from centroidlab.resources.reading.streams import PIECE

VERSION = 1
RECORD = "experiment.json"
LARGEST_RECORD = 2**30

Count = Annotated[int, Meta(ge=1)]
DrawnPoint = tuple[
    Annotated[float, Meta(ge=0, le=board.WIDTH)],
    Annotated[float, Meta(ge=0, le=board.HEIGHT)],
    Annotated[int, Meta(ge=0, lt=len(board.CLASSES))],
]


class _Header(Struct):
    format: Literal["centroidlab"]
    version: Count


class _Data(Struct):
    """The user's own data, but for its arrays."""

    name: str
    rows: Count
    columns: Annotated[tuple[str, ...], Meta(min_length=1)]
    dtype: Literal["|u1", "<f8"]
    texts: dict[str, tuple[str, ...]]
    header: tuple[str, ...]
    clustered: tuple[str, ...]
    label: str | None
    row_names: str | None
    has_weights: bool
    image_shape: tuple[Count, Count] | None
    photo_shape: tuple[Count, Count] | None
    has_alpha: bool
    notices: tuple[Notice, ...]


class _Record(_Header):
    data: str | _Data
    """A built-in name, or the data itself."""
    settings: Settings
    replay: str
    start_is_chosen: bool
    edits: tuple[Edit, ...]
    rivals: Annotated[tuple[Rival, ...], Meta(max_length=3)]
    position: Annotated[int, Meta(ge=0, le=END)]
    view: View
    drawing: Annotated[tuple[DrawnPoint, ...], Meta(max_length=board.MOST_POINTS)]
    notes: str


_SHARED = [name for name in _Record.__struct_fields__ if name not in ("format", "version", "data")]
"""The fields that a record and an experiment have in common."""


def save(experiment: Experiment, path: Path) -> None:
    data, arrays = (
        (experiment.source, {}) if experiment.source else _taken_apart(experiment.dataset)
    )
    shared = {name: getattr(experiment, name) for name in _SHARED}
    record = msgspec.json.encode(_Record("centroidlab", VERSION, data, **shared))
    with (
        written(path) as temporary,
        zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        archive.writestr(RECORD, record)
        for name, array in arrays.items():
            content = array.reshape(-1).view(np.uint8)
            with archive.open(name, "w", force_zip64=True) as entry:
                for piece in slices(len(content), PIECE):
                    checkpoint(piece.start / len(content))
                    entry.write(content[piece].data)


def _taken_apart(dataset: Dataset) -> tuple[_Data, dict[str, NDArray[Any]]]:
    photo, alpha = dataset.photo, dataset.photo.alpha if dataset.photo else None
    dtype: Literal["|u1", "<f8"] = "|u1" if dataset.values.dtype == np.uint8 else "<f8"
    parts = {
        "values": (dataset.values, dtype),
        "weights": (dataset.weights, "<i8"),
        "pixels": (photo.pixels if photo else None, "<i4"),
        "alpha": (alpha, "|u1"),
        **{f"text-{i}": (text.codes, "<i4") for i, text in enumerate(dataset.texts.values())},
    }
    data = _Data(
        dataset.name,
        len(dataset.values),
        dataset.columns,
        dtype,
        {name: text.levels for name, text in dataset.texts.items()},
        dataset.header,
        dataset.clustered,
        dataset.label,
        dataset.row_names,
        dataset.weights is not None,
        dataset.image_shape,
        (photo.pixels.shape[0], photo.pixels.shape[1]) if photo else None,
        alpha is not None,
        dataset.notices,
    )
    present = ((name, array, kind) for name, (array, kind) in parts.items() if array is not None)
    return data, {name: np.ascontiguousarray(array, kind) for name, array, kind in present}


def open_saved(path: Path) -> Experiment:
    with naming(path.name):
        file = path.open("rb")
    try:
        with file, zipfile.ZipFile(file) as archive:
            _require(archive.getinfo(RECORD).file_size <= LARGEST_RECORD, RECORD)
            text = archive.read(RECORD)
            if (version := msgspec.json.decode(text, type=_Header).version) <= VERSION:
                return replace(_experiment(archive, text), origin=Origin(path))
    except (Cancelled, MemoryError):
        raise
    except Exception as error:  # Each way of packing a zip has errors of its own.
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


def _require(condition: object, part: str) -> None:
    if not condition:
        raise ValueError(f"invalid {part}")


def _experiment(archive: zipfile.ZipFile, text: bytes) -> Experiment:
    record = msgspec.json.decode(text, type=_Record)
    _require(record.replay in ("", *REPLAYS), "replay")
    shared = {name: getattr(record, name) for name in _SHARED}
    if isinstance(record.data, str):
        _require(record.data in BUILTINS, "data")
        return Experiment(builtin(record.data), source=record.data, **shared)
    return Experiment(_put_together(archive, record.data), **shared)


def _put_together(archive: zipfile.ZipFile, data: _Data) -> Dataset:
    n, d, names = data.rows, len(data.columns), [*data.columns, *data.texts]
    limits.check_size(n, len(names))
    _require(
        len(set(names)) == len(names) and sorted(data.header or names) == sorted(names), "header"
    )
    _require({*data.clustered} <= {*data.columns} and data.label in (None, *names), "roles")
    _require(data.row_names in (None, *data.texts), "row names")
    _require(data.image_shape is None or math.prod(data.image_shape) == d, "image shape")
    for notice in data.notices:
        _require(NOTICES[notice.code].format(**notice.values), "notice")
        _require("clusters" not in notice.values, "notice")
        msgspec.convert(notice.values.get("words", {}), dict[str, list[tuple[int, str]]])

    def whole_numbers(name: str, dtype: str, shape: tuple[int, ...], low: int, end: int) -> Any:
        array = _array(archive, name, dtype, shape)
        _require(low <= array.min() and array.max() < end, name)
        return array

    photo = weights = None
    if shape := data.photo_shape:
        _require(math.prod(shape) <= limits.PIXELS and (d, data.dtype) == (3, "|u1"), "photo")
        alpha = _array(archive, "alpha", "|u1", shape) if data.has_alpha else None
        photo = Photo(whole_numbers("pixels", "<i4", shape, -1, n), alpha)
    if data.has_weights:
        weights = whole_numbers("weights", "<i8", (n,), 1, 2**31)
    texts = {
        name: Text(levels, whole_numbers(f"text-{i}", "<i4", (n,), -1, len(levels)))
        for i, (name, levels) in enumerate(data.texts.items())
    }
    return Dataset(
        data.name,
        _array(archive, "values", data.dtype, (n, d)),
        data.columns,
        texts,
        data.header,
        data.clustered,
        data.label,
        data.row_names,
        weights,
        data.image_shape,
        photo,
        notices=data.notices,
    )


def _array(archive: zipfile.ZipFile, name: str, dtype: str, shape: tuple[int, ...]) -> NDArray[Any]:
    """Memory grows only with the bytes that are really there, whatever the record claims."""
    size, content = math.prod(shape) * np.dtype(dtype).itemsize, bytearray()
    _require(archive.getinfo(name).file_size == size, name)
    with archive.open(name) as entry:
        while piece := entry.read(PIECE):
            content += piece
            checkpoint(len(content) / size)
    return frozen(np.frombuffer(content, dtype).reshape(shape))
