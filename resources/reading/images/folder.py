"""A folder of images as an image set. Its subfolders are the classes."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

import numpy as np
from PIL import Image

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.data.dataset import Dataset, Text
from centroidlab.resources.reading.images.pictures import picture, shrink
from centroidlab.resources.reading.images.sets import image_set
from centroidlab.resources.reading.notices import listed, told
from centroidlab.resources.reading.options import PICTURES
from centroidlab.resources.reading.refusals import naming
from centroidlab.resources.reading.tables.cells import tidy

LONGEST_SIDE = 128
"""Larger images are scaled down to this, which keeps them within the limit on columns."""
_LITTER = ("thumbs.db", "desktop.ini", "__macosx")
_NO_CLASS = re.compile(
    r"(?i)(\w+[-_ ])?(train(ing)?|test(ing)?|val(id(ation)?)?|dev|eval)[-_ ]?(set|data|images|\d*)"
    r"|images?|imgs?|pictures|photos|data(set)?|raw|png|jpe?g"
)


def read_folder(folder: Path) -> Dataset:
    files = sorted(_files(folder), key=_natural_order)
    paths = [path for path in files if path.suffix.lower() in PICTURES]
    if not paths:
        raise InputError(N_("The folder holds no images."))
    images: list[Image.Image] = []
    sizes, in_colour, cells = [], False, 0
    for path in paths:
        checkpoint(len(images) / len(paths))
        with naming(_shown(path)):
            image = picture(folder / path)[0]
        sizes.append(image.size)
        image = shrink(image, LONGEST_SIDE)
        if not in_colour and image.mode != "L":
            in_colour = bool(np.ptp(np.asarray(image.convert("RGB")), axis=2).any())
        images.append(_grey(image))
        cells += image.width * image.height
        limits.check_size(len(paths), cells // len(images))

    size = Counter(image.size for image in images).most_common(1)[0][0]
    pixels = np.stack([np.asarray(image.resize(size)) for image in images])
    texts = {"file": Text.of([_shown(path) for path in paths])}
    notices = [Notice("greyed")] if in_colour else []
    if classes := _classes(paths):
        texts["class"] = Text.of(classes)
        notices += told("folder-classes", classes=texts["class"].levels)
    if resized := len(sizes) - sizes.count(size):
        notices.append(Notice("resized", {"count": resized, "width": size[0], "height": size[1]}))
    if others := [_shown(path) for path in files if path.suffix.lower() not in PICTURES]:
        notices.append(Notice("skipped-files", {"files": listed(others, 4)}))
    dataset = image_set(pixels, texts)
    return replace(dataset, row_names="file", notices=(*notices, *dataset.notices))


def _classes(paths: list[Path]) -> list[str]:
    """From the level of folders that names the most images, past `train`, `test` and the like."""
    best, most = list[str](), 1
    for names in zip_longest(*(path.parent.parts for path in paths), fillvalue=""):
        telling = [name for name in names if name and not _NO_CLASS.fullmatch(name)]
        if len(set(telling)) > 1 and len(telling) >= most:
            best, most = [name and _shown(Path(name)) for name in names], len(telling)
    return best


def is_shown(path: Path) -> bool:
    return not any(name.startswith(".") or name.lower() in _LITTER for name in path.parts)


def _files(folder: Path) -> Iterator[Path]:
    """Every file below, relative to the folder, other than hidden ones."""

    def refuse(error: OSError) -> None:
        raise error

    seen = set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        checkpoint()
        if (real := os.path.realpath(parent)) in seen:  # A link may lead in a circle.
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if is_shown(Path(name)))
        paths = (Path(parent, name) for name in files if is_shown(Path(name)))
        yield from (path.relative_to(folder) for path in paths if path.is_file())


def _natural_order(path: Path) -> tuple[str, Path]:
    """2.png comes before 10.png."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.as_posix()), path


def _shown(path: Path) -> str:
    return tidy(path.as_posix().encode(errors="replace").decode())


def _grey(image: Image.Image) -> Image.Image:
    """Transparency is paper: white, or black under a drawing that is itself white."""
    if image.mode != "RGBA":
        return image.convert("L")
    grey, alpha = image.convert("L"), image.getchannel("A")
    is_white = (np.asarray(grey)[np.asarray(alpha) > 127] > 200).all()
    return Image.composite(grey, Image.new("L", image.size, 0 if is_white else 255), alpha)
