"""Gathering a grid's cells into columns of numbers and of text."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from centroidlab.algorithms import limits
from centroidlab.algorithms.arrays import Floats, Ints, frozen
from centroidlab.algorithms.chunks import checkpoint, slices
from centroidlab.algorithms.dataset import Text
from centroidlab.algorithms.problems import N_, InputError, Notice
from centroidlab.resources.reading.cells import decimal_votes, numbers, tidy
from centroidlab.resources.reading.grid import Block, Grid

_NO_TEXT = ("", "?", "NA", "N/A", "#N/A", "NaN")
"""Fewer marks than in a numeric column, as "none" or "-" may well be a class."""


class TextColumn:
    """Numbers each distinct cell as it first comes."""

    def __init__(self) -> None:
        self._places: dict[str, int] = defaultdict(count().__next__)
        self._codes: list[Ints] = []

    def add(self, cells: Sequence[str]) -> None:
        self._codes.append(np.fromiter(map(self._places.__getitem__, cells), np.int32, len(cells)))

    def text(self) -> Text:
        """In pieces, and with NumPy's sort, because a million names would freeze the window."""
        cells = list(self._places)
        names = np.empty(len(cells), dtype=np.dtypes.StringDType())
        for part in slices(len(cells), 2**15):
            checkpoint()
            joined = "".join(cells[part])
            is_tidy = joined.isascii() and joined.isprintable() and " " not in joined
            names[part] = cells[part] if is_tidy else [tidy(cell) for cell in cells[part]]
        for mark in _NO_TEXT:
            names[names == mark] = ""
        order = np.argsort(names, kind="stable")
        names = names[order]
        is_first = np.append(names[0] != "", names[1:] != names[:-1])
        places = np.empty(len(cells), dtype=np.int32)
        places[order] = np.cumsum(is_first) - 1
        parts = (names[part][is_first[part]].tolist() for part in slices(len(cells), 2**15))
        levels = tuple(name for part in parts for name in part)
        return Text(levels, frozen(places[np.concatenate(self._codes)]))


@dataclass
class Stray:
    """The first word in a numeric column, and how many there are."""

    value: str
    row: int
    line: int
    count: int = 0


class Columns:
    """All of a table's rows. Columns are known by their place in the grid."""

    def __init__(self, grid: Grid, blocks: Iterable[Block], is_numeric: Sequence[bool]) -> None:
        self.numeric = [place for place, flag in enumerate(is_numeric) if flag]
        self.decimal = grid.options.decimal
        self.notices: list[Notice] = []
        self.strays: dict[int, Stray] = {}
        self.height = 0
        texts = {place: TextColumn() for place, flag in enumerate(is_numeric) if not flag}
        parts = []
        for block in blocks:
            checkpoint(min(block.lines[0] / max(grid.height, 1), 1))
            limits.check_size(self.height + len(block.lines), len(is_numeric))
            self.decimal = self.decimal or self._decimal_in(block, grid.options.separator)
            parts.append(self._numbers(block))
            for place, text in texts.items():
                text.add(block.columns[place])
            self.height += len(block.lines)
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
            values[column], words = numbers(cells, self.decimal or ".")
            if words:
                first = Stray(tidy(cells[words[0]]), self.height + words[0], block.lines[words[0]])
                self.strays.setdefault(place, first).count += len(words)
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
