"""Tell a source's format, and hand it to that format's reader.

A file's first bytes decide, since its name is so often wrong.
"""

import io
import re
import tempfile
import zipfile
from dataclasses import replace
from itertools import chain, islice, starmap
from pathlib import Path
from typing import TextIO, TypeVar, cast

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.resources.reading import streams, typed
from centroidlab.resources.reading.images import folder, idx, photo, sets
from centroidlab.resources.reading.notices import listed, others_than, told
from centroidlab.resources.reading.options import PICTURES, TABLES, Pasted, ReadOptions
from centroidlab.resources.reading.refusals import ZIP_ERRORS, check_bytes, decoding, naming
from centroidlab.resources.reading.tables import arff, arrays, matrix, records, workbook
from centroidlab.resources.reading.tables.delimited import delimited_grid
from centroidlab.resources.reading.tables.grid import Grid, Row
from centroidlab.resources.reading.tables.roles import Table
from centroidlab.resources.reading.tables.table import table_of

LARGEST_ZIP, MOST_ZIPPED_FILES = 2 * 10**9, 200_000
"""The limits on a zip, once it is unpacked: bytes, and files."""

Read = TypeVar("Read", bound=Table | Dataset)

_NOTES = re.compile(r"(?i)(^|/)(read_?me|licen[cs]e|index$|metadata|citation)[^/]*$")
_PICTURE = rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftypavi[fs]|BM....\0{4}"
_UNREADABLE = {
    rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1(?!.*avif))": ("HEIC", "JPEG"),
    rb"PAR1[\0-\x1f]": ("Parquet", "CSV"),
    rb"ARROW1|FEA1": ("Feather", "CSV"),
    rb"MATLAB 7\.3": ("MATLAB 7.3", "MATLAB 7 (save -v7)"),
    rb"\x89HDF": ("HDF5", "CSV"),
    rb"%PDF": ("PDF", "CSV"),
    rb"SQLite": ("SQLite", "CSV"),
    rb"\$FL[23]": ("SPSS", "CSV"),
    rb"<stata_dta": ("Stata", "CSV"),
    rb"RD[AX][23]\n|X\n\0\0\0": ("R", "CSV"),
    rb"\x80[\2-\5]": ("Python pickle", "CSV"),
    rb"(?i)\s*(<[?!]|<html|<table)": ("HTML/XML", "CSV"),
}


def opened(
    source: Path | Pasted, options: ReadOptions, is_preview: bool, is_zipped: bool = False
) -> Table | Dataset | None:
    """A table, or else an image set or a photo. A preview of those is None."""
    if isinstance(source, Pasted):
        text = io.StringIO(source.text.encode(errors="replace").decode(), newline=None)
        table = _text_table(text, source.text.count("\n"), options, is_preview, source.is_typed)
        notices = tuple(notice for notice in table.dataset.notices if notice.code != "no-header")
        return table._replace(dataset=replace(table.dataset, notices=notices))
    if source.is_dir():
        return None if is_preview else folder.read_folder(source)
    check_bytes(source.stat().st_size, streams.LARGEST_FILE)
    if not source.is_file():
        raise InputError(N_("It is a pipe or a device. Save the data to a file first."))
    with streams.opened(source) as file:
        if not (start := file.read(64)):
            raise InputError(N_("It is empty."))
        if start.startswith(b"\x93NUMPY"):
            file.seek(0)
            return _from_array(options, arrays.npy_array(file))
    for magic, (kind, remedy) in _UNREADABLE.items():
        if re.match(magic, start, re.S):
            template = N_("The {format} format cannot be read. Save it as {remedy}.")
            raise InputError(template, format=kind, remedy=remedy)
    if start.startswith((b"PK\3\4", b"PK\5\6")):
        return _zip(source, options, is_preview, is_zipped)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return table_of(workbook.sheet_grid(source, options), is_preview)
    if start.startswith(b"MATLAB 5") or (source.suffix.lower() == ".mat" and b"\0" in start):
        return _from_npz(io.BytesIO(workbook.decoded("matlab", source, limits.CELLS)), options)
    if idx.is_idx(start):
        return None if is_preview else _from_array(options, *idx.idx_arrays(source))
    if re.match(_PICTURE, start, re.S) or source.suffix.lower() in PICTURES:
        return None if is_preview else photo.read_photo(source)
    with streams.opened_text(source, options.encoding) as (stream, height):
        table = _text_table(stream, height, replace(options, encoding=stream.encoding), is_preview)
    if options.encoding or stream.encoding.startswith("utf"):
        return table
    return _with_notices(table, Notice("encoding", {"encoding": stream.encoding}))


def _with_notices(found: Read, *notices: Notice) -> Read:
    dataset = found.dataset if isinstance(found, Table) else cast(Dataset, found)
    dataset = replace(dataset, notices=(*notices, *dataset.notices))
    return cast(Read, found._replace(dataset=dataset) if isinstance(found, Table) else dataset)


