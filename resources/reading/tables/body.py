"""The rows below the names: bringing them to one width, and reading their columns."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator
from sys import intern

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Floats, frozen
from centroidlab.algorithms.base.chunks import checkpoint, in_order
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.data.dataset import Text
from centroidlab.resources.reading.refusals import no_rows
from centroidlab.resources.reading.tables.cells import is_number, number, tidy
from centroidlab.resources.reading.tables.grid import Block, Grid, Row, check_cells, ragged

BLOCK_CELLS = 2**15
Words = dict[int, dict[int, str]]
"""Cells by column and row."""


def first_rows(grid: Grid) -> tuple[list[Row], int]:
    """Some rows that are not blank, and how many are enough: 200, or 20 of a wide table."""
    head, enough, weight = list[Row](), 0, 0
    for part in grid.parts:
        for row in part.rows() if isinstance(part, Block) else [part]:
            limits.check_size(len(head), len(row.cells))
            head += [row] if "".join(row.cells).strip() else []
            if weight < 20_000 and head[-1:] == [row] and row.line > (grid.options.header or 0):
                enough, weight = len(head), weight + min(max(len(row.cells), 100), 1000)
        if weight >= 20_000:
            break
    if not head:
        raise no_rows()
    return head, enough or len(head)


class Body:
    """Rows are counted from 0, and columns go by their place in the grid."""

    def __init__(self, width: int) -> None:
        self.width, self.height = width, 0
        self.blocks, self.offsets = list[Block](), list[int]()  # Each block's first row.
        self.skipped, self.short = list[int](), list[int]()  # Lines of notes, and of too few cells.

    def gather(self, parts: Iterable[Row | Block], grid: Grid, most_cells: int) -> None:
        # Where spaces separate, nothing shows which value a short row lacks.
        can_pad, waiting = grid.options.separator != " " and not grid.names, list[Row]()
        for part in parts:
            if isinstance(part, Block) and part.ends.shape[1] == self.width:
                self._add(waiting, part)
            else:
                rows = [part] if isinstance(part, Row) else part.rows()
                waiting += [row for row in rows if self._fits(row, can_pad)]
                if len(waiting) * self.width < BLOCK_CELLS:
                    continue
                self._add(waiting)
            checkpoint(min(self.height / grid.height, 1) / 2 if grid.height else None)
            if self.height * self.width > most_cells:
                break
        self._add(waiting)
        if not self.height:
            raise no_rows()
        if self.short == [self.row(self.height - 1).line]:
            template = N_("It is cut short: line {line:,}, the last, has too few values.")
            raise InputError(template, line=self.short[0])

    def _add(self, waiting: list[Row], *blocks: Block) -> None:
        for block in (Block.of(waiting), *blocks) if waiting else blocks:
            self.blocks.append(block)
            self.offsets.append(self.height)
            self.height += len(block.lines)
            limits.check_size(self.height, self.width)
        waiting.clear()

    def _fits(self, row: Row, can_pad: bool) -> bool:
        check_cells(row)
        if not "".join(row.cells).strip():
            return False
        count = len(row.cells)
        if count < self.width or "".join(row.cells[self.width :]).strip():
            if row.is_comment or not any(map(is_number, row.cells)):
                self.skipped.append(row.line)
                return False
            if count > self.width or not can_pad:
                raise ragged(row, self.width)
            self.short.append(row.line)
        row.cells[self.width :] = [""] * (self.width - count)
        return True

    def row(self, row: int) -> Row:
        place = bisect_right(self.offsets, row) - 1
        return self.blocks[place].row(row - self.offsets[place])

    def remove(self, rows: Collection[int]) -> None:
        old = list(zip(self.offsets, self.blocks, strict=True))
        self.blocks, self.offsets, self.height = [], [], 0
        for offset, block in old:
            if any(row in rows for row in range(offset, offset + len(block.lines))):
                self._add([row for at, row in enumerate(block.rows(), offset) if at not in rows])
            else:
                self._add([], block)
        if not self.height:
            raise no_rows()

    def numbers(self, kinds: dict[int, tuple[str, str]]) -> tuple[Floats, Words]:
        """Given some columns' decimal marks and units: their values, and the cells with none."""
        values, places = np.empty((self.height, len(kinds))), list(kinds)
        marks = np.array([mark for mark, _ in kinds.values()])

        def read(at: int) -> Iterator[tuple[int, int, str]]:
            block, first = self.blocks[at], self.offsets[at]
            for mark in set(marks.tolist()):
                chosen = [place for place in places if kinds[place][0] == mark]
                found, unusual = block.plain_numbers(chosen, mark)
                for index, cell in zip(unusual.tolist(), block.cells(unusual), strict=True):
                    row, place = divmod(index, self.width)
                    if (value := number(cell, *kinds[place])) is not None:
                        found[row, bisect_right(chosen, place) - 1] = value
                    elif cell:
                        yield place, first + row, intern(cell.strip())
                columns = slice(None) if chosen == places else marks == mark
                values[first : first + len(found), columns] = found

        unread: Words = {place: {} for place in places}
        for done, cells in enumerate(in_order(lambda at: list(read(at)), range(len(self.blocks)))):
            checkpoint((1 + done / len(self.blocks)) / 2)
            for place, row, cell in cells:
                unread[place][row] = cell
        return values, unread

    def text(self, place: int, missing: Collection[str]) -> Text:
        names: list[str] = []
        codes = []
        for cells, found in in_order(lambda block: block.distinct(place), self.blocks):
            codes.append(found + len(names))
            names += ("" if name in missing else name for name in map(tidy, cells))
        text = Text.of(np.array(names, dtype=np.dtypes.StringDType()))
        return Text(text.levels, frozen(text.codes.take(np.concatenate(codes))))
