"""Weka's ARFF, dense or sparse, as a grid."""

import re
from collections.abc import Iterator
from itertools import islice

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.resources.reading.grid import Grid, Row
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.text import TextSource, next_piece

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}%]+")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.I)


def is_arff(text: TextSource) -> bool:
    lines = (line.strip().lower() for line in text.first_lines(2000))
    return next((line for line in lines if line and line[0] != "%"), "").startswith("@relation")


def arff_grid(text: TextSource, options: ReadOptions) -> Grid:
    declared, zeros, data_line = _header(text)

    def rows() -> Iterator[Row]:
        for line, content in islice(_lines(text), data_line, None):
            if content.startswith("{"):
                yield Row(line, _filled_in(_values(content), zeros, line))
            else:
                yield Row(line, _values(content))

    return Grid(
        rows,
        text.height - data_line,
        ReadOptions(decimal=".", encoding=text.encoding, roles=options.roles),
        tuple(text.first_lines(100)),
        notices=text.notices,
        declared=declared,
    )


def _lines(text: TextSource) -> Iterator[tuple[int, str]]:
    with text.open() as stream:
        yield from enumerate(map(str.strip, iter(lambda: next_piece(stream, 0), "")), 1)


def _header(text: TextSource) -> tuple[list[tuple[str, bool]], list[str], int]:
    """The columns, what each holds where a sparse row omits it, and the line of @data."""
    declared: list[tuple[str, bool]] = []
    zeros: list[str] = []
    for line, content in _lines(text):
        if content.lower().startswith("@data") and declared:
            return declared, zeros, line
        if not content or content.lower().startswith(("%", "@relation")):
            continue
        found = _ATTRIBUTE.fullmatch(content)
        if not found or found[2].lower().startswith("relational"):
            raise InputError(N_("Line {line:,} is not a plain ARFF attribute."), line=line)
        is_numeric = found[2].lower().startswith(("numeric", "real", "integer"))
        declared.append((_unquoted(found[1]), is_numeric))
        levels = _values(found[2]) if found[2].startswith("{") else []
        zeros.append("0" if is_numeric else next(iter(levels), ""))
        limits.check_size(1, len(declared))
    raise InputError(N_("It is cut short: it has no @data line."))


def _values(content: str) -> list[str]:
    return [_unquoted(value) for value in _VALUE.findall(content) if value[0] != "%"]


def _unquoted(value: str) -> str:
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if value[0] in "'\"" else value


def _filled_in(pairs: list[str], zeros: list[str], line: int) -> list[str]:
    """A sparse row is positions, each followed by its value."""
    places, cells = pairs[::2], list(zeros)
    if len(pairs) % 2 or not all(p.isdecimal() and int(p[:20]) < len(cells) for p in places):
        raise InputError(N_("Line {line:,} is not a sparse ARFF row."), line=line)
    for place, value in zip(places, pairs[1::2], strict=True):
        cells[int(place[:20])] = value
    return cells