def _text_table(
    text: TextIO, height: int, options: ReadOptions, is_preview: bool, is_literal: bool = False
) -> Table:
    later = streams.pieces(text)
    first = next(later, "\n")
    if matrix.is_wanted(options) and first.count("\n") < 1000:
        more = list(islice(later, 5))  # Anything longer is read the quick way, and judged then.
        later, whole = chain(more, later), "".join([first, *more])
        if len(more) < 5 and (found := matrix.in_text(whole, options)):
            return Table(found, options, lines=first.split("\n"))
    pieces, lines = chain([first], later), first.split("\n", 100)[:100]
    may_be_points = len(first) < 2**15 and not options.separator and options.header is None
    if arff.is_arff(first):
        return arff.with_weights(table_of(arff.arff_grid(pieces, options), is_preview, lines))
    if may_be_points and (points := typed.point_rows(first, options.decimal)):
        if "(" in first:  # Round brackets hold coordinates.
            options = replace(options, matrix=bool(options.matrix))
        plain = replace(options, separator=" ", decimal=".", header=0)
        grid = Grid(starmap(Row, enumerate(points, 1)), plain)
        return table_of(grid, is_preview, lines)._replace(is_literal=True, options=options)
    if records.is_json(first):
        return table_of(records.json_grid(pieces, options), is_preview, lines)
    if may_be_points and (split := typed.as_lines(first)) != first:
        first, is_literal = split, True
        if matrix.is_wanted(options) and (found := matrix.in_text(first, options)):
            return Table(found, options, lines=lines)
    grid = delimited_grid(first, later, replace(options, sheet=None), height)
    return table_of(grid, is_preview, lines)._replace(is_literal=is_literal)


def _from_array(
    options: ReadOptions, array: arrays.Array, labels: arrays.Array | None = None
) -> Table | Dataset:
    """A table, or with more than two axes an image set."""
    if array.dtype.kind not in "biuf" and not array.dtype.names:
        raise InputError(N_("It holds values of type {type}, not real numbers."), type=array.dtype)
    if array.ndim > 2 and not array.dtype.names:
        return sets.image_set(array, arrays.label_column(labels))
    options = replace(options, separator=None, decimal=None, encoding=None, header=None)
    return arrays.array_table(array, arrays.label_column(labels), options)


def _from_npz(file: Path | io.BytesIO, options: ReadOptions) -> Table | Dataset:
    used, names = arrays.npz_arrays(file, options)
    found = _from_array(replace(options, sheet=next(iter(used))), *used.values())
    if isinstance(found, Table):  # Its author has set the classes apart, so no column is one.
        found = found._replace(sheets=tuple(names), unnamed=())
    return _with_notices(found, *others_than(list(used), names) if options.sheet is None else ())


def _zip(
    path: Path, options: ReadOptions, is_preview: bool, is_zipped: bool
) -> Table | Dataset | None:
    """A workbook, an .npz, or an archive of one table or of images."""
    with decoding(*ZIP_ERRORS):
        archive = zipfile.ZipFile(path)
    with archive, tempfile.TemporaryDirectory() as unpacked:
        members = [each for each in archive.infolist() if not each.filename.endswith("/")]
        names = [each.filename for each in members if folder.is_shown(Path(each.filename))]
        if any(name == "content.xml" or name.startswith("xl/") for name in names):
            return table_of(workbook.sheet_grid(path, options), is_preview)
        if names and all(name.endswith(".npy") for name in names):
            return _from_npz(path, options)
        check_bytes(sum(each.file_size for each in members), LARGEST_ZIP)
        if len(members) > MOST_ZIPPED_FILES:
            raise InputError(N_("It holds over {most:,} files."), most=MOST_ZIPPED_FILES)
        if any(each.flag_bits & 1 for each in members):
            raise InputError(N_("It has a password. Save a copy without one."))
        tables = [n for n in names if n.lower().endswith(TABLES) and not _NOTES.search(n)]
        pictures = [name for name in names if name.lower().endswith(PICTURES)]
        is_folder = len(pictures) > 3 * len(tables) and "[Content_Types].xml" not in names
        if is_zipped or not (is_folder or len(tables) == 1):
            raise InputError(
                N_("It holds neither one table nor images. Unpack it, and open one of: {files}."),
                files=listed(tables or archive.namelist()),
            )
        if is_folder and is_preview:
            return None
        for done, name in enumerate(names if is_folder else tables):
            checkpoint(done / len(names))
            with decoding(*ZIP_ERRORS):
                file = Path(archive.extract(name, unpacked))
        if is_folder:
            return photo.read_photo(file) if len(names) == 1 else folder.read_folder(Path(unpacked))
        with naming(tables[0]):
            found = opened(file, options, is_preview, is_zipped=True)
    others = told("zipped", file=tables, others=[name for name in names if name not in tables])
    return found and _with_notices(found, *others)
