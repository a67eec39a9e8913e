"""CSV and its kin as a grid."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import TextIO

from centroidlab.resources.reading.grid import Block, Body, Grid, Parsed, Row
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.separators import Dialect, dialect_of
from centroidlab.resources.reading.text import TextSource, next_piece

SMALL_PIECE = 2**13
LARGE_PIECE = 2**22
"""In characters. Pieces longer than `WORTH_PARSING` are first offered to the fast parser."""
WORTH_PARSING = 2**17


def delimited_grid(text: TextSource, options: ReadOptions) -> Grid:
    lines = text.first_lines(100)
    dialect = dialect_of(lines[max((options.header or 0) - 1, 0) :] or lines, options.separator)

    def rows() -> Iterator[Row]:
        with text.open() as stream:
            yield from dialect.rows(iter(lambda: next_piece(stream, 0), ""))

    return Grid(
        rows,
        text.height,
        replace(options, separator=dialect.separator, encoding=text.encoding, sheet=None),
        tuple(lines),
        notices=text.notices,
        quick_blocks=partial(_blocks, text, dialect),
    )


def _blocks(text: TextSource, dialect: Dialect, body: Body) -> Iterator[Block | Parsed]:
    line = body.first_line
    with text.open() as stream:
        for _ in range(line - 1):
            stream.readline()
        pieces = _pieces(stream, min(max(LARGE_PIECE, 2000 * body.width), 2 * LARGE_PIECE))
        for piece in pieces:
            if len(piece) > WORTH_PARSING:
                from centroidlab.resources.reading.fast import parsed

                if block := parsed(piece, line, dialect, body):
                    line += len(block.lines)
                    yield block
                    continue
            rows, line = _rows(piece, pieces, line, dialect)
            yield body.block(rows)


def _pieces(stream: TextIO, size: int) -> Iterator[str]:
    """Whole lines. The first pieces show the decimal mark and the last has any totals.

    These are small, so that they are read cell by cell.
    """
    piece = next_piece(stream, SMALL_PIECE)
    following = next_piece(stream, SMALL_PIECE)
    while len(following) > SMALL_PIECE:
        yield piece
        piece, following = following, next_piece(stream, size)
    piece += following
    cut = piece.rfind("\n", 0, -SMALL_PIECE) + 1
    yield from filter(None, (piece[:cut], piece[cut:]))


def _rows(piece: str, later: Iterator[str], line: int, dialect: Dialect) -> tuple[list[Row], int]:
    """The piece's rows and the next line's number. A quoted value may run on into later pieces."""
    waiting = deque(piece.removesuffix("\n").split("\n"))
    rows, end = [], line

    def lines() -> Iterator[str]:
        nonlocal end
        while waiting:
            end += 1
            yield waiting.popleft() + "\n"
            if not waiting and (more := next(later, "")):
                waiting.extend(more.removesuffix("\n").split("\n"))

    for row in dialect.rows(lines(), line):
        rows.append(row)
        if not waiting:
            break
    return rows, end
