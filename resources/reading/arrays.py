"""NumPy's .npy and .npz files. Nothing in them is ever unpickled."""

import math
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import frozen
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.data.dataset import Dataset, Text
from centroidlab.resources.reading.cells import cell_of
from centroidlab.resources.reading.grid import Grid, Row
from centroidlab.resources.reading.images import image_set
from centroidlab.resources.reading.notices import listed
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.refusals import decoding
from centroidlab.resources.reading.roles import are_classes, given_roles, is_label_name
from centroidlab.resources.reading.streams import DEFLATE_RATIO, most_bytes, opened, read_array
from centroidlab.resources.reading.table import Table, table_of


class _Header(NamedTuple):
    shape: tuple[int, ...]
    by_column: bool
    dtype: np.dtype[Any]


def _header(file: IO[bytes]) -> _Header:
    is_first = npy.read_magic(file) == (1, 0)
    with warnings.catch_warnings(action="ignore"):  # About headers that Python 2 wrote.
        return _Header(
            *(npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0)(file)
        )


def _array(file: IO[bytes], available: int, most_rows: int | None = None) -> NDArray[Any]:
    shape, by_column, dtype = _header(file)
    if dtype.hasobject:
        raise InputError(
            N_("It holds pickled Python objects, which are not safe to load. Save plain numbers.")
        )
    if most_rows and shape and not by_column:
        shape = (min(shape[0], most_rows), *shape[1:])
    array = read_array(file, shape, dtype, available)
    _check_text(array)
    return array.reshape(shape[::-1]).T if by_column else array


def _check_text(array: NDArray[Any]) -> None:
    """NumPy takes any four bytes for a letter, and fails only once the text is used."""
    for name in array.dtype.names or ():
        _check_text(array[name])
    if array.dtype.kind == "U":
        array.astype(array.dtype.newbyteorder("<")).tobytes().decode("utf-32-le")


def read_npy(path: Path, options: ReadOptions, is_preview: bool) -> Table | Dataset:
    with decoding(), opened(path) as file:
        array = _array(file, most_bytes(path), 2000 if is_preview else None)
    return from_array(path.name, array, None, ReadOptions(roles=options.roles))


def is_npz(path: Path) -> bool:
    with decoding(), zipfile.ZipFile(path) as archive:
        return any(name.endswith(".npy") for name in archive.namelist())


def read_npz(path: Path, options: ReadOptions, is_preview: bool) -> Table | Dataset:
    with decoding(), zipfile.ZipFile(path) as archive:
        members = {m.filename[:-4]: m for m in archive.infolist() if m.filename.endswith(".npy")}
        headers = {}
        for name, member in members.items():
            with archive.open(member) as file:
                headers[name] = _header(file)

        def load(name: str) -> NDArray[Any]:
            available = min(members[name].file_size, path.stat().st_size * DEFLATE_RATIO)
            with archive.open(members[name]) as file:
                return _array(file, available, 2000 if is_preview else None)

        chosen = options.sheet_among(list(members)) or max(headers, key=lambda n: _rank(headers[n]))
        partner = _labels_name(chosen, headers)
        array, labels = load(chosen), load(partner) if partner else None
    if labels is not None:
        array, labels = array[: len(labels)], labels.ravel()[: len(array)]
    found = from_array(path.name, array, labels, ReadOptions(sheet=chosen, roles=options.roles))
    others = [name for name in members if name not in (chosen, partner)]
    told = (Notice("sheet", {"sheet": chosen, "others": listed(others)}),)
    dataset = found.dataset if isinstance(found, Table) else found
    if others and options.sheet is None:
        dataset = replace(dataset, notices=told + dataset.notices)
    return (
        replace(found, dataset=dataset, sheets=(*members,)) if isinstance(found, Table) else dataset
    )


def _rank(header: _Header) -> tuple[bool, int]:
    """The data is the largest array of numbers."""
    return header.dtype.kind in "biufV", math.prod(header.shape)


def _labels_name(chosen: str, headers: dict[str, _Header]) -> str | None:
    """The array with one class for each row, as `y_train` has for `x_train`."""
    rows = headers[chosen].shape[:1]
    fitting = [
        name
        for name, header in headers.items()
        if name != chosen and header.shape in (rows, (*rows, 1)) and header.dtype.kind in "biufSU"
    ]
    twin = re.sub(r"^[xX](?![a-z])", "y", chosen).replace("images", "labels")
    named = [n for n in fitting if n.lower() == twin.lower()] or [
        name for name in fitting if is_label_name(name) or name in ("y", "Y", "arr_1")
    ]
    return named[0] if named and len(headers[chosen].shape) > 1 else None


def from_array(
    name: str, array: NDArray[Any], labels: NDArray[Any] | None, options: ReadOptions
) -> Table | Dataset:
    """A table, or with more than two axes an image set."""
    texts = {}
    if labels is not None and labels.dtype.kind in "SU":
        texts["class"] = Text.of([cell_of(label) for label in labels.tolist()])
    elif labels is not None:
        is_class = are_classes(labels) or len(np.unique(labels)) <= min(
            limits.CLASSES, len(labels) / 2
        )
        texts["class" if is_class else "y"] = Text.of(labels)
    if array.dtype.names and array.ndim == 1:
        return table_of(_records(array, options), name, is_preview=False)
    if array.dtype.kind not in "biuf":
        raise InputError(N_("It holds values of type {type}, not real numbers."), type=array.dtype)
    if array.ndim > 2:
        return image_set(name, array, texts)
    is_bytes = array.dtype in (np.uint8, np.bool_)
    with np.errstate(all="ignore"):
        values = array.reshape(len(array), -1).astype(
            np.uint8 if is_bytes else np.float64, order="C", copy=False
        )
    columns = tuple(f"x{i}" for i in range(values.shape[1]))
    dataset = Dataset(name, frozen(values), columns, texts, header=(*columns, *texts))
    for column, role in given_roles(dataset.names, options.roles).items():
        if role == "name" and column in columns:
            dataset = _with_text(dataset, column)
    return Table(dataset, options, unnamed=frozenset(dataset.names))


def _with_text(dataset: Dataset, column: str) -> Dataset:
    """Row names are text."""
    return replace(
        dataset,
        values=frozen(
            np.ascontiguousarray(np.delete(dataset.values, dataset.columns.index(column), 1))
        ),
        columns=tuple(name for name in dataset.columns if name != column),
        texts={**dataset.texts, column: dataset.as_text(column)},
    )


def _records(array: NDArray[Any], options: ReadOptions) -> Grid:
    """An array with named fields."""

    def rows() -> Iterator[Row]:
        for line, record in enumerate(array, 1):
            yield Row(line, [cell_of(value) for value in record.tolist()])

    fields = [(name, array.dtype[name].kind in "iuf") for name in array.dtype.names or ()]
    return Grid(rows, len(array), options, (), declared=fields)
