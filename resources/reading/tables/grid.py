"""A grid is a table's cells as text, whatever the format, before anything is made of them."""

import re
import struct
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, Self

import msgspec
import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.tables import decimals

LONGEST_CELL = 100_000
LONGEST_NAME = 1_000
"""In characters. A name is a column's, a row's or a class's."""


def check_names(names: Iterable[str]) -> None:
    if len(name := max(names, key=len, default="")) > LONGEST_NAME:
        template = N_("The name “{name}…” has over {most:,} characters. Shorten it.")
        raise InputError(template, name=name[:20], most=LONGEST_NAME)


class Row(NamedTuple):
    line: int
    """Where it starts in the file, from 1."""
    cells: list[str]

    @property
    def texts(self) -> set[str]:
        """The distinct cells that are not blank. A merged title gives only one."""
        return {cell.strip() for cell in self.cells} - {""}

    @property
    def is_comment(self) -> bool:
        """Unlike a row that starts with #1, #ff0000 or #N/A."""
        return bool(re.match(r"#+(\s|$)|```", self.cells[0]))


def check_cells(row: Row) -> None:
    if max(map(len, row.cells), default=0) > LONGEST_CELL:
        template = N_("A value on line {line:,} has over {most:,} characters. Shorten it.")
        raise InputError(template, line=row.line, most=LONGEST_CELL)


def ragged(row: Row, width: int) -> InputError:
    template = N_(
        "Line {line:,} has {count:,} values, but the table has {width:,} columns. "
        "Correct the line, or set the separator (--separator) or the header row (--header)."
    )
    if len(row.cells) == 1:
        template = N_(
            "Line {line:,} has one value, but the table has {width:,} columns. "
            "Correct the line, or set the separator (--separator) or the header row (--header)."
        )
    return InputError(template, line=row.line, count=len(row.cells), width=width)


