"""Where a table lies in its grid: which line has the names, and where the data begins."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.resources.reading.cells import is_number, is_word, number
from centroidlab.resources.reading.grid import Grid, Row
from centroidlab.resources.reading.roles import is_usual_name

_UNIT = re.compile(
    r"[(\[（].*[)\]）]|.*[/%°℃²³$€¥].*|[-:=]+|units?|[kcmµμn]?(m|g|s|l|hz|pa|v|w|mol)\d?"
    r"|kcal|ppm|in|ft|lbs?|min|sec|years?|days?|pcs|usd|eur|円|人|歳|個|点",
    re.I,
)


@dataclass(frozen=True)
class Layout:
    header: Row
    """Line 0 with no cells, where there is none."""
    first_line: int
    """The data is on this line and below."""
    width: int
    sample: Sequence[Row]
    """The first rows of data."""
    skipped: Sequence[int] = ()
    notices: tuple[Notice, ...] = ()


def head_of(grid: Grid) -> list[Row]:
    """The first rows that are not blank: enough to judge by, and fewer of a wide table."""
    head: list[Row] = []
    counted = cells = 0
    for row in grid.rows():
        checkpoint()
        limits.check_size(1, len(row.cells))
        if not row.is_blank:
            head.append(row)
        if not row.is_blank and row.line > (grid.options.header or 0):
            counted, cells = counted + 1, cells + len(row.cells)
        elif len(head) > 1000:
            del head[0]
        if counted >= 200 or (counted >= 12 and cells > 20_000):
            break
    return head


def layout_of(grid: Grid) -> Layout:
    head, wanted = head_of(grid), grid.options.header
    if not head:
        raise InputError(N_("It holds no rows of data."))
    if grid.declared:
        return Layout(Row(0, [name for name, _ in grid.declared]), 1, len(grid.declared), head)
    below = [row for row in head if row.line > (wanted or 0)]
    if not below or (wanted and all(row.line != wanted for row in head)):
        raise InputError(
            N_("Line {line:,} is not a header with data below it (--header)."), line=wanted
        )
    width, numeric = _shape(below)
    if wanted is None:
        start = _data_start(head, width, numeric)
        header, start = _header(head, start, numeric)
    else:
        header = next((row for row in head if row.line == wanted), Row(0, []))
        start = len(head) - len(below)
        while start < len(head) - 1 and _is_preamble(head[start], width, numeric, bool(wanted)):
            start += 1
    if header.line and start < len(head) - 1 and _is_rule(head[start]):
        start += 1
    if start == len(head):
        raise InputError(N_("It has column names, but no rows of data."))

    notices: tuple[Notice, ...] = ()
    if wanted is None and not header.line:
        notices = (Notice("no-header", {"line": head[start].line}),)
    elif wanted is None and any(map(is_number, header.cells)):
        notices = (Notice("number-header", {"line": header.line}),)
    skipped = [row.line for row in head[:start] if row is not header and row.line > (wanted or 0)]
    aligned, width = _aligned(header, head[start:], width, grid.options.separator == " ")
    if header.cells and header.cells[0].strip() and not aligned.cells[0]:
        notices += (Notice("row-names", {"line": header.line}),)
    return Layout(aligned, head[start].line, width, head[start:], skipped, notices)


def _shape(rows: list[Row]) -> tuple[int, list[int]]:
    """The usual number of cells and the numeric columns, judged well below any titles."""
    with_numbers = [row.cells for row in rows if any(map(is_number, row.cells))]
    lower = with_numbers[len(with_numbers) // 3 :] or [row.cells for row in rows]
    widths, overall = Counter(map(len, lower)), Counter(len(row.cells) for row in rows)
    width = max(widths, key=lambda width: (widths[width], overall[width], width))
    columns = zip(*(cells for cells in lower if len(cells) == width), strict=True)
    return width, [place for place, cells in enumerate(columns) if is_mostly_numbers(cells)]


def is_mostly_numbers(cells: Sequence[str]) -> bool:
    return 0 < sum(map(is_number, cells)) >= sum(map(is_word, cells))


def _counts(row: Row, numeric: list[int]) -> tuple[int, int]:
    """The numbers and the words that a row has in the numeric columns."""
    cells = [row.cells[place] for place in numeric if place < len(row.cells)]
    return sum(map(is_number, cells)), sum(map(is_word, cells))


def _is_names(row: Row, numeric: list[int]) -> bool:
    numbers, words = _counts(row, numeric)
    return words > numbers


def _is_preamble(row: Row, width: int, numeric: list[int], has_header: bool) -> bool:
    """With the header given, only units below it, or titles where there is none, are skipped."""
    if _counts(row, numeric)[0] or not numeric:
        return False
    if has_header:
        return len(numeric) > 1 and _is_names(row, numeric) and row.filled > 1
    return len(row.cells) != width or row.filled == 1 < width


def _is_rule(row: Row) -> bool:
    """Dashes under the names: a ruled line, or units where there are none."""
    return not "".join(row.cells).strip("-–—=:+ ")


def _data_start(head: list[Row], width: int, numeric: list[int]) -> int:
    """The place of the first row of data. Details above the names may hold numbers too."""
    if not numeric:
        return 1
    start = 0
    before: list[Row] = []
    for place, row in enumerate(head[:100]):
        if row.is_comment and not before:
            start = place + 1
        elif _is_names(row, numeric):
            after_gap = place and row.line > head[place - 1].line + 1 and row.filled > width / 2
            is_fuller = all(other.filled < min(row.filled, 3) for other in before)
            is_new = all(other.cells != row.cells for other in head[:place])
            if not before or ((after_gap or is_fuller) and is_new and len(before) < len(head) / 2):
                start, before = place + 1, []
        elif _counts(row, numeric)[0]:
            before.append(row)
        elif start == place and row.filled == 1 < width and not _has_names(head[:place], numeric):
            start = place + 1  # A title that lies in a text column.
    return start


def _has_names(rows: list[Row], numeric: list[int]) -> bool:
    return any(2 * _counts(row, numeric)[1] > len(numeric) for row in rows)


def _header(head: list[Row], start: int, numeric: list[int]) -> tuple[Row, int]:
    """The row of names, and the place where the data then starts."""
    group = head[max(start - 1, 0) : start]
    while 0 < len(group) < start and head[start - len(group) - 1].line == group[0].line - 1:
        group.insert(0, head[start - len(group) - 1])
    least = max(row.filled for row in head[start : start + 5] or head) / 2
    least = min(least, 1) if group and len(group[-1].cells) <= least else least  # Too few names.
    group = [row for row in group if row.filled > least or _has_names([row], numeric)]
    if not group:
        if start + 1 < len(head) and _is_numbered_header(head[start], head[start + 1 :], numeric):
            return head[start], start + 1
        return Row(0, []), start
    if len(numeric) == 1 and len(full := [row for row in group if row.filled > 1]) > 1:
        return full[0], head.index(full[0]) + 1  # One word proves no second header.
    return max(reversed(group), key=_name_count), start


def _name_count(row: Row) -> float:
    """How good a row is as the names. Group titles repeat; units and codes say little."""
    cells = {cell.strip() for cell in row.cells if cell.strip() and not is_number(cell)}
    poor = [cell for cell in cells if _UNIT.fullmatch(cell) or re.search(r"\d[.,]?\d", cell)]
    return len(cells) - len(poor) / 4 - row.cells[0].startswith("#") / 2


def _is_numbered_header(row: Row, rest: list[Row], numeric: list[int]) -> bool:
    """Whether numbers name the columns, as years, wavelengths and 0, 1, 2 do."""
    values = _whole_numbers(row, numeric)
    usual = set(filter(is_usual_name, row.cells))
    if usual and all(usual.isdisjoint(other.cells) for other in rest):
        return True
    if values and _counts(row, numeric)[1]:
        return True
    later = [_whole_numbers(other, numeric) for other in rest[:3]]
    if not _is_series(values) or any(
        _is_series(v) and (v[0] > 1) == (values[0] > 1) for v in later
    ):
        return False
    has_corner = not row.cells[0].strip() and all(other.cells[0].strip() for other in rest)
    has_fractions = not any(later)
    return len(values) > 3 or values[0] > 1 or has_corner or has_fractions


def _whole_numbers(row: Row, numeric: list[int]) -> list[float]:
    """The row's numbers, if all are written as whole ones."""
    cells = [row.cells[at] for at in numeric if at < len(row.cells) and is_number(row.cells[at])]
    is_whole = all(cell.strip().isdecimal() for cell in cells)
    return [number(cell, ".") or 0 for cell in cells] if is_whole else []


