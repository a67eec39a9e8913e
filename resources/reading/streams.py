"""A file's content, gzipped or not: as bytes, as an array or as text."""

import codecs
import gzip
import io
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TextIO, cast

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.chunks import checkpoint, slices
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.resources.reading.refusals import check_bytes, decoding, no_rows

PIECE = 2**20
"""Bytes read at a time: few enough that the GUI thread gets to run between reads."""
LARGEST_FILE = 10**10
LONGEST_LINE = 8 * PIECE
ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]
"""Given more candidates than these, detection often goes wrong on text that is mostly digits."""
_CONTROL = re.compile("[\0-\x08\x0e-\x19]")
NOT_TEXT = N_(
    "It holds binary data, not a table or an image of a known kind. If it is text, set "
    "its encoding (--encoding)."
)


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as file:
        if file.peek(2).startswith(b"\x1f\x8b"):
            with decoding(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(file) as unpacked:
                yield cast(IO[bytes], unpacked)
        else:
            yield file


def read_array(stream: IO[bytes], shape: tuple[int, ...], dtype: np.dtype[Any]) -> NDArray[Any]:
    """The array that a header announced. Memory grows only with the bytes that are there."""
    if not shape or min(shape) < 1 or not dtype.itemsize:
        raise no_rows()
    size, content = math.prod(shape) * dtype.itemsize, bytearray()
    limits.check_size(shape[0], math.prod(shape[1:]))
    check_bytes(size, LARGEST_FILE)
    for part in slices(size, PIECE):
        checkpoint(part.start / size)
        content += stream.read(part.stop - part.start)
        if len(content) < part.stop:
            raise InputError(N_("It is cut short: it should hold {size:,} bytes."), size=size)
    stream.read(1)  # A packed stream compares its checksum only once it meets its end.
    return np.frombuffer(content, dtype).reshape(shape)


@contextmanager
def opened_text(path: Path, encoding: str | None) -> Iterator[tuple[TextIO, int]]:
    """The text, and the number of its lines."""
    height, size, sample = 0, 0, b""
    with opened(path) as file:
        while piece := file.read(PIECE) + file.readline(PIECE):
            checkpoint()
            if len(piece) % 2 and b"\0" in piece:  # The second byte of a UTF-16 line end.
                piece += file.read(1)
            height += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))
            limits.check_size(height - 1, 1)
            check_bytes(size := size + len(piece), LARGEST_FILE)
            if not sample or (sample.isascii() and not piece.isascii()):
                sample = piece
    with opened(path) as file, io.TextIOWrapper(file, encoding or encoding_of(sample)) as text:
        yield text, height


def encoding_of(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    if b"\0" not in sample:  # Lines of digits would drown the few letters that tell.
        lines = () if sample.isascii() else sample.splitlines(keepends=True)
        sample = b"".join(line for line in lines if not line.isascii())
    if not (matches := from_bytes(sample, cp_isolation=ENCODINGS, threshold=10)):
        raise InputError(NOT_TEXT)
    # No text is valid UTF-8 by accident, however odd its letters look.
    return codecs.lookup(min(matches, key=lambda match: match.encoding != "utf_8").encoding).name


def pieces(text: TextIO, longest_line: int = LONGEST_LINE) -> Iterator[str]:
    """Runs of whole lines. The first, from which the format is judged, is short."""
    size = 2**15
    while True:
        try:
            piece, rest = text.read(size), text.readline(longest_line)
        except UnicodeError:
            template = N_("Not all of it is {encoding} text. Set the encoding (--encoding).")
            raise InputError(template, encoding=text.encoding) from None
        if not piece:
            return
        if size == 2**15 and len(_CONTROL.findall(piece.rstrip("\0"))) > len(piece) / 20:
            raise InputError(NOT_TEXT)
        if len(rest) == longest_line:
            raise InputError(N_("It has a line of over {most:,} characters."), most=longest_line)
        piece, size = piece + rest, 2**18
        for litter in "\0\x1a\ufeff":  # Padding, the end mark of DOS, and byte-order marks.
            if litter in piece:
                piece = piece.replace(litter, "")
        checkpoint()
        yield piece if piece.endswith("\n") else piece + "\n"
