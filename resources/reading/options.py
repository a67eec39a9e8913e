"""What the user tells the reader, and what the reader shows back."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.problems import (
    N_,
    InputError,
    Notice,
    check_choice,
    check_whole,
    unknown,
)

ROLES = ("cluster", "label", "name", "ignore")
PICTURES = (
    *(".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff"),
    *(".webp", ".avif", ".pgm", ".ppm"),
)
TABLES = (
    *(".csv", ".tsv", ".tab", ".txt", ".dat", ".data", ".arff", ".json", ".jsonl", ".ndjson"),
    *(".gz", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".npy", ".npz", ".mat"),
)
SUFFIXES = (*TABLES, *PICTURES, ".zip", "-ubyte")


@dataclass(frozen=True)
class Pasted:
    """Text from the clipboard or the keyboard."""

    text: str
    is_typed: bool = False
    """Typed points mean just what they say: no column and no value is guessed away."""


@dataclass(frozen=True)
class ReadOptions:
    """How to understand a table. None means "work it out"."""

    separator: str | None = None
    """One character; a space stands for any run of white space."""
    decimal: str | None = None
    encoding: str | None = None
    header: int | None = None
    """The line that holds the names, from 1; 0 for none."""
    sheet: str | int | None = None
    """A workbook's sheet, or an array of an .npz or .mat: its name, or its position from 0."""
    roles: tuple[tuple[str, str], ...] = ()
    """Pairs of a column (its name, or its position from 0) and one of `ROLES`."""
    missing: tuple[str, ...] = ()
    """Codes that mean a missing value. With "none" among them, no code is guessed."""
    matrix: bool | None = None
    """Whether it is a distance matrix."""

    def __post_init__(self) -> None:
        mark = self.separator
        if mark is not None and (not isinstance(mark, str) or len(mark) != 1 or mark in '"\r\n\0'):
            raise InputError(
                N_("The separator must be one character, such as a comma, not “{value}”."),
                value=mark,
            )
        if self.decimal not in (None, ".", ","):
            raise InputError(
                N_("The decimal mark must be a point or a comma, not “{value}”."),
                value=self.decimal,
            )
        check_choice("matrix", self.matrix, (None, True, False))
        if self.encoding is not None:
            _check_encoding(self.encoding)
        if self.header is not None:
            check_whole("header", self.header, 0, limits.ROWS)
        if not isinstance(self.sheet, str | None):
            check_whole("sheet", self.sheet, 0, limits.ROWS)
        for pair in self.roles:
            if isinstance(pair, str) or len(pair) != 2:
                raise InputError(N_("Give each role as a pair of a column and its role."))
            if pair[1] not in ROLES:
                raise unknown(N_("role"), pair[1], ROLES)
        codes = self.missing if isinstance(self.missing, tuple | list) else [self.missing]
        object.__setattr__(self, "missing", tuple(str(code).strip() for code in codes))

    def chosen_among(self, names: Sequence[str]) -> str | None:
        """The name of the sheet or the array that was asked for, if one was."""
        if self.sheet is None:
            return None
        wanted = str(self.sheet)
        alike = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
        if isinstance(self.sheet, str) and alike:
            return wanted if wanted in alike else alike[0]
        if wanted.isdecimal() and int(wanted) < len(names):
            return names[int(wanted)]
        raise unknown(N_("sheet"), wanted, names)


def _check_encoding(name: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), name).close()
    except (LookupError, TypeError, ValueError):
        raise InputError(
            N_("Unknown encoding “{value}”. Try utf-8, utf-16, cp932 or cp1252."), value=name
        ) from None


@dataclass(frozen=True)
class Preview:
    """How the start of a table was understood."""

    options: ReadOptions
    """With what was worked out filled in. None where an option does not apply to the format."""
    sheets: tuple[str, ...]
    """What `options.sheet` can choose from."""
    names: tuple[str, ...]
    roles: tuple[str, ...]
    numeric: tuple[bool, ...]
    rows: tuple[tuple[str, ...], ...]
    lines: tuple[str, ...]
    """The first lines as they stand in the file."""
    notices: tuple[Notice, ...]
