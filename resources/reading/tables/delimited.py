"""CSV and its kin as a grid: the choice of the separator, and lines into cells."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.tables.cells import is_number, unit_of
from centroidlab.resources.reading.tables.grid import LONGEST_CELL, Block, Grid, Row, check_cells

GAPS = "  "
"""As a separator: two spaces or more, for aligned text whose names hold single spaces."""
_UNCLEAR_COMMA = N_(
    "“{value}” may be one number or several. Set the separator (--separator): a "
    "semicolon for one, a comma for several."
)


def delimited_grid(first: str, later: Iterator[str], options: ReadOptions, height: int) -> Grid:
    """From the text in pieces of whole lines."""
    first += "".join(islice(later, 10 if first.count("\n") < 10 else 0))  # For very long lines.
    lines = first.split("\n")
    separator = _separator((lines[max((options.header or 0) - 1, 0) :] or lines)[:100], options)
    parts = _parts(chain([first], later), separator)
    return Grid(parts, replace(options, separator=separator[0]), height)


def _parts(pieces: Iterator[str], separator: str) -> Iterator[Row | Block]:
    if separator in (" ", GAPS):
        pieces = ("\n".join(_squeezed(piece.split("\n"), separator)) for piece in pieces)
    mark, line = "\t" if separator == GAPS else separator, 1
    split = _on_all_threads(pieces, mark)
    for piece, block in split:
        if block:
            yield block._replace(lines=line + block.lines)
            line += len(block.lines)
        else:
            rows, line = rows_of(piece, (later for later, _ in split), mark, line)
            yield from rows


def _on_all_threads(pieces: Iterator[str], mark: str) -> Iterator[tuple[str, Block | None]]:
    while batch := list(islice(pieces, 16)):
        yield from zip(batch, list(in_order(partial(regular_block, mark=mark), batch)), strict=True)


def _squeezed(lines: list[str], separator: str) -> Iterator[str]:
    if separator == " ":
        return map(" ".join, map(str.split, lines))
    return (re.sub(r"\s{2,}", "\t", line.strip()) for line in lines)


def regular_block(piece: str, mark: str) -> Block | None:
    """The cells that `rows_of` would give, all at once, if the lines hold nothing to interpret."""
    if not mark.isascii():
        return None
    data = np.frombuffer(bytearray(piece, "utf-8"), np.uint8)
    is_break = data == ord("\n")
    is_end = is_break | (data == ord(mark))
    ends, height = np.flatnonzero(is_end), int(np.count_nonzero(is_break))
    quotes = np.flatnonzero(data == ord('"')) if '"' in piece else ends[:0]
    if len(quotes):  # Each pair must enclose a whole cell.
        if len(quotes) % 2 or not (is_end[quotes[::2] - 1] & is_end[quotes[1::2] + 1]).all():
            return None
        quotes_before = quotes.searchsorted(ends)
        ends, data = (ends - quotes_before)[quotes_before % 2 == 0], np.delete(data, quotes)
    width = len(ends) // height
    if not width or len(ends) % height or (data[ends[width - 1 :: width]] != ord("\n")).any():
        return None
    lengths = np.diff(ends[width - 1 :: width], prepend=-1)
    if lengths.min() == width or lengths.max() > LONGEST_CELL:  # A blank line, or a long one.
        return None
    data[ends] = 0
    return Block(np.arange(height), data.tobytes(), ends.astype(np.int32).reshape(-1, width))


def rows_of(piece: str, later: Iterator[str], mark: str, line: int) -> tuple[list[Row], int]:
    """The piece's rows and the next line's number. A quoted value may run on into later pieces."""
    waiting = deque(piece.split("\n")[:-1])
    taken: list[str] = []

    def lines() -> Iterator[str]:
        while waiting:
            taken.append(waiting.popleft() + "\n")
            yield taken[-1]
            waiting.extend(() if waiting else next(later, "").split("\n")[:-1])

    rows, reader = [], csv.reader(lines(), delimiter=mark, skipinitialspace=True, strict=True)
    while waiting:
        try:
            cells = next(reader)
        except csv.Error:  # Text after a closing quote does no harm. An open quote swallows rows.
            if len(taken) > 1 or taken[0].count('"') % 2:
                template = N_("A quotation mark on line {line:,} is never closed.")
                raise InputError(template, line=line) from None
            check_cells(Row(line, taken))
            cells = _split(taken[0], mark)
        rows.append(Row(line, cells))
        line += len(taken)
        taken.clear()
    return rows, line


def _split(line: str, mark: str) -> list[str]:
    return next(csv.reader([line[:LONGEST_CELL]], delimiter=mark, skipinitialspace=True))


class _Fit(NamedTuple):
    """How well a separator suits some lines."""

    separator: str
    width: int
    """The commonest number of cells."""
    regular: int
    """Lines of that width."""
    covered: int
    """Characters that turn out to be numbers."""


def _fit(separator: str, lines: list[str]) -> _Fit:
    lines = list(_squeezed(lines, separator)) if separator in (" ", GAPS) else lines
    rows = [_split(line, "\t" if separator == GAPS else separator) for line in lines]
    widths = Counter(map(len, rows[len(rows) // 3 :]))  # Below any titles.
    width = max(widths, key=lambda width: (widths[width], width))
    regular = [row[:200] for row in rows if len(row) == width]
    units = {place: unit_of(cells) or "" for place, cells in enumerate(zip(*regular, strict=True))}
    cells = ((cell, units.get(at, "")) for row in rows for at, cell in enumerate(row[:200]))
    covered = sum(len(cell.strip()) + 1 for cell, unit in cells if is_number(cell, unit))
    return _Fit(separator, width, len(regular), covered)


def _separator(lines: list[str], options: ReadOptions) -> str:
    """The one that turns the most text into numbers."""
    told = re.fullmatch(r'"?sep=([^"])"?', lines[0])
    if (given := options.separator or (told[1] if told else None)) not in (None, " "):
        return str(given)
    lines = [line for line in lines if line.strip() and not line.startswith("# ")] or [""]
    blanks = (_fit(mark, lines) for mark in ([" ", GAPS] if given else ["\t", " ", GAPS]))
    blank = max(blanks, key=lambda fit: (fit.width > 1, fit.regular))
    fits = [fit for mark in ";,|" if (fit := _fit(mark, lines)).width > 1]
    best = max(fits, key=lambda fit: fit.covered, default=None) or _fit("\x1f", lines)  # Unsplit.
    # Names hold spaces too, so a space must fit clearly better than the other separators.
    is_orderly = not fits or not best.covered or blank.regular >= best.regular
    is_better = blank.covered > best.covered and is_orderly
    is_better |= blank.separator == "\t" and blank.covered >= best.covered
    if given or (blank.width > 1 and is_better):
        return blank.separator
    if fits and best.separator != ",":
        return best.separator
    pairs = [line for line in lines[1:] if "," in line and '"' not in line]
    has_one_name, unit = "," not in lines[0] and not is_number(lines[0]), unit_of(pairs) or ""
    if pairs and (has_one_name or not fits) and all(is_number(pair, unit) for pair in pairs):
        if not options.decimal:
            raise InputError(_UNCLEAR_COMMA, value=pairs[0])
        return ";"
    return "," if fits or not pairs else ";"
