"""A file's bytes, gzipped or not."""

import gzip
import math
from pathlib import Path
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.chunks import checkpoint, slices
from centroidlab.algorithms.base.problems import N_, InputError

PIECE = 2**20
"""Bytes read at a time. Small reads leave the GUI its turn."""
DEFLATE_RATIO = 1032
"""No gzip or zip file unpacks to more than this many times its size."""


def is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def opened(path: Path) -> IO[bytes]:
    return cast(IO[bytes], gzip.open(path)) if is_gzipped(path) else path.open("rb")


def most_bytes(path: Path) -> int:
    """A bound on what `opened` can give."""
    return path.stat().st_size * (DEFLATE_RATIO if is_gzipped(path) else 1)


def read_array(
    stream: IO[bytes], shape: tuple[int, ...], dtype: np.dtype[Any], available: int
) -> NDArray[Any]:
    """The array that a header announced, if the limits and the `available` bytes allow it."""
    if not shape or min(shape) < 1 or not dtype.itemsize:
        raise InputError(N_("It holds no rows of data."))
    size = math.prod(shape) * dtype.itemsize
    too_short = InputError(
        N_("It is cut short: its header announces {size:,} bytes of data, and it holds fewer."),
        size=size,
    )
    if size > available:
        raise too_short
    limits.check_size(shape[0], math.prod(shape[1:]))
    buffer = np.empty(size, dtype=np.uint8)
    for part in slices(size, PIECE):
        checkpoint(part.start / size)
        piece = stream.read(part.stop - part.start)
        if len(piece) < part.stop - part.start:
            raise too_short
        buffer[part] = np.frombuffer(piece, dtype=np.uint8)
    stream.read(1)  # A packed stream compares its checksum only once it meets its end.
    return buffer.view(dtype).reshape(shape)
