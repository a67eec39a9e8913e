"""Gathering a grid's cells into columns of numbers and of text."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Floats, Ints, frozen
from centroidlab.algorithms.base.chunks import checkpoint, slices
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.data.dataset import Text
from centroidlab.resources.reading.cells import decimal_votes, numbers, tidy
from centroidlab.resources.reading.grid import Block, Body, Grid, Parsed

_NO_TEXT = frozenset(["?", "NA", "N/A", "#N/A", "NaN"])
"""Fewer marks than in a numeric column, as "none" or "-" may well be a class."""


class TextColumn:
    """Works in blocks and sorts with NumPy, as a million names would freeze the window."""

    def __init__(self) -> None:
        self._names: list[NDArray[Any]] = []
        """Each block's distinct values."""
        self._codes: list[Ints] = []
        """Each row's place among all of those."""
        self._count = 0

    def add(self, cells: Sequence[str]) -> None:
        places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
        self.add_coded(list(places), np.array([places[cell] for cell in cells], dtype=np.int32))

    def add_coded(self, distinct: list[str], codes: Ints) -> None:
        joined = "|".join(distinct)  # One test of them all is several times as quick.
        if tidy(joined) != joined or " |" in joined or "| " in joined:
            distinct = list(map(tidy, distinct))
        if not _NO_TEXT.isdisjoint(distinct):
            distinct = ["" if name in _NO_TEXT else name for name in distinct]
        self._names.append(np.array(distinct, dtype=np.dtypes.StringDType()))
        self._codes.append(codes + self._count)
        self._count += len(distinct)

    def text(self) -> Text:
        names = np.concatenate(self._names)
        order = np.argsort(names, kind="stable")
        places = np.empty(len(names), dtype=np.int32)
        levels: list[str] = []
        for part in slices(len(names), 2**15):
            checkpoint()
            ordered = names[order[part]]
            last = levels[-1] if levels else ""  # No value sorts first, and so gets place -1.
            is_new = np.append(ordered[0] != last, ordered[1:] != ordered[:-1])
            places[order[part]] = len(levels) - 1 + np.cumsum(is_new)
            levels += ordered[is_new].tolist()
        return Text(tuple(levels), frozen(places[np.concatenate(self._codes)]))


@dataclass
class Strays:
    """The words in a numeric column."""

    first_line: int
    words: dict[int, str] = field(default_factory=dict)
    """By row."""


class Columns:
    """All of a table's rows. Columns are known by their place in the grid."""

    def __init__(self, grid: Grid, body: Body, most_cells: int | None = None) -> None:
        self.body, is_numeric = body, body.is_numeric
        self.numeric = [place for place, flag in enumerate(is_numeric) if flag]
        self.notices: list[Notice] = []
        self.strays: dict[int, Strays] = {}
        self.height = 0
        texts = {place: TextColumn() for place, flag in enumerate(is_numeric) if not flag}
        parts = []
        for block in grid.blocks(body):
            checkpoint(min(block.lines[0] / max(grid.height, 1), 1))
            limits.check_size(self.height + len(block.lines), len(is_numeric))
            if isinstance(block, Parsed):
                parts.append(block.values)
                for place, text in texts.items():
                    text.add_coded(*block.texts[place])
            else:
                body.decimal = body.decimal or self._decimal_in(block, grid.options.separator)
                parts.append(self._numbers(block))
                for place, text in texts.items():
                    text.add(block.columns[place])
            self.height += len(block.lines)
            if most_cells and self.height * body.width > most_cells:
                break
        if not self.height:
            raise InputError(N_("It holds no rows of data."))
        self.texts = {place: text.text() for place, text in texts.items()}
        self.values = np.empty((self.height, len(self.numeric)))
        end = self.height
        while parts:  # Each part is freed once it is copied, so the table is never held twice.
            part = parts.pop()
            self.values[end - len(part) : end] = part
            end -= len(part)

    def _numbers(self, block: Block) -> Floats:
        values = np.empty((len(self.numeric), len(block.lines)))
        for column, place in enumerate(self.numeric):
            cells = block.columns[place]
            values[column], words = numbers(cells, self.body.decimal or ".")
            if words:
                strays = self.strays.setdefault(place, Strays(block.lines[words[0]]))
                strays.words |= {self.height + row: tidy(cells[row]) for row in words}
        return values.T

    def _decimal_in(self, block: Block, separator: str | None) -> str | None:
        """None for as long as the numbers are all whole."""
        mark, doubtful = decimal_votes(block.columns[place] for place in self.numeric)
        if mark or not doubtful:
            return mark
        value = next((cell for cell in doubtful if "," in cell), doubtful[0])
        if separator == "," and "," in value:
            self.notices.append(Notice("thousands", {"value": value}))
        elif separator == ";" or "," in value:
            rows = zip(block.lines, zip(*block.columns, strict=True), strict=True)
            raise InputError(
                N_(
                    "“{value}” on line {line:,} may have a decimal mark or a thousands separator. "
                    "Set the decimal mark (--decimal)."
                ),
                value=value,
                line=next(line for line, cells in rows if value in cells),
            )
        return "."
