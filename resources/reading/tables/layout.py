"""Names or data? Where a table lies in its grid, judged from the first rows."""

import re
from collections import Counter
from itertools import pairwise

from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.tables.cells import is_missing, is_number, parsed, unit_of
from centroidlab.resources.reading.tables.grid import Row, ragged
from centroidlab.resources.reading.tables.roles import is_usual_name

Units = dict[int, str]
"""The unit of each numeric column, by the column's place."""
_UNIT_OR_CODE = re.compile(
    r"(?i)[(\[（].*[)\]）]|.*[/%°℃²³$€¥].*|[-:=]+|units?|[kcmµμn]?(m|g|s|l|hz|pa|v|w|mol)\d?"
    r"|kcal|ppm|in|ft|lbs?|min|sec|years?|days?|pcs|usd|eur|円|人|歳|個|点|\D.*\d[.,]?\d.*"
)


def layout_of(head: list[Row], options: ReadOptions) -> tuple[Row, int, list[Notice]]:
    """The names, which are blank and on line 0 if there are none, and the first row of data."""
    wanted, notices = options.header, []
    below = [row for row in head if row.line > (wanted or 0)]
    header = next((row for row in head if row.line == wanted), Row(0, []))
    if not below or (wanted and not header.line):
        template = N_("Line {line:,} is not a header with data below it (--header).")
        raise InputError(template, line=wanted)
    (width, units), start = _shape(below), len(head) - len(below)
    if wanted is None:
        start = _end_of_names(head, units) if units else 1
        header = _best_names(head[:start], width, units)
        if len(units) == 1 and header.line:  # One word is no proof of a second row of names.
            start = head.index(header) + 1
    while units and start < len(head) - 1 and _is_preamble(head[start], header, width, units):
        start += 1
    if start == len(head):
        raise InputError(N_("It has column names, but no rows of data."))
    if wanted is None and not header.line:
        notices.append(Notice("no-header", {"line": head[start].line}))
    elif wanted is None and any(map(is_number, header.cells)):
        notices.append(Notice("number-header", {"line": header.line}))
    names = _aligned(header, head[start:], width, options.separator == " ")
    if header.cells and header.cells[0].strip() and not names[0]:
        notices.append(Notice("row-names", {"line": header.line}))
    return Row(header.line, names), start, notices


