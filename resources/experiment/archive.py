"""The zip archive around a saved experiment, and the ways in which it can be damaged."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from centroidlab.algorithms.base.chunks import checkpoint, slices
from centroidlab.resources.reading.streams import PIECE

Fingerprint = tuple[int, ...]
"""The checksums of an archive's entries. It changes when the content does, and only then."""


class Damaged(Exception):
    """The file breaks the format."""


class ChangedMeanwhile(Exception):
    """The file is no longer the one that the save was meant to replace."""


def require(condition: object, part: str) -> None:
    if not condition:
        raise Damaged(f"invalid {part}")


@contextmanager
def _unzipping() -> Iterator[None]:
    """Turns `zipfile`'s errors into `Damaged`. Use it only around that library's calls, since
    elsewhere such general errors could be our own faults.
    """
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,  # No such entry.
        OSError,  # An offset outside the file.
        OverflowError,
        RuntimeError,  # A password, or a feature that `zipfile` lacks.
        ValueError,
    ) as error:
        raise Damaged(str(error) or type(error).__name__) from error


def open_archive(file: IO[bytes] | Path) -> zipfile.ZipFile:
    with _unzipping():
        return zipfile.ZipFile(file)


def read_entry(archive: zipfile.ZipFile, name: str, most: int) -> bytearray:
    """Memory grows only with the bytes that are really there, whatever the file claims."""
    with _unzipping():
        info = archive.getinfo(name)
        require(info.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED), "compression")
        require(info.file_size <= most, name)
        content = bytearray()
        with archive.open(info) as entry:
            while piece := entry.read(PIECE):
                content += piece
                checkpoint(len(content) / info.file_size)
    return content


def write_entry(archive: zipfile.ZipFile, name: str, content: memoryview) -> None:
    with archive.open(name, "w", force_zip64=True) as entry:
        for piece in slices(len(content), PIECE):
            checkpoint(piece.start / len(content))
            entry.write(content[piece])


def fingerprint(archive: zipfile.ZipFile) -> Fingerprint:
    return tuple(entry.CRC for entry in archive.infolist())


def has_changed(path: Path, known: Fingerprint) -> bool:
    """Whether something else now stands where the known archive was."""
    try:
        with open_archive(path) as archive:
            return fingerprint(archive) != known
    except Damaged as error:
        return not isinstance(error.__cause__, OSError)  # Gone, or out of reach.
