"""The way in for every source: tell its format, and hand it to that format's reader.

A file's first bytes decide, since its name is so often wrong. Each reader is imported only when
it is needed, so that a launch waits for none of them.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.chunks import row_chunks
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.resources.reading.options import Pasted, Preview, ReadOptions
from centroidlab.resources.reading.refusals import FILE_ERRORS, naming, problem_of

if TYPE_CHECKING:
    from centroidlab.resources.reading.table import Table
    from centroidlab.resources.reading.text import TextSource

PICTURES = (
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff"),
    *(".webp", ".avif", ".pgm", ".ppm"),
)
SUFFIXES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff", ".gz"),
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".npy", ".npz", "-ubyte"),
    *PICTURES,
)
LARGEST_FILE = 10**10
PREVIEW_ROWS = 50
PASTED = N_("Pasted data")

_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftypavi[fs]|BM....\0{4}",
    re.S,
)
_DOCUMENT = re.compile(rb"%PDF|PAR1|\x89HDF|MATLAB \d|SQLite|\s*(<[?!]|<html|\[?\s*\{\s*\")", re.I)
_AUTOMATIC = ReadOptions()


def read(source: Path | Pasted, options: ReadOptions = _AUTOMATIC) -> Dataset:
    """All of a table, an image set or a photo."""
    from centroidlab.resources.reading.images import as_images_if_pixels
    from centroidlab.resources.reading.roles import with_roles

    with _reading(source) as name:
        found = _open(source, name, options, is_preview=False)
        assert found is not None
        if isinstance(found, Dataset):
            return replace(found, name=name)
        dataset = with_roles(found.dataset, options.roles, found.unnamed)
        _check_numbers(dataset)
        return as_images_if_pixels(replace(dataset, name=name))


def preview(source: Path | Pasted, options: ReadOptions = _AUTOMATIC) -> Preview | None:
    """How the start of a table is understood, even if it has no numbers. None if it is no table."""
    from centroidlab.resources.reading.images import as_images_if_pixels
    from centroidlab.resources.reading.roles import roles_of, with_roles

    with _reading(source) as name:
        table = _open(source, name, options, is_preview=True)
        if table is None or isinstance(table, Dataset):
            return None
        dataset = with_roles(table.dataset, options.roles, table.unnamed)
        dataset = replace(dataset, label=as_images_if_pixels(dataset).label)
    names = dataset.names
    return Preview(
        table.options,
        table.sheets,
        names,
        roles_of(dataset),
        tuple(name not in dataset.texts for name in names),
        tuple(_shown_rows(dataset)),
        tuple(line[:1000] for line in table.lines[:PREVIEW_ROWS]),
    )


def _shown_rows(dataset: Dataset) -> Iterator[tuple[str, ...]]:
    for row, values in enumerate(dataset.values[:PREVIEW_ROWS].tolist()):
        cells = dict(zip(dataset.columns, numbers.in_full(values), strict=True))
        cells |= {name: text.at(row) for name, text in dataset.texts.items()}
        yield tuple(cells[name] for name in dataset.names)


@contextmanager
def _reading(source: Path | Pasted) -> Iterator[str]:
    """Gives the source's name, and puts it before every refusal."""
    if isinstance(source, Path):
        # A file's name may be in no encoding at all.
        name = (source.absolute().name or str(source)).encode(errors="replace").decode()
        with naming(name):
            yield name
        return
    try:
        yield PASTED
    except FILE_ERRORS as error:
        template = N_("Cannot read the pasted text. {problem}")
        raise InputError(template, problem=problem_of(error)) from error


def _open(
    source: Path | Pasted, name: str, options: ReadOptions, is_preview: bool
) -> "Table | Dataset | None":
    """None for a preview of what is plainly no table."""
    from centroidlab.resources.reading import arrays, idx, photo, table, text

    if isinstance(source, Pasted):
        pasted = _text_table(text.pasted_text(source.text), name, options, is_preview)
        notices = tuple(notice for notice in pasted.dataset.notices if notice.code != "no-header")
        return replace(pasted, dataset=replace(pasted.dataset, notices=notices))
    if source.is_dir():
        from centroidlab.resources.reading.folder import read_folder

        return None if is_preview else read_folder(source, name, PICTURES)
    start = _first_bytes(source)
    if start.startswith(b"\x93NUMPY"):
        return arrays.read_npy(source, options, is_preview)
    if start.startswith(b"PK\x03\x04") and arrays.is_npz(source):
        return arrays.read_npz(source, options, is_preview)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from centroidlab.resources.reading.sheets import sheet_grid

        return table.table_of(sheet_grid(source, options), name, is_preview)
    if idx.is_idx(start):
        roles = ReadOptions(roles=options.roles)
        return None if is_preview else arrays.from_array(name, *idx.idx_arrays(source), roles)
    if _PICTURE.match(start) or source.suffix.lower() in PICTURES:
        return None if is_preview else photo.read_photo(source)
    if _DOCUMENT.match(start):
        raise InputError(N_("Its format is not one that can be read. Save the table as CSV."))
    content = text.file_text(source, options.encoding, is_preview)
    return _text_table(content, name, options, is_preview)


def _first_bytes(path: Path) -> bytes:
    from centroidlab.resources.reading.streams import opened

    size = path.stat().st_size
    if not path.is_file():
        raise InputError(N_("It is a pipe or a device. Save the data to a file first."))
    if size > LARGEST_FILE:
        raise InputError(N_("It is larger than the limit of {most:,} bytes."), most=LARGEST_FILE)
    with opened(path) as file:
        if start := file.read(64):
            return start
    raise InputError(N_("It is empty."))


def _text_table(text: "TextSource", name: str, options: ReadOptions, is_preview: bool) -> "Table":
    from centroidlab.resources.reading.arff import arff_grid, is_arff
    from centroidlab.resources.reading.delimited import delimited_grid
    from centroidlab.resources.reading.table import table_of

    grid = arff_grid(text, options) if is_arff(text) else delimited_grid(text, options)
    return table_of(grid, name, is_preview)


def _check_numbers(dataset: Dataset) -> None:
    if not dataset.clustered:
        raise InputError(
            N_(
                "It has no column of numbers to cluster. Check the separator (--separator), the "
                "decimal mark (--decimal) and the roles (--role)."
            )
        )
    clustered = np.isin(dataset.columns, dataset.clustered)
    for chunk in row_chunks(*dataset.values.shape):
        if (infinite := np.isinf(dataset.values[chunk])).any() and (infinite & clustered).any():
            row, column = np.argwhere(infinite & clustered)[0]
            raise InputError(
                N_(
                    "Row {row:,} of “{column}” is infinite. Correct it, or leave the column out "
                    "(--role NAME=ignore)."
                ),
                row=chunk.start + int(row) + 1,
                column=dataset.columns[column],
            )
