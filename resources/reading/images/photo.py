"""A photo as its distinct colours, each weighted by its pixels, and the way back to a picture."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms.base.arrays import frozen
from centroidlab.algorithms.base.chunks import checkpoint, slices
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.data.dataset import Dataset, Photo

_HIDDEN = 2**24
"""The code of a wholly transparent pixel. A colour's code is 0xRRGGBB."""


def read_photo(path: Path) -> Dataset:
    from centroidlab.resources.reading.images.pictures import picture

    image, has_more = picture(path)
    width, height = image.size
    pixels = np.empty((height, width), dtype=np.int32)
    alpha = np.empty((height, width), dtype=np.uint8) if image.mode == "RGBA" else None
    counts = np.zeros(_HIDDEN + 1, dtype=np.int32)
    bands = _bands(pixels)
    for band in bands:
        checkpoint(0.7 * band.start / height)
        rgba = np.asarray(image.crop((0, band.start, width, band.stop)).convert("RGBA"))
        pixels[band] = rgba.view(">u4")[..., 0] >> 8
        if alpha is not None:
            alpha[band] = rgba[..., 3]
            pixels[band][alpha[band] == 0] = _HIDDEN
        np.add.at(counts, pixels[band].ravel(), np.int32(1))

    codes = np.flatnonzero(counts[:_HIDDEN] != 0)
    if not len(codes):
        raise InputError(N_("Every pixel of it is transparent."))
    weights = counts[codes].astype(np.int64)
    # Reuse the table of counts, which is no longer needed: a second one would take 64 MB.
    row_of_code = counts
    row_of_code[codes], row_of_code[_HIDDEN] = np.arange(len(codes)), -1
    for band in bands:
        checkpoint(0.7 + 0.3 * band.start / height)
        pixels[band] = row_of_code.take(pixels[band])
    colours = codes.astype(">u4").view(np.uint8).reshape(-1, 4)[:, 1:]
    return Dataset(
        "",
        frozen(np.ascontiguousarray(colours)),
        ("red", "green", "blue"),
        weights=frozen(weights),
        photo=Photo(frozen(pixels), None if alpha is None or alpha.min() == 255 else frozen(alpha)),
        notices=(Notice("first-frame"),) if has_more else (),
    )


def reduced_picture(photo: Photo, colours_of_rows: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """(height, width, 3), or 4 with transparency: each pixel in the colour given for its row."""
    # Transparent pixels are row -1, which is the spare one at the end.
    palette = np.zeros((len(colours_of_rows) + 1, 3 if photo.alpha is None else 4), dtype=np.uint8)
    palette[:-1, :3] = colours_of_rows
    reduced = np.empty((*photo.pixels.shape, palette.shape[1]), dtype=np.uint8)
    for band in _bands(photo.pixels):
        checkpoint()
        reduced[band] = palette.take(photo.pixels[band], axis=0)
    if photo.alpha is not None:
        reduced[..., 3] = photo.alpha
    return reduced


def _bands(pixels: NDArray[np.int32]) -> list[slice]:
    height, width = pixels.shape
    return slices(height, max(2**18 // width, 1))