class Block(NamedTuple):
    """Rows of one width, packed as bytes. A string for each cell would be far larger and slower."""

    lines: Ints
    data: bytes
    """UTF-8, with a zero byte after each cell."""
    ends: Ints
    """(rows, columns) where those zero bytes are."""

    @classmethod
    def of(cls, rows: Sequence[Row]) -> Self:
        data = "".join(["\0".join(row.cells) + "\0" for row in rows]).encode(errors="replace")
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == 0).astype(np.int32)
        return cls(np.array([row.line for row in rows]), data, ends.reshape(len(rows), -1))

    def row(self, place: int) -> Row:
        start = self.ends[place - 1, -1] + 1 if place else 0
        cells = self.data[start : self.ends[place, -1]].decode().split("\0")
        return Row(int(self.lines[place]), cells)

    def rows(self) -> Iterator[Row]:
        cells, width = self.data.decode().split("\0"), self.ends.shape[1]
        for place, line in enumerate(self.lines.tolist()):
            yield Row(line, cells[place * width : (place + 1) * width])

    def cells(self, places: Ints) -> list[str]:
        """The cells at some places, which count along one row after another."""
        starts, ends = self._spans(places)
        return [self.data[at].decode() for at in map(slice, starts.tolist(), ends.tolist())]

    def _spans(self, places: Ints) -> tuple[Ints, Ints]:
        return np.where(places, self.ends.take(places - 1) + 1, 0), self.ends.take(places)

    def plain_numbers(self, columns: list[int], decimal: str) -> tuple[Floats, Ints]:
        """The values of some columns, and the places of cells too unusual to have been read here.

        Each value is the one that `cells.number` would give, only many times sooner.
        """
        is_short = len(self.data) <= (decimals.LONGEST + 1) * self.ends.size  # On average.
        found = self._short_numbers(columns, decimal) if is_short else None
        return found or self._json_numbers(columns, decimal)

    def _short_numbers(self, columns: list[int], decimal: str) -> tuple[Floats, Ints] | None:
        """None unless nearly all the cells are short decimals."""
        spans = np.diff(self.ends.ravel(), prepend=np.int32(-1)).reshape(self.ends.shape)
        ends, lengths = self.ends.take(columns, 1).ravel(), spans.take(columns, 1).ravel() - 1
        if lengths.max() > decimals.LONGEST:
            return None
        values = decimals.short_decimals(self.data, ends, lengths, decimal)
        rows, at = np.divmod(np.flatnonzero(np.isnan(values) & (lengths > 0)), len(columns))
        if len(rows) > len(values) / 50:
            return None
        return values.reshape(len(spans), -1), rows * self.ends.shape[1] + np.take(columns, at)

    def _json_numbers(self, columns: list[int], decimal: str) -> tuple[Floats, Ints]:
        """For long numbers and exponents: the block is made into a list for a JSON decoder."""
        swap = bytes.maketrans(b",.", b".?" if decimal else b"??")
        data = self.data if decimal == "." else self.data.translate(swap)
        text = np.frombuffer(bytearray(b"[%b0]" % data), np.uint8)  # Each place moves on by 1.
        last = text.take(self.ends)
        is_wanted = np.tile(np.bincount(columns, minlength=last.shape[1]) > 0, (len(last), 1))
        is_plain, is_filled = is_wanted & (last - ord("0") < 10), is_wanted & (last != 0)
        text[1:][self.ends] = ord(",")
        starts, ends = self._spans(np.flatnonzero(~is_plain))
        lengths = ends + 1 - starts  # The other cells turn into spaces, with their commas.
        text[np.repeat(ends + 2 - lengths.cumsum(), lengths) + np.arange(lengths.sum())] = ord(" ")
        found, count = list[float](), np.count_nonzero(is_plain)
        with suppress(msgspec.DecodeError, UnicodeError):
            found = msgspec.json.decode(text.data, type=list[float])
        if len(found) != count + 1:  # Some cell is no JSON, or like 1,234 gave two numbers.
            found, is_plain[:] = [0], False
        values = np.frombuffer(bytearray(struct.pack(f"{len(found)}d", *found)))[:-1]
        if len(values) < len(last) * len(columns):
            plain, values = values, np.full(len(last) * len(columns), np.nan)
            values[is_plain[is_wanted]] = plain
        return values.reshape(len(last), -1), np.flatnonzero(is_filled & ~is_plain)

    def distinct(self, column: int) -> tuple[list[str], Ints]:
        """Cells of a column, mostly without repeats, and which of them each row has."""
        places = np.arange(column, self.ends.size, self.ends.shape[1])
        starts, ends = self._spans(places)
        if (size := int((ends - starts).max()) // 8 * 8 + 8) <= 64:
            # Each cell's bytes as a few integers, whose hash sorts more quickly than text does.
            windows = np.ndarray(len(self.data), f"V{size}", self.data + bytes(size), strides=(1,))
            is_inside = np.tri(size, k=-1, dtype=np.uint8).take(ends - starts, 0)
            words = (windows[starts].view(np.uint8).reshape(-1, size) * is_inside).view(np.uint64)
            hashes = words @ np.uint64(1_000_003) ** np.arange(size // 8, dtype=np.uint64)
            levels = np.unique(hashes)
            codes, examples = levels.searchsorted(hashes), np.empty(len(levels), dtype=np.intp)
            examples[codes] = np.arange(len(codes))
            if np.array_equal(words.take(examples.take(codes), 0), words):
                return self.cells(places[examples]), codes
        return self.cells(places), np.arange(len(places))


@dataclass(frozen=True)
class Grid:
    parts: Iterator[Row | Block]
    options: ReadOptions
    """With the separator, the encoding and the sheet filled in, where the format has them."""
    height: int = 0
    """About how many lines there are, if that is known."""
    names: Sequence[str] = ()
    """The columns' names, where the format states them."""
    texts: Collection[int] = ()
    """The columns that it declares to be text."""
    sheets: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
