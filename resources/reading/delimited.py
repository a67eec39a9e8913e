"""CSV and its kin as a grid."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TextIO

from centroidlab.resources.reading.grid import Block, Body, Grid, Row
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.separators import Dialect, dialect_of
from centroidlab.resources.reading.text import TextSource, next_piece

PIECE_CHARACTERS = 2**18


def delimited_grid(text: TextSource, options: ReadOptions) -> Grid:
    lines = text.first_lines(100)
    dialect = dialect_of(lines[max((options.header or 0) - 1, 0) :] or lines, options.separator)

    def rows() -> Iterator[Row]:
        with text.open() as stream:
            yield from dialect.rows(_lines(stream))

    return Grid(
        rows,
        text.height,
        replace(options, separator=dialect.separator, encoding=text.encoding, sheet=None),
        tuple(lines),
        notices=text.notices,
        quick_blocks=partial(_blocks, text, dialect),
    )


def _lines(stream: TextIO) -> Iterator[str]:
    return iter(lambda: next_piece(stream, 0), "")


def _blocks(text: TextSource, dialect: Dialect, body: Body) -> Iterator[Block]:
    size, line = min(max(PIECE_CHARACTERS, 500 * body.width), 2**22), body.first_line
    with text.open() as stream:
        for _ in range(line - 1):
            stream.readline()
        while piece := next_piece(stream, size):
            piece = piece.removesuffix("\n")
            end = line + piece.count("\n") + 1
            if columns := _regular_columns(piece, end - line, dialect, body):
                yield Block(range(line, end), columns)
            else:
                rows, end = _rows_until(end, line, piece, stream, dialect)
                yield body.block(rows)
            line = end


def _rows_until(
    end: int, line: int, piece: str, stream: TextIO, dialect: Dialect
) -> tuple[list[Row], int]:
    """The piece's rows and the next line's number. A quoted value may run on into the stream."""
    rows, taken = [], line

    def lines() -> Iterator[str]:
        nonlocal taken
        for text in chain((text + "\n" for text in piece.split("\n")), _lines(stream)):
            taken += 1
            yield text

    for row in dialect.rows(lines(), line):
        rows.append(row)
        if taken >= end:
            break
    return rows, taken


def _regular_columns(piece: str, count: int, dialect: Dialect, body: Body) -> list[list[str]]:
    """The columns, by one split of the whole piece, or none unless all its rows are ordinary."""
    mark, stride = dialect.separator, body.width + 1
    if dialect.wide_gaps or "\x01" in piece:
        return []
    # Each line end becomes a cell of its own, which must then recur at regular steps.
    cells = piece.replace("\n", f"{mark}\x01{mark}").split(None if mark == " " else mark)
    if len(cells) != count * stride - 1 or cells[body.width :: stride].count("\x01") != count - 1:
        return []
    columns = [cells[place::stride] for place in range(body.width)]
    if '"' in piece:
        columns = [_unquoted(column) for column in columns]
    if not all(columns):
        return []
    may_be_blank = all(not all(map(str.strip, column)) for column in columns)
    may_be_header = body.header and all(map(list.__contains__, columns, body.header))
    return [] if may_be_blank or may_be_header else columns


def _unquoted(column: list[str]) -> list[str]:
    """The cells, if none is quoted or all simply are; otherwise nothing."""
    joined = "\n".join(column)
    if '"' not in joined:
        return column
    inner = joined[1:-1].split('"\n"')
    is_simple = joined[0] == joined[-1] == '"' and joined.count('"') == 2 * len(column)
    return inner if is_simple and len(inner) == len(column) else []
