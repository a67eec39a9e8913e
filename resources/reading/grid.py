"""A grid is a table's cells as text, whatever the format, before anything is made of them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, islice
from typing import NamedTuple

from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.resources.reading.cells import is_missing, is_number, tidy
from centroidlab.resources.reading.options import ReadOptions

BLOCK_CELLS = 2**15
_TOTAL = re.compile(
    r"((grand|sub) ?)?totals?( \(.*\))?|sum|summe|gesamt|average|mean|合計|総計|計|平均", re.I
)


class Row(NamedTuple):
    line: int
    """Where it starts in the file, from 1."""
    cells: list[str]

    @property
    def filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    @property
    def is_comment(self) -> bool:
        """Unlike a row that starts with #1, #ff0000 or #N/A."""
        return bool(re.match(r"#+(\s|$)", self.cells[0]))

    @property
    def is_blank(self) -> bool:
        return not "".join(self.cells).strip()


class Block(NamedTuple):
    """Some rows, stored by column."""

    lines: Sequence[int]
    columns: Sequence[Sequence[str]]


class Parsed(NamedTuple):
    """Some rows whose numbers have been read already."""

    lines: Sequence[int]
    values: Floats
    """(m, d) the numeric columns."""
    texts: dict[int, tuple[list[str], Ints]]
    """By each text column's place: its distinct cells, and which of them each row has."""


@dataclass
class Body:
    """The rows below the header. It brings them to one width, and keeps note of the misfits."""

    first_line: int
    is_numeric: Sequence[bool]
    decimal: str | None
    """None until a number shows which it is."""
    header: list[str]
    can_pad: bool
    """False where white space separates, as nothing then shows which value a short row lacks."""
    skipped: list[int] = field(default_factory=list)
    short: list[int] = field(default_factory=list)

    @property
    def width(self) -> int:
        return len(self.is_numeric)

    def block(self, rows: Iterable[Row]) -> Block:
        kept = [row for row in rows if not row.is_blank and self._fits(row)]
        columns = list(zip(*(row.cells for row in kept), strict=False))
        return Block([row.line for row in kept], columns[: self.width])

    def _fits(self, row: Row) -> bool:
        count = len(row.cells)
        is_ragged = count < self.width or (count > self.width and any(row.cells[self.width :]))
        is_note = is_ragged and (row.is_comment or not any(map(is_number, row.cells)))
        if is_note or row.cells == self.header:
            self.skipped.append(row.line)
            return False
        if is_ragged and (count > self.width or not self.can_pad):
            raise InputError(
                N_(
                    "Line {line:,} has {count:,} values, but the table has {width:,} columns. "
                    "Correct the line, or set the separator (--separator) or the header row "
                    "(--header)."
                ),
                line=row.line,
                count=count,
                width=self.width,
            )
        if is_ragged:
            self.short.append(row.line)
            row.cells.extend([""] * (self.width - count))
        return True

    def without_footer(self, block: Block) -> Block:
        """The last block, without the totals and notes that end it."""
        end = len(block.lines)
        while end > max(len(block.lines) - 20, 1) and _is_footer(block, end - 1):
            end -= 1
        self.skipped += block.lines[end:]
        if self.short == [block.lines[end - 1]]:
            raise InputError(
                N_("It is cut short: line {line:,}, the last, has fewer than {width:,} values."),
                line=self.short[0],
                width=self.width,
            )
        return Block(block.lines[:end], [column[:end] for column in block.columns])


def _is_footer(block: Block, place: int) -> bool:
    cells = [tidy(column[place]) for column in block.columns]
    filled = [cell for cell in cells if cell]
    is_alone = len(filled) == 1 < len(cells) and not is_missing(filled[0])
    if cells[0].startswith("```") or (is_alone and re.match(r"[#*※]|\D+[:：]", filled[0])):
        return True
    return any(
        _TOTAL.fullmatch(cell.rstrip(":")) and column.count(column[place]) == 1
        for cell, column in zip(cells, block.columns, strict=True)
    )


@dataclass
class Grid:
    rows: Callable[[], Iterator[Row]]
    """Starts again from the top at each call."""
    height: int
    """About how many rows there are."""
    options: ReadOptions
    """With the separator, the encoding and the sheet filled in, where the format has them."""
    lines: tuple[str, ...]
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    declared: Sequence[tuple[str, bool]] = ()
    """Each column's name and whether it is numeric, where the format says so itself."""
    quick_blocks: Callable[[Body], Iterator[Block | Parsed]] | None = None
    """A faster way to the same blocks."""

    def blocks(self, body: Body) -> Iterator[Block | Parsed]:
        """The body's rows. No block is empty."""
        last = None
        for block in (self.quick_blocks or self._plain_blocks)(body):
            if block.lines:
                if last:
                    yield last
                last = block
        if last:
            yield last if self.declared or isinstance(last, Parsed) else body.without_footer(last)

    def _plain_blocks(self, body: Body) -> Iterator[Block]:
        rows = dropwhile(lambda row: row.line < body.first_line, self.rows())
        while batch := list(islice(rows, max(BLOCK_CELLS // body.width, 64))):
            yield body.block(batch)