def _is_series(values: list[float]) -> bool:
    steps = {after - before for before, after in pairwise(values)}
    if not steps or min(steps) <= 0:
        return False
    are_years = values[0] >= 1800 and values[-1] <= 2100
    return are_years or (steps == {1} and values[0] <= 1) or (len(steps) == 1 and len(values) > 4)


def _aligned(header: Row, rows: list[Row], width: int, is_spaced: bool) -> tuple[Row, int]:
    """The header with one name for each column."""
    names = list(header.cells)
    if not names:
        return header, width
    if names[0].startswith("#") and (names[0] != "#" or len(names) > width):  # As NumPy writes.
        names = [names[0].lstrip("# "), *names[1:]][names[0] == "#" :]
    has_last = any("".join(row.cells[width - 1 :]).strip() for row in rows)
    firsts = [row.cells[0] for row in rows]
    is_named = len(set(firsts)) == len(rows) and (
        is_word(firsts[0]) or all(map(str.isdecimal, firsts))
    )
    if len(names) == width - 1 and has_last and is_named:  # R gives its row names no header.
        names.insert(0, "")
    lacks_names = any("".join(row.cells[len(names) : width]).strip() for row in rows)
    if lacks_names or (is_spaced and len(names) > width):
        raise InputError(
            N_(
                "Line {line:,} has {count:,} names, but the rows have {width:,} values. Set the "
                "separator (--separator) or the header row (--header)."
            ),
            line=header.line,
            count=len(names),
            width=width,
        )
    while len(names) > width and not names[-1].strip():
        names.pop()
    return Row(header.line, names + [""] * (width - len(names))), max(width, len(names))
