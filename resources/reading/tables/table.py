"""From a grid to a table: its rows gathered, and each column named and read as numbers or text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import spread_over
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.data.as_typed import AsTyped
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.resources.reading.notices import told
from centroidlab.resources.reading.tables import matrix, roles
from centroidlab.resources.reading.tables.body import Body, first_rows
from centroidlab.resources.reading.tables.cells import YES_NO, is_missing, parsed, tidy, unit_of
from centroidlab.resources.reading.tables.grid import Grid, Row, check_names
from centroidlab.resources.reading.tables.layout import layout_of
from centroidlab.resources.reading.tables.summaries import ends_in_sums, rows_to_skip

PREVIEW_CELLS = 10**6
_TWO_MARKS = N_(
    "“{column}” has two decimal marks: “{point}” on line {first:,} and “{comma}” on line "
    "{second:,}. Correct one, or set the decimal mark (--decimal)."
)
_UNCLEAR_MARK = N_(
    "“{value}” on line {line:,} may have a decimal mark or a thousands separator. "
    "Set the decimal mark (--decimal)."
)


def table_of(grid: Grid, is_preview: bool, lines: Sequence[str] = ()) -> roles.Table:
    head, enough = first_rows(grid)
    following = list(islice(grid.parts, 1))
    grid = replace(grid, parts=chain(following, grid.parts))
    if not following and matrix.is_wanted(grid.options):
        cells = [grid.names] * bool(grid.names) + [row.cells for row in head]
        if found := matrix.in_cells(cells, grid.options):
            return roles.Table(found, grid.options, grid.sheets, lines)
    header, start, notices = Row(0, list(grid.names)), 0, list[Notice]()
    if not grid.names:
        header, start, notices = layout_of(head[:enough], grid.options)
    if not is_preview:
        limits.check_size(grid.height - head[start].line, len(header.cells))
    body = Body(len(header.cells))
    most_cells = PREVIEW_CELLS if is_preview else limits.CELLS
    body.gather(chain(head[start:], grid.parts), grid, most_cells)

    read = _Columns(grid, body, header)
    notes, totals, kept = rows_to_skip(body, header, read.values, read.words, read.texts.values())
    skipped = [row.line for row in (*head[:start], *map(body.row, notes)) if row.texts]
    notices += told("skipped-lines", lines=sorted({*skipped, *body.skipped} - {header.line}))
    notices += told("summary-lines", lines=[body.row(row).line for row in totals])
    notices += told("kept-totals", lines=[body.row(row).line for row in kept])
    notices += told("short-lines", lines=body.short)
    if notes or totals:
        del read  # Those rows had a say in how each column was read.
        body.remove({*notes, *totals})
        read = _Columns(grid, body, header)
    shown = lines or ["\t".join(map(str.strip, row.cells)) for row in head[:50]]
    notices += [Notice("sum-row")] if ends_in_sums(read.values) else []
    return read.table(notices)._replace(lines=shown)


class _Columns:
    """All of a body's columns, by their place in the grid. A sample of rows shows their kinds."""

    def __init__(self, grid: Grid, body: Body, header: Row) -> None:
        self.grid, self.body, self.header = grid, body, header
        count = min(max(30_000 // body.width, 20), 200)
        rows = list(range(body.height)[spread_over(body.height, count)])
        self._read_numbers(self._judge(rows))
        for words in self.words.values():  # What the sample missed may change the verdict.
            rows += ([row for row in words if parsed(words[row])] + list(words))[:3]
        if self.words and (kinds := self._judge(sorted({*rows[: 2 * count]}))) != self.kinds:
            self._read_numbers(kinds)
        # Fewer marks than among numbers, as "none" or "-" may well be a class, and NA a region.
        missing = {"?", "N/A", "#N/A", "NaN", *grid.options.missing, *self.marks & {"NA"}}
        missing.discard("none")
        self.texts = {at: body.text(at, missing) for at in self.names if at not in self.kinds}

    def _is_missing(self, cell: str) -> bool:
        return is_missing(cell) or cell.strip() in self.grid.options.missing

    def _read_numbers(self, kinds: dict[int, tuple[str, str]]) -> None:
        self.kinds, (self.values, unread) = kinds, self.body.numbers(kinds)
        cells = {cell for found in unread.values() for cell in found.values()}
        self.marks, self.words = set(filter(self._is_missing, cells)), {}
        for place, found in unread.items():
            if words := {row: cell for row, cell in found.items() if cell not in self.marks}:
                self.words[place] = words

    def _judge(self, rows: list[int]) -> dict[int, tuple[str, str]]:
        """Names the columns. Gives the decimal mark and the unit of those that hold numbers."""
        sample = [self.body.row(row) for row in rows]
        columns = zip(*(row.cells for row in sample), strict=True)
        cells = [[cell for cell in column if not self._is_missing(cell)] for column in columns]
        units = {
            place: unit
            for place, found in enumerate(cells)
            if place not in self.grid.texts and not _is_code(found)
            if (unit := unit_of(found) if found else "") is not None
        }
        if any(unit != YES_NO and cells[place] for place, unit in units.items()):
            units = {place: unit for place, unit in units.items() if unit != YES_NO}
        self.names = self._names(list(units), cells)
        given = roles.given_roles(tuple(self.names.values()), self.grid.options.roles)
        for place, name in self.names.items():
            role = given.get(name, "label" if roles.is_label_name(name) else "")
            if role == "cluster" and (unit := unit_of(filter(parsed, cells[place]))) is not None:
                units[place] = unit
            is_plain = not units.get(place) and all(map(parsed, cells[place]))
            is_code = not role and units.get(place) and roles.is_usual_name(name)  # Sample 1A.
            if role == "name" or (role == "label" and not is_plain) or is_code:
                units.pop(place, None)
        numeric = {place: cells[place] for place in self.names if place in units}
        marks = self._decimal_marks(numeric, sample)
        return {place: (marks[place], units[place]) for place in numeric}

    def _names(self, numeric: list[int], cells: list[list[str]]) -> dict[int, str]:
        """A name of its own for each column, other than those with no name and no values."""
        given = {
            place: tidy(name)
            for place, name in enumerate(self.header.cells)
            if tidy(name) or cells[place] or self.body.text(place, ()).levels
        }
        check_names(given.values())
        if not any(given.values()) and len(pair := [at for at in numeric if at in given]) == 2:
            given |= dict(zip(pair, "xy", strict=True))
        names, taken, copies = dict[int, str](), set(given.values()), dict[str, int]()
        for position, (place, text) in enumerate(given.items()):
            name = stem = text or (f"x{position}" if position or place in numeric else "name")
            while name in taken and (name != text or stem in copies):
                copies[stem] = copies.get(stem, 1) + 1
                name = f"{stem} {copies[stem]}"
            names[place], copies[stem] = name, copies.get(stem, 1)
            taken.add(name)
        return names

    def _decimal_marks(self, columns: dict[int, list[str]], sample: list[Row]) -> dict[int, str]:
        """The mark that a column's cells need, or else the others'. "" while all are whole."""
        decimal, separator = self.grid.options.decimal, self.grid.options.separator
        self.doubt = list[Notice]()
        if decimal:
            return dict.fromkeys(columns, decimal)
        lines = {cell: row.line for row in reversed(sample) for cell in row.cells}
        marks, unclear = dict[int, str](), dict[int, list[str]]()
        for place, cells in columns.items():
            readings = {cell: (parsed(cell, "."), parsed(cell, ",")) for cell in cells}
            point = next((cell for cell, (a, b) in readings.items() if a and not b), "")
            comma = next((cell for cell, (a, b) in readings.items() if b and not a), "")
            if point and comma:
                where = {"column": self.names[place], "first": lines[point], "second": lines[comma]}
                raise InputError(_TWO_MARKS, point=point.strip(), comma=comma.strip(), **where)
            if point or comma:
                marks[place] = "." if point else ","
            elif either := [cell for cell, (a, b) in readings.items() if a != b]:
                unclear[place] = either
        known = set(marks.values())
        for place, cells in unclear.items() if len(known) != 1 else ():
            value = next((cell for cell in cells if "," in cell), cells[0])
            has_whole = any(re.fullmatch(r"-?\d\d\d?", cell.strip()) for cell in columns[place])
            if separator != "," and ("," in value or separator == ";" or has_whole or known):
                raise InputError(_UNCLEAR_MARK, value=value, line=lines[value])
            if "," in value or (separator == "\t" and all(cell.endswith("0") for cell in cells)):
                self.doubt = [Notice("thousands" if "," in value else "point", {"value": value})]
        usual = min(known) if len(known) == 1 else "." if unclear or separator == "," else ""
        return dict.fromkeys(columns, usual) | marks

    def table(self, notices: list[Notice]) -> roles.Table:
        grid, names, body = self.grid, self.names, self.body
        units = {names[place]: unit for place, (_, unit) in self.kinds.items() if unit}
        notices += self.doubt + told("units", columns=[f"{n} ({u})" for n, u in units.items()])
        for place, words in islice(self.words.items(), 5):
            row, word = next(iter(words.items()))
            where = {"column": names[place], "number": row + 1, "line": body.row(row).line}
            where |= {"value": tidy(word)[:40], "count": len(words)}
            notices.append(Notice("stray", where))
        notices += told("more-strays", columns=[names[place] for place in self.words][5:])
        decimal = "," if any(mark == "," for mark, _ in self.kinds.values()) else "."
        if (separator := grid.options.separator) not in (",", ";", "\t", "|"):
            separator = ";" if decimal == "," else ","
        places = tuple(names.get(place, "") for place in range(body.width))
        dataset = Dataset(
            "",
            self.values,
            tuple(names[place] for place in self.kinds),
            {names[place]: text for place, text in self.texts.items()},
            header=tuple(names.values()),
            notices=(*grid.notices, *notices),
            as_typed=AsTyped(separator, decimal, places, tuple(each.data for each in body.blocks)),
        )
        found = replace(grid.options, decimal=decimal, header=self.header.line)
        unnamed = {name for place, name in names.items() if not self.header.cells[place].strip()}
        options = grid.options if grid.names else found
        return roles.Table(dataset, options, grid.sheets, (), unnamed, units)


def _is_code(cells: list[str]) -> bool:
    """Digits that a number would not keep: a postcode's first 0, or the end of a long id."""
    digits = [cell.strip().removeprefix("-") for cell in cells if parsed(cell)]
    if 2 * len(digits) <= len(cells) or not all(map(str.isdecimal, digits)):
        return False
    is_padded = len(set(map(len, digits))) == 1 and len(digits[0]) > 2 and min(digits)[0] == "0"
    return is_padded or any(float(cell) >= 2**53 for cell in digits)
