"""A grid is a table's cells as text, whatever the format, before anything is made of them."""

import re
import struct
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import msgspec
import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.resources.reading.options import ReadOptions

LONGEST_CELL = 100_000
LONGEST_NAME = 1_000
"""In characters. A name is a column's, a row's or a class's."""
_SHORT = 32
"""Cells of up to this many bytes are handled many at a time."""


def too_long(line: int) -> InputError:
    template = N_("A value on line {line:,} has over {most:,} characters. Shorten it.")
    return InputError(template, line=line, most=LONGEST_CELL)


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


def ragged(row: Row, width: int) -> InputError:
    template = N_(
        "Line {line:,} has {count:,} values, but the table has {width:,} columns. "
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

    def spans(self, columns: Sequence[int]) -> tuple[Ints, Ints]:
        """Where the cells of some columns start and end, row by row."""
        starts = np.append(np.int32(0), self.ends.ravel()[:-1] + 1).reshape(self.ends.shape)
        return starts.take(columns, 1).ravel(), self.ends.take(columns, 1).ravel()

    def cells(self, starts: Ints, ends: Ints) -> list[str]:
        return [self.data[at].decode() for at in map(slice, starts.tolist(), ends.tolist())]

    def plain_numbers(self, starts: Ints, ends: Ints, decimal: str) -> tuple[Floats, Ints]:
        """The cells' values, and which cells are too unusual to have been read here.

        A number as JSON writes it means the same to `cells.number`, and a JSON decoder reads a
        list of them many times as quickly.
        """
        swap = bytes.maketrans(b",.", b".?" if decimal else b"??")
        data = self.data if decimal == "." else self.data.translate(swap)
        ends_in_digit = np.frombuffer(data, np.uint8).take(ends - 1) - ord("0") < 10
        is_plain = ends_in_digit & (ends - starts <= _SHORT)
        values, plain = np.full(len(starts), np.nan), slice(None) if is_plain.all() else is_plain
        text = _padded(data, starts[plain], ends[plain])
        text[:, -1] = ord(",")
        with suppress(msgspec.DecodeError, UnicodeError):
            found = msgspec.json.decode(b"[%b]" % text.tobytes()[:-1], type=list[float])
            if len(found) == len(text):  # Or a cell such as 1,234 gave two.
                values[plain] = np.frombuffer(struct.pack(f"{len(found)}d", *found))
                return values, np.flatnonzero(~is_plain & (starts < ends))
        return values, np.flatnonzero(starts < ends)

    def distinct(self, column: int) -> tuple[list[str], Ints]:
        """Cells of a column, mostly without repeats, and which of them each row has."""
        starts, ends = self.spans([column])
        if (ends - starts).max() <= _SHORT:  # Numbers sort more quickly than text, so use a hash.
            words = _padded(self.data, starts, ends, 8).view(np.uint64)
            hashes = words @ (np.uint64(1_000_003) ** np.arange(words.shape[1], dtype=np.uint64))
            levels = np.unique(hashes)
            codes, examples = levels.searchsorted(hashes), np.empty(len(levels), dtype=np.intp)
            examples[codes] = np.arange(len(codes))
            if np.array_equal(words.take(examples.take(codes), 0), words):
                return self.cells(starts[examples], ends[examples]), codes
        return self.cells(starts, ends), np.arange(len(starts))


def _padded(data: bytes, starts: Ints, ends: Ints, multiple: int = 1) -> NDArray[Any]:
    """(cells, bytes) each cell's bytes, followed by at least one space."""
    width = (int((ends - starts).max(initial=0)) // multiple + 1) * multiple
    windows: NDArray[Any] = np.ndarray(len(data), f"V{width}", data + bytes(width), strides=(1,))
    cells = windows[starts].view(np.uint8).reshape(-1, width)
    is_inside = np.tri(width, k=-1, dtype=np.uint8).take(ends - starts, 0)
    return (cells - ord(" ")) * is_inside + ord(" ")  # Several times as quick as np.where.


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
