"""IDX, the format of MNIST and its kin, with the labels in a file beside the images."""

import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.resources.reading.refusals import naming
from centroidlab.resources.reading.streams import opened, read_array

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def is_idx(start: bytes) -> bool:
    return len(start) >= 4 and start[:2] == b"\0\0" and start[2] in _TYPES and 0 < start[3] <= 4


def idx_arrays(path: Path) -> tuple[NDArray[Any], NDArray[Any] | None]:
    """The images and their labels. Either file of the pair may be the one that is given."""
    array = _array(path)
    if array.ndim == 1:
        if images := _beside(path, "labels", "images", "3"):
            return _matched(_partner(images), array, path)
        raise InputError(N_("It holds only labels. Open the file of images that goes with it."))
    labels = _beside(path, "images", "labels", "1")
    return _matched(array, _partner(labels), labels) if labels else (array, None)


def _array(path: Path) -> NDArray[Any]:
    with opened(path) as file:
        if not is_idx(start := file.read(4)):
            raise InputError(N_("It is not an IDX file."))
        shape = tuple(int.from_bytes(file.read(4)) for _ in range(start[3]))
        return read_array(file, shape, np.dtype(_TYPES[start[2]]))


def _partner(path: Path) -> NDArray[Any]:
    with naming(path.name):
        return _array(path)


def _beside(path: Path, word: str, other_word: str, axes: str) -> Path | None:
    name = re.sub(r"idx\d", f"idx{axes}", path.name.replace(word, other_word)).removesuffix(".gz")
    spellings = (name, name.replace("-idx", ".idx"), name.replace(".idx", "-idx"))
    found = (path.with_name(stem + end) for stem in spellings for end in ("", ".gz"))
    return next((other for other in found if word in path.name and other.is_file()), None)


def _matched(
    images: NDArray[Any], labels: NDArray[Any], path: Path
) -> tuple[NDArray[Any], NDArray[Any]]:
    if labels.shape != (len(images),):
        raise InputError(
            N_("There are {images:,} images, but “{file}” has {labels:,} labels."),
            images=len(images),
            file=path.name,
            labels=labels.size,
        )
    return images, labels
