"""The students' names, from a plain list or from a table that a course system has exported."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.resources.reading import streams
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.refusals import check_bytes, naming
from centroidlab.resources.reading.tables.delimited import rows_of
from centroidlab.resources.reading.tables.grid import Row
from centroidlab.resources.reading.tables.workbook import sheet_grid

MOST_STUDENTS, LONGEST_NAME, LARGEST_FILE = 2000, 120, 10**7
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
UNSPLIT = "\x1f"
"""As a separator, it leaves each line whole."""

# Headings, in lower case and without spaces or punctuation.
_WHOLE = re.compile(
    r"(students?|full|display)?names?|(学生|生徒|受講者)?(氏名|名前)|(学生|生徒|受講者)名"
)
_FAMILY = re.compile(r"(student)?(last|family|sur)name|last|nachname|姓|名字|苗字")
_GIVEN = re.compile(r"(student)?(first|given|fore)names?|first|vorname|名")
_PERSON = re.compile(r"students?|participants?|学生|受講者")
_CODE = re.compile(r"(student)?(id|number|idnumber)|username|email(address)?|学[籍生]番号")


class ClassList(NamedTuple):
    names: list[str]
    """All different."""
    notes: list[str]
    """What was left out or changed."""


def identity(name: str) -> str:
    """The same however the name was typed: in capitals, in full-width letters, or with no space."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def read_class_list(path: Path) -> ClassList:
    with naming(str(path)):
        if path.exists() and not path.is_file():
            raise InputError(N_("It is a folder or a device, not a list of names."))
        check_bytes(path.stat().st_size, LARGEST_FILE)
        notes: list[str] = []
        found = [(line, " ".join(name.split())) for line, name in _names(path, notes)]
        if not found:
            raise InputError(N_("It holds no names."))
        if len(found) > MOST_STUDENTS:
            raise InputError(N_("It holds over {most:,} names."), most=MOST_STUDENTS)
        for line, name in found:
            if len(name) > LONGEST_NAME:
                text = N_("The name on line {line:,} has over {most} characters.")
                raise InputError(text, line=line, most=LONGEST_NAME)
    return ClassList(_told_apart(found, notes), notes)


def _told_apart(found: list[tuple[int, str]], notes: list[str]) -> list[str]:
    """A namesake becomes “Name (2)”, so that the first one's sheet stays as it was."""
    listed, names = {identity(name) for _line, name in found}, dict[str, str]()
    for line, name in found:
        own, count = name, 1
        while identity(own) in names or (count > 1 and identity(own) in listed):
            count += 1
            own = f"{name} ({count})"
        if count > 1:
            text = _("Line {line:,} repeats a name, so its sheet is for “{name}”.")
            notes.append(text.format(line=line, name=own))
        names[identity(own)] = own
    return list(names.values())


def _names(path: Path, notes: list[str]) -> Iterator[tuple[int, str]]:
    """Each name, with the number of its line."""
    rows, whole_lines = _rows(path)
    for place, header in enumerate(rows[:6]):
        if not (columns := _name_columns(header.cells)):
            continue
        if place:
            notes.append(_("The lines above line {line:,} were skipped.").format(line=header.line))
        if len(header.cells) == 1:  # Then a comma is part of a name, as in “Lee, Ann”.
            rows = whole_lines
        for row in (row for row in rows if row.line > header.line):
            name = " ".join(row.cells[column] for column in columns if column < len(row.cells))
            if not name.strip():
                notes.append(_("Line {line:,} has no name, and was skipped.").format(line=row.line))
            elif identity(name) != "pointspossible":  # A line of Canvas's grade book.
                yield row.line, name
        return
    yield from _without_headings(rows, whole_lines)


def _without_headings(rows: list[Row], whole_lines: list[Row]) -> Iterator[tuple[int, str]]:
    """Each line is a name, less any columns of numbers or addresses."""
    columns = list(zip(*(row.cells for row in rows), strict=False))
    are_codes = [[bool(re.search(r"[\d@]", cell)) for cell in column] for column in columns]
    if len(columns) > 1 and len(rows) > 2 and any(all(c[1:]) and not c[0] for c in are_codes):
        raise InputError(N_("No column is headed “Name”. Give the names' column that heading."))
    words = [column for column, codes in zip(columns, are_codes, strict=True) if not all(codes)]
    if len(rows) > 1 and 0 < len(words) < len(columns):
        names = (" ".join(cells) for cells in zip(*words, strict=True))
        return zip((row.line for row in rows), names, strict=True)
    return ((row.line, row.cells[0].strip(",;")) for row in whole_lines)


def _name_columns(cells: list[str]) -> list[int]:
    """Which columns hold the name, if this is a row of headings."""
    heads = [re.sub(r"\(\D+\)|[-_.:*'’]", "", identity(cell)) for cell in cells]

    def first(pattern: re.Pattern[str]) -> list[int]:
        return [place for place, head in enumerate(heads) if pattern.fullmatch(head)][:1]

    whole, family, given = first(_WHOLE), first(_FAMILY), first(_GIVEN)
    if family and given:  # The heads' language decides which comes first, not the columns' order.
        return given + family if heads[given[0]].isascii() else family + given
    return given + whole + family or first(_PERSON) or first(_CODE)  # As in “Name, Surname” too.


def _rows(path: Path) -> tuple[list[Row], list[Row]]:
    """The rows that are not blank: split into cells, and again with each as one cell."""
    if path.suffix.lower() in WORKBOOKS:
        parts = islice(sheet_grid(path, ReadOptions()).parts, 10 * MOST_STUDENTS)
        rows = [row for row in parts if isinstance(row, Row)]
        whole = [Row(row.line, [" ".join(row.cells)]) for row in rows]
    else:
        with streams.opened_text(path, None) as (stream, _height):
            text = "".join(streams.pieces(stream))
        mark = max("\t;,|", key=lambda mark: sum(mark in line for line in text.split("\n")))
        rows, whole = (rows_of(text, iter(()), each, 1)[0] for each in (mark, UNSPLIT))
    kept = {row.line for row in rows if row.texts and not row.is_comment}
    return [row for row in rows if row.line in kept], [row for row in whole if row.line in kept]
