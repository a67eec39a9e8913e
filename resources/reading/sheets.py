"""A sheet of an Excel or OpenDocument workbook as a grid."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from centroidlab.algorithms import limits
from centroidlab.algorithms.chunks import checkpoint
from centroidlab.algorithms.problems import N_, InputError, Notice
from centroidlab.resources.reading.cells import cell_of, is_number
from centroidlab.resources.reading.grid import Grid, Row
from centroidlab.resources.reading.notices import listed
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.streams import PIECE, decoding

_EXTENT = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')


def sheet_grid(path: Path, options: ReadOptions) -> Grid:
    with decoding():
        if zipfile.is_zipfile(path):
            _check_archive(path)
        try:
            with path.open("rb") as file:  # Given a path, the library would go by its suffix.
                book = CalamineWorkbook.from_filelike(file)
            with book:
                names, sheet = _chosen_sheet(book, options)
        except PasswordError:
            raise InputError(N_("It has a password. Save a copy without one.")) from None
    others = [name for name in names if name != sheet.name]
    tell = others and options.sheet is None
    return Grid(
        lambda: _rows(sheet),
        sheet.total_height + 1,
        replace(options, separator=None, encoding=None, sheet=sheet.name),
        tuple("\t".join(row.cells) for row in islice(_rows(sheet), 100)),
        names,
        (Notice("sheet", {"sheet": sheet.name, "others": listed(others)}),) if tell else (),
    )


def _chosen_sheet(
    book: CalamineWorkbook, options: ReadOptions
) -> tuple[tuple[str, ...], CalamineSheet]:
    """Unless one is asked for, the first visible sheet with rows of numbers."""
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if not names:
        raise InputError(N_("It holds no rows of data."))
    if (wanted := options.sheet_among(names)) is not None:
        return names, load(wanted)
    for entry in sheets:
        if entry.visible == SheetVisibleEnum.Visible:
            sheet = load(entry.name)
            rows = islice((row for row in _rows(sheet) if not row.is_blank), 100)
            has_numbers = [any(map(is_number, row.cells)) for row in rows]
            if sum(has_numbers) >= max(2, len(has_numbers) / 3):
                return names, sheet
    return names, load(names[0])


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is not None:
        for line, values in enumerate(sheet.iter_rows(), 1):
            yield Row(line, [cell_of(value) for value in values])


def _check_archive(path: Path) -> None:
    """A sheet is loaded as one full rectangle, so a single far-off cell can exhaust the memory."""
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if "content.xml" not in names and not any(name.startswith("xl/") for name in names):
            raise InputError(N_("It is an archive or a document, not a workbook. Unpack it first."))
        for name in names:
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as part:
                    limits.check_size(*_extent(part))


def _extent(part: IO[bytes]) -> tuple[int, int]:
    """The rows and columns that a sheet declares if they are few, or else those that it fills."""
    piece = part.read(PIECE)
    if declared := _EXTENT.search(piece):
        height, width = int(declared[2]), _column_number(declared[1])
        if len(piece) == PIECE and height * width <= limits.CELLS // 10:
            return height, width
    height = width = 0
    while len(piece) > 0:
        checkpoint()
        if cells := _FILLED_CELL.findall(piece):
            height = max(height, *(int(row) for _, row in cells))
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
        piece = (more := part.read(PIECE)) and piece[-200:] + more
    return height, width


def _column_number(letters: bytes) -> int:
    """1 for A, 27 for AA."""
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1]))
