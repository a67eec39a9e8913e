"""NumPy's .npy and .npz files, and MATLAB's by way of .npz. Nothing is ever unpickled."""

import io
import math
import re
import tokenize
import warnings
import zipfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, TypeVar

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.data.dataset import Dataset, Text
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.refusals import UNPACKING_ERRORS, ZIP_ERRORS, decoding, no_rows
from centroidlab.resources.reading.streams import read_array
from centroidlab.resources.reading.tables import roles
from centroidlab.resources.reading.tables.cells import cell_of, tidy
from centroidlab.resources.reading.tables.grid import Grid, Row
from centroidlab.resources.reading.tables.table import table_of

T = TypeVar("T")
Array = NDArray[Any]
Header = tuple[tuple[int, ...], bool, np.dtype[Any]]
"""The shape, whether the values are stored column by column, and their type."""


def _header(file: IO[bytes]) -> Header:
    errors = ValueError, SyntaxError, TypeError, IndexError, RecursionError, tokenize.TokenError
    with decoding(*errors), warnings.catch_warnings(action="ignore"):  # About Python 2's headers.
        version = npy.read_magic(file)
        if version >= (3, 0):  # As version 2, but in UTF-8.
            text = file.read(min(int.from_bytes(file.read(4), "little"), 10**6)).decode()
            escaped = text.encode("ascii", "backslashreplace")
            file = io.BytesIO(len(escaped).to_bytes(4, "little") + escaped)
        return (npy.read_array_header_1_0 if version == (1, 0) else npy.read_array_header_2_0)(file)


def npy_array(file: IO[bytes]) -> Array:
    shape, by_column, dtype = _header(file)
    if dtype.hasobject:
        raise InputError(
            N_("It holds pickled Python objects, which are not safe to load. Save plain numbers.")
        )
    array = read_array(file, shape, dtype)
    _check_text(array)
    return array.reshape(shape[::-1]).T if by_column else array


def _check_text(array: Array) -> None:
    """NumPy takes any four bytes for a letter, and fails only once the text is used."""
    for name in array.dtype.names or ():
        _check_text(array[name])
    if array.dtype.kind == "U":
        with decoding(UnicodeError):
            array.astype(array.dtype.newbyteorder("<")).tobytes().decode("utf-32-le")


def npz_arrays(file: Path | IO[bytes], options: ReadOptions) -> tuple[dict[str, Array], list[str]]:
    """By name, the data and then its labels if it has any; and the names of all the arrays."""
    with decoding(*ZIP_ERRORS), zipfile.ZipFile(file) as archive:
        names = [name[:-4] for name in archive.namelist() if name.endswith(".npy")]
    if not (headers := {name: _from_entry(file, name, _header) for name in names}):
        raise no_rows()

    def rank(name: str) -> tuple[bool, bool, int]:
        shape, _, dtype = headers[name]
        return dtype.kind in "biufV", name == "X", math.prod(shape)

    chosen = options.chosen_among(names) or max(names, key=rank)
    shape = headers[chosen][0]
    twin = re.sub(r"^[xX](?![a-z])|^X", "y", chosen).replace("images", "labels").lower()
    fitting = [
        name
        for name, (other, _, dtype) in headers.items()
        if name != chosen and other in (shape[:1], (*shape[:1], 1)) and dtype.kind in "biufSU"
    ]
    labels = [name for name in fitting if name.lower() == twin] or [
        name for name in fitting if roles.is_label_name(name) or name in ("y", "Y", "arr_1", "gnd")
    ]
    used = [chosen, *labels[: len(shape) > 1]]
    return {name: _from_entry(file, name, npy_array) for name in used}, names


def _from_entry(file: Path | IO[bytes], name: str, read: Callable[[IO[bytes]], T]) -> T:
    with decoding(*ZIP_ERRORS), zipfile.ZipFile(file) as archive:
        entry = archive.open(f"{name}.npy")
    with entry, decoding(*UNPACKING_ERRORS):
        return read(entry)


def label_column(labels: Array | None) -> dict[str, Text]:
    """Called `class`, unless it holds too many numbers to be one."""
    if labels is None:
        return {}
    if labels.dtype.kind in "SU":
        return {"class": Text.of([tidy(cell_of(label)) for label in labels.ravel().tolist()])}
    text = Text.of(labels.ravel())
    is_class = roles.are_classes(labels) or len(text.levels) <= min(limits.CLASSES, len(labels) / 2)
    return {"class" if is_class else "y": text}


def array_table(array: Array, texts: dict[str, Text], options: ReadOptions) -> roles.Table:
    """From an array of rows, or of records with named fields."""
    if names := array.dtype.names:
        rows = (Row(at, list(map(cell_of, row.tolist()))) for at, row in enumerate(array.flat, 1))
        texts_at = {at for at, name in enumerate(names) if array.dtype[name].kind not in "biuf"}
        return table_of(Grid(rows, options, len(array), names, texts_at), is_preview=False)
    kind = np.uint8 if array.dtype in (np.uint8, np.bool_) and not options.missing else np.float64
    with np.errstate(all="ignore"):
        values = array.reshape(len(array), -1).astype(kind, order="C", copy=False)
    columns = tuple(f"x{place}" for place in range(values.shape[1]))
    dataset = Dataset("", values, columns, texts, header=(*columns, *texts))
    for name, role in roles.given_roles(dataset.names, options.roles).items():
        if role == "name" and name in columns:  # Row names are text.
            dataset = replace(
                dataset,
                values=np.ascontiguousarray(np.delete(values, columns.index(name), 1)),
                columns=tuple(other for other in columns if other != name),
                texts={**texts, name: dataset.as_text(name)},
            )
    return roles.Table(dataset, options, unnamed=columns)