def _shape(rows: list[Row]) -> tuple[int, Units]:
    """The usual number of cells and the numeric columns, judged well below any titles."""
    numbered = [row for row in rows if any(map(parsed, row.cells))]
    lower = [row.cells for row in numbered[len(numbered) // 3 :] or rows]
    widths, overall = Counter(map(len, lower)), Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda width: (widths[width], overall[width], width))
    units = map(unit_of, zip(*(cells for cells in lower if len(cells) == width), strict=True))
    return width, {place: unit for place, unit in enumerate(units) if unit is not None}


def _contents(row: Row, units: Units) -> tuple[list[float], int]:
    """The numbers that a row has in the numeric columns, and how many words."""
    cells = {at: cell for at, cell in enumerate(row.cells) if at in units and not is_missing(cell)}
    found = (parsed(cell) for at, cell in cells.items() if is_number(cell, units[at]))
    values = [value for value, _ in filter(None, found)]
    return values, len(cells) - len(values)


def _end_of_names(head: list[Row], units: Units) -> int:
    """The place after the last row of names, or 0. Details above the names may hold numbers."""
    end, is_named, details = 0, False, list[Row]()
    for place, row in enumerate(head[:100]):
        values, words = _contents(row, units)
        after_gap = row.line > head[place - 1].line + 1 and 2 * len(row.texts) > len(row.cells)
        is_fuller = all(sum(map(bool, above.cells)) < min(len(row.texts), 3) for above in details)
        is_new = all(above.cells != row.cells for above in head[:place])
        may_be_names = is_new and (is_fuller or after_gap) and len(details) < len(head) / 2
        if (row.is_comment and not details) or (may_be_names and words > len(values)):
            end, details, is_named = place + 1, [], words == len(units) <= len(row.texts)
        elif may_be_names and not is_named and _numbers_are_names(row, head[place + 1 :], units):
            end, details, is_named = place + 1, [], True
        elif values:
            details.append(row)
    return end


def _numbers_are_names(row: Row, below: list[Row], units: Units) -> bool:
    """Whether numbers in order name the columns, as years and wavelengths do."""
    values, words = _contents(row, units)
    others = [value for other in below[:20] for value in _contents(other, units)[0]]
    steps = {after - before for before, after in pairwise(values)}
    if not values or not others or (steps and min(steps) <= 0 <= max(steps)):
        return False
    low, high, is_whole = min(values), max(values), all(map(float.is_integer, values))
    texts = {c for c in row.texts if not parsed(c) and all(c not in r.cells for r in below)}
    has_corner = not row.cells[0].strip() and all(other.cells[0].strip() for other in below)
    if any(map(is_usual_name, texts)) or (words and texts and is_whole and len(values) > words):
        return True
    if steps == {1} and low in (0, 1):  # As pandas names columns.
        is_alone = len(below) >= 10 and sum(map(float.is_integer, others)) < len(others) / 4
        return has_corner or len(values) >= 10 or (low == 0 and high > 1 and is_alone)
    is_run = min(map(abs, steps)) <= 10 if steps else texts
    if is_whole and low >= 1800 and high <= 2100 and is_run:
        return sum(1800 <= value <= 2100 for value in others) <= len(others) / 2
    is_apart = low >= 100 and sum(low / 2 < value < 2 * high for value in others) < len(others) / 10
    return is_apart and len(values) > (2 if texts or has_corner else 4)


def _best_names(above: list[Row], width: int, units: Units) -> Row:
    """Of the lines just above the data, the one with the most names. Units and codes count less."""
    group = [row for back, row in enumerate(above[::-1]) if row.line == above[-1].line - back]
    group = [
        r for r in group if 2 * len(r.texts) > width or 2 * _contents(r, units)[1] >= len(units)
    ]
    if len(units) == 1 and (full := [row for row in group if len(row.texts) > 1]):
        return full[-1]

    def merit(row: Row) -> float:
        poor = sum(bool(_UNIT_OR_CODE.fullmatch(cell[:100])) for cell in row.texts)
        return len(row.texts) - poor / 4 - row.cells[0].startswith("#") / 2

    best = max(group, key=merit, default=Row(0, []))
    return Row(0, []) if len(best.texts) == 1 and len(best.cells) < width else best  # A title.


def _is_preamble(row: Row, header: Row, width: int, units: Units) -> bool:
    """Whether a row is a ruled line or units below the names, or a title where there are none."""
    values, words = _contents(row, units)
    if header.line:
        return not values and (words > 1 or not "".join(row.cells).strip("-–—=:+ "))
    return not values and (len(row.cells) != width or len(row.texts) == 1 < width)


def _aligned(header: Row, rows: list[Row], width: int, is_spaced: bool) -> list[str]:
    """One name for each column."""
    names = list(header.cells) or [""] * width
    if names[0].startswith("#") and (names[0] != "#" or len(names) > width):  # As NumPy writes.
        names = [names[0].lstrip("# "), *names[1:]][names[0] == "#" :]
    lacks_names = any("".join(row.cells[len(names) : width]).strip() for row in rows)
    firsts = {r.cells[0] for r in rows if r.cells[0].isdecimal() or not is_number(r.cells[0])}
    if lacks_names and len(names) == width - 1 and len(firsts) == len(rows):
        return ["", *names]  # R gives its row names no header.
    if lacks_names or (is_spaced and len(names) > width):
        raise ragged(header, width)
    while len(names) > width and not names[-1].strip():
        names.pop()
    return names + [""] * (width - len(names))
