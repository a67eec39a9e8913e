"""The user's own data in a .clab file: a description in the record, and arrays beside it."""

import math
import zipfile
from typing import Any, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms import Dataset, Notice
from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import frozen
from centroidlab.algorithms.data import matrix
from centroidlab.algorithms.data.as_typed import AsTyped
from centroidlab.algorithms.data.dataset import Photo, Text
from centroidlab.resources.experiment import schema
from centroidlab.resources.experiment.archive import Damaged, read_entry, require
from centroidlab.resources.reading.notices import NOTICES

LARGEST_BLOCK = 2**31


def taken_apart(dataset: Dataset) -> tuple[schema.Data, dict[str, NDArray[Any]]]:
    photo, alpha = dataset.photo, dataset.photo.alpha if dataset.photo else None
    dtype: Literal["|u1", "<f8"] = "|u1" if dataset.values.dtype == np.uint8 else "<f8"
    parts = {
        "values": (dataset.values, dtype),
        "weights": (dataset.weights, "<i8"),
        "pixels": (photo.pixels if photo else None, "<i4"),
        "alpha": (alpha, "|u1"),
        "distances": (dataset.distances, "<f8"),
        **{f"text-{i}": (text.codes, "<i4") for i, text in enumerate(dataset.texts.values())},
    }
    as_typed = None
    if typed := dataset.as_typed:
        as_typed = schema.AsTyped(typed.separator, typed.decimal, typed.names, len(typed.blocks))
        cells = (np.frombuffer(block, np.uint8) for block in typed.blocks)
        parts |= {f"cells-{i}": (block, "|u1") for i, block in enumerate(cells)}
    data = schema.Data(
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
        tuple(schema.Notice(notice.code, dict(notice.values)) for notice in dataset.notices),
        as_typed,
        dataset.distances is not None,
    )
    present = ((name, array, kind) for name, (array, kind) in parts.items() if array is not None)
    return data, {name: np.ascontiguousarray(array, kind) for name, array, kind in present}


def put_together(archive: zipfile.ZipFile, data: schema.Data) -> Dataset:
    n, d, names = data.rows, len(data.columns), [*data.columns, *data.texts]
    limits.check_size(n, len(names))
    require(
        len(set(names)) == len(names) and sorted(data.header or names) == sorted(names), "header"
    )
    require({*data.clustered} <= {*data.columns} and data.label in (None, *names), "roles")
    require(data.row_names in (None, *data.texts), "row names")
    require(data.image_shape is None or math.prod(data.image_shape) == d, "image shape")

    def whole_numbers(name: str, dtype: str, shape: tuple[int, ...], low: int, end: int) -> Any:
        array = _array(archive, name, dtype, shape)
        require(low <= array.min() and array.max() < end, name)
        return array

    photo = weights = distances = None
    if data.has_distances:
        require(n <= matrix.MOST_ROWS and not (data.has_weights or data.image_shape), "distances")
        matrix.check_distances(distances := _array(archive, "distances", "<f8", (n, n)))
    if shape := data.photo_shape:
        require(math.prod(shape) <= limits.PIXELS and (d, data.dtype) == (3, "|u1"), "photo")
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
        notices=tuple(map(_notice, data.notices)),
        as_typed=_as_typed(archive, data.as_typed, n) if data.as_typed else None,
        distances=distances,
    )


def _as_typed(archive: zipfile.ZipFile, saved: schema.AsTyped, rows: int) -> AsTyped:
    entries = (read_entry(archive, f"cells-{i}", LARGEST_BLOCK) for i in range(saved.blocks))
    blocks, width = tuple(map(bytes, entries)), len(saved.names)
    counts = [block.count(0) for block in blocks]
    is_whole = width and all(count and count % width == 0 for count in counts)
    require(is_whole and sum(counts) == rows * width, "cells")
    require(saved.separator in (",", ";", "\t", "|") and saved.decimal in (".", ","), "separator")
    return AsTyped(saved.separator, saved.decimal, saved.names, blocks)


def _notice(saved: schema.Notice) -> Notice:
    """A saved notice. It is refused if it lacks a value that its sentence needs."""
    require(saved.code in NOTICES and "clusters" not in saved.values, "notice")
    try:
        sentence = NOTICES[saved.code].format_map(saved.values)
    except (KeyError, OverflowError, TypeError, ValueError) as error:
        raise Damaged("invalid notice") from error
    require(len(sentence) <= schema.LONGEST_NAME, "notice")
    msgspec.convert(saved.values.get("words", {}), dict[str, list[tuple[int, schema.Text]]])
    return Notice(saved.code, saved.values)


def _array(archive: zipfile.ZipFile, name: str, dtype: str, shape: tuple[int, ...]) -> NDArray[Any]:
    size = math.prod(shape) * np.dtype(dtype).itemsize
    content = read_entry(archive, name, size)
    require(len(content) == size, name)
    return frozen(np.frombuffer(content, dtype).reshape(shape))
