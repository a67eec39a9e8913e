"""Text from a file or the clipboard, as a stream that can be opened again."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.resources.reading.streams import PIECE, opened

ENCODINGS = ["utf_8", "utf_16", "cp932", "cp1252"]
"""Given more candidates than these, detection often goes wrong on text that is mostly digits."""
LONGEST_LINE = 8 * PIECE

_POINT = re.compile(r"([^\s(),;:=]*) *[:=]? *[(\[]([-−+\d.,;eE ]+)[)\]]")


@dataclass(frozen=True)
class TextSource:
    open: Callable[[], AbstractContextManager[TextIO]]
    height: int
    """The number of lines."""
    encoding: str | None = None
    notices: tuple[Notice, ...] = ()

    def first_lines(self, count: int) -> list[str]:
        with self.open() as stream:
            return next_piece(stream, 2**16).split("\n")[:count]


def next_piece(stream: TextIO, size: int) -> str:
    """Whole lines, of about `size` characters in all."""
    piece, rest = stream.read(size), stream.readline(LONGEST_LINE)
    if len(rest) == LONGEST_LINE:
        raise InputError(N_("It has a line of over {most:,} characters."), most=LONGEST_LINE)
    piece += rest
    for litter in "\0\x1a\ufeff":  # Padding, the end mark of DOS, and byte-order marks.
        if litter in piece:
            piece = piece.replace(litter, "")
    return piece


def file_text(path: Path, encoding: str | None, is_preview: bool) -> TextSource:
    height, sample = _survey(path, is_preview)
    chosen = encoding or encoding_of(sample)

    @contextmanager
    def stream() -> Iterator[TextIO]:
        try:
            with io.TextIOWrapper(opened(path), chosen) as text:
                yield text
        except UnicodeError:
            raise InputError(
                N_("Not all of it is {encoding} text. Set the encoding (--encoding)."),
                encoding=chosen,
            ) from None

    with stream() as text:
        start = text.read(4096).rstrip("\0")
    if len(re.findall("[\0-\x08\x0e-\x19]", start)) > len(start) / 20:
        raise _not_text()
    is_guess = encoding is None and not chosen.startswith("utf")
    notices = (Notice("encoding", {"encoding": chosen}),) if is_guess else ()
    return TextSource(stream, height, chosen, notices)


def _survey(path: Path, is_preview: bool) -> tuple[int, bytes]:
    """The number of lines, and the first piece that is not ASCII and so shows the encoding."""
    height, sample = 0, b""
    with opened(path) as file:
        while piece := file.read(PIECE) + file.readline(PIECE):
            checkpoint()
            if len(piece) % 2 and b"\0" in piece:  # The second byte of a UTF-16 line end.
                piece += file.read(1)
            feeds = int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))
            height += feeds or piece.count(b"\r")
            limits.check_size(height - 1, 1)
            if not sample or (sample.isascii() and not piece.isascii()):
                sample = piece
            if is_preview and height > 100_000:
                break
    return height, sample


def encoding_of(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    if b"\0" not in sample:  # Lines of digits would drown the few letters that tell.
        lines = () if sample.isascii() else sample.splitlines(keepends=True)
        sample = b"".join(line for line in lines if not line.isascii())
    matches = from_bytes(sample, cp_isolation=ENCODINGS, threshold=10)
    if not matches:
        raise _not_text()
    # No text is valid UTF-8 by accident, however odd its letters look.
    best = min(matches, key=lambda match: match.encoding != "utf_8")
    return codecs.lookup(best.encoding).name


def _not_text() -> InputError:
    return InputError(
        N_(
            "It holds binary data, not a table or an image of a known kind. If it is text, set "
            "its encoding (--encoding)."
        )
    )


def pasted_text(text: str) -> TextSource:
    text = _as_lines(text.encode(errors="replace").decode())
    return TextSource(lambda: io.StringIO(text, newline=None), text.count("\n") + 1)


def _as_lines(text: str) -> str:
    """Points as exercises write them, such as A1(2, 10) or A1 2 10 / A2 2 5, one to a line."""
    if len(text) > 2**16 or any(len(word) > 1000 for word in text.split()):
        return text
    points = _POINT.findall(text)
    if points and re.fullmatch(r"(?:[\s,;./{}]|and)*", _POINT.sub("", text)):
        rows = [
            [name, *re.split(";" if ";" in at else r", *| +", at.strip())] for name, at in points
        ]
        return "\n".join("\t".join(row) for row in rows)
    return text if "\n" in text.strip() else text.replace(" / ", "\n")
