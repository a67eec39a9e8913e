"""Lines into cells, and the choice of the separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.resources.reading.cells import is_number, is_word
from centroidlab.resources.reading.grid import Row

_SPACES = re.compile(r"\s+")
_GAPS = re.compile(r"\s{2,}|\t")


@dataclass(frozen=True)
class Dialect:
    separator: str
    wide_gaps: bool = False
    """For aligned text whose names hold single spaces: only wider gaps separate."""

    def rows(self, lines: Iterable[str], first_line: int = 1) -> Iterator[Row]:
        """A row takes several lines where a quoted value has a line break."""
        delimiter = "\t" if self.wide_gaps else self.separator
        taken: list[str] = []

        def feed() -> Iterator[str]:
            for line in lines:
                if self.separator == " ":
                    line = (_GAPS if self.wide_gaps else _SPACES).sub(
                        delimiter, line.strip()
                    ) + "\n"
                taken.append(line)
                yield line

        reader = csv.reader(feed(), delimiter=delimiter, skipinitialspace=True, strict=True)
        while True:
            line = first_line + reader.line_num
            taken.clear()
            try:
                cells = next(reader, None)
            except csv.Error:
                cells = _leniently(taken, delimiter, line)
            if cells is None:
                return
            yield Row(line, cells)


def _leniently(lines: list[str], delimiter: str, line: int) -> list[str]:
    """Text after a closing quote does no harm. A quote that stays open would swallow rows."""
    if len(lines) > 1 or lines[0].count('"') % 2:
        raise InputError(N_("A quotation mark on line {line:,} is never closed."), line=line)
    if len(lines[0]) > csv.field_size_limit():
        raise InputError(N_("A value on line {line:,} is too long."), line=line)
    return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))


class _Fit(NamedTuple):
    """How well a dialect suits some lines."""

    dialect: Dialect
    rows: list[list[str]]
    width: int
    """The commonest number of cells."""
    regular: int
    """Rows of that width."""
    ragged: int
    """Rows that were split, but into another number of cells."""
    covered: int
    """Characters that turn out to be numbers."""


def _fit(dialect: Dialect, lines: list[str]) -> _Fit:
    """Each line is split by itself, so that a wrong dialect's open quote spoils only that line."""
    closed = (line if line.count('"') % 2 == 0 else line.replace('"', "") for line in lines)
    rows = []
    for line in closed:
        try:
            rows += [row.cells for row in dialect.rows([line]) if not row.is_blank]
        except InputError:
            rows.append([line])
    numbers = [[cell for cell in row[:200] if is_number(cell)] for row in rows]
    widths = Counter(len(row) for row, found in zip(rows, numbers, strict=True) if found)
    widths = widths or Counter(map(len, rows))
    width = max(widths, key=lambda width: (widths[width], width), default=1)
    regular = sum(len(row) == width for row in rows)
    ragged = sum(len(row) not in (1, width) for row in rows)
    covered = sum(len(cell.strip()) + 1 for found in numbers for cell in found)
    return _Fit(dialect, rows, width, regular, ragged, covered)


def dialect_of(lines: list[str], separator: str | None) -> Dialect:
    """The separator is the one that turns the most text into numbers."""
    if separator is None and lines and (told := re.fullmatch(r'"?sep=([^"])"?', lines[0])):
        separator = told[1]
    if separator not in (None, " "):
        return Dialect(str(separator))
    lines = [line for line in lines if line.strip() and not line.startswith("# ")] or lines
    spaces, gaps = _fit(Dialect(" "), lines), _fit(Dialect(" ", wide_gaps=True), lines)
    if gaps.width > 1 and gaps.ragged < spaces.ragged and gaps.regular > spaces.regular:
        spaces = gaps
    if separator == " ":
        return spaces.dialect
    fits = [_fit(Dialect(mark), lines) for mark in "\t;,|" if any(mark in line for line in lines)]
    best = max((fit for fit in fits if fit.width > 1), key=lambda fit: fit.covered, default=None)
    if best is None:
        return spaces.dialect if spaces.width > 1 and spaces.covered else _one_column(fits, lines)
    if spaces.width > 1 and _spaces_suit_better(spaces, best):
        return spaces.dialect
    if best.dialect.separator == ",":
        _check_commas(best.rows)
    return best.dialect


def _one_column(fits: list[_Fit], lines: list[str]) -> Dialect:
    for fit in fits:
        if fit.dialect.separator == "," and fit.covered:
            _check_commas(fit.rows)
    is_quoted = any(line.startswith('"') for line in lines)
    return Dialect("," if is_quoted or all("," not in line for line in lines) else ";")


def _spaces_suit_better(spaces: _Fit, other: _Fit) -> bool:
    if other.dialect.separator == "\t":  # Several tabs may align one column.
        return spaces.ragged < other.ragged and spaces.covered >= other.covered
    return spaces.covered > other.covered and (spaces.regular >= other.regular or not other.covered)


def _check_commas(rows: list[list[str]]) -> None:
    """Under a single name, 1,5 may be one number or two."""
    pairs = [",".join(row) for row in rows if len(row) > 1]
    if pairs and len(rows[0]) == 1 and is_word(rows[0][0]) and all(map(is_number, pairs)):
        raise InputError(
            N_(
                "“{value}” may be one number or several. Set the separator (--separator): a "
                "semicolon for one, a comma for several."
            ),
            value=pairs[0],
        )
