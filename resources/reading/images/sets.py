"""Image sets: one image in each row, with 0 for paper."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms.base.arrays import Rows, frozen, spread_over
from centroidlab.algorithms.base.chunks import checkpoint, row_chunks
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.data.dataset import Dataset, Text
from centroidlab.resources.reading.tables.roles import PIXELS, are_classes

LUMA = np.array([0.299, 0.587, 0.114])


def image_set(images: NDArray[Any], texts: dict[str, Text]) -> Dataset:
    """From (n, height, width) images, with or without a last axis of colour."""
    notices: tuple[Notice, ...] = ()
    if images.ndim == 4 and images.shape[3] in (1, 3, 4):
        if images.shape[3] > 1:
            notices = (Notice("greyed"),)
        images = _grey(images) if notices else images[..., 0]
    elif images.ndim == 4 and images.shape[1] == 1:
        images = images[:, 0]
    if images.ndim != 3:
        raise InputError(
            N_("An array of shape {shape} is neither a table nor a set of images."),
            shape=images.shape,
        )
    height, width = images.shape[1:]
    dataset = Dataset(
        "",
        images.reshape(len(images), -1),
        tuple(f"pixel{i}" for i in range(height * width)),
        texts,
        label="class" if "class" in texts else None,
        notices=notices,
    )
    return _as_ink(dataset, (height, width))


def _grey(images: NDArray[Any]) -> NDArray[Any]:
    is_whole = images.dtype.kind != "f"
    grey = np.empty(images.shape[:3], dtype=images.dtype)
    for chunk in row_chunks(len(images), images[0].size):
        checkpoint()
        with np.errstate(all="ignore"):  # A pixel that is not finite is refused later.
            shades = images[chunk, ..., :3] @ LUMA
            grey[chunk] = shades.round() if is_whole else shades
    return grey


def as_images_if_pixels(table: Dataset) -> Dataset:
    """A table of 784 pixel columns as an image set. Any other table stays as it is."""
    pixels, label, notices = list(table.clustered), table.label, table.notices
    places = {name: place for place, name in enumerate(table.columns)}
    if len(pixels) == PIXELS + 1 and label is None:
        # The classes come first or last, and vary more than a corner's pixel does.
        ends = [n for n in (pixels[0], pixels[-1]) if are_classes(table.values[:, places[n]])]
        label = max(ends, key=lambda n: np.count_nonzero(table.values[:, places[n]]), default=None)
        pixels = [name for name in pixels if name != label]
        notices += (Notice("label-by-values", {"column": label}),)
    if len(pixels) != PIXELS:
        return table
    values = table.values.take([places[name] for name in pixels], axis=1)
    if not 0 <= np.fmin.reduce(values, None) <= np.fmax.reduce(values, None) <= 255:
        return table
    others = {name: table.as_text(name) for name in places.keys() - {*pixels}}
    images = replace(
        table, values=values, columns=tuple(pixels), clustered=(), texts={**table.texts, **others}
    )
    return _as_ink(replace(images, label=label, notices=notices, as_typed=None), (28, 28))


def _as_ink(dataset: Dataset, shape: tuple[int, int]) -> Dataset:
    """The same images, from 0 (paper) to 255 or 1 (ink), and as bytes where nothing is lost."""
    values, notices = dataset.values, list(dataset.notices)
    low, high = (float(extreme.reduce(values, None)) for extreme in (np.fmin, np.fmax))
    if not np.isfinite(high - low):
        row = int((~np.isfinite(values)).any(axis=1).argmax()) + 1
        raise InputError(N_("Image {row:,} has a pixel that is not a finite number."), row=row)
    if low < 0 or high > 255:
        values = (values.astype(np.float64) - low) / (high - low or 1)
        notices.append(Notice("rescaled", {"low": low, "high": high}))
        high = 1
    values = np.ascontiguousarray(values, dtype=np.uint8 if _are_bytes(values) else np.float64)
    full = 1 if high <= 1 else 255
    if _has_light_edges(values[spread_over(len(values), 1000)].reshape(-1, *shape), full):
        values = full - values
        notices.append(Notice("inverted"))
    return replace(dataset, values=frozen(values), image_shape=shape, notices=tuple(notices))


def _are_bytes(values: Rows) -> bool:
    parts = (values[chunk] for chunk in row_chunks(*values.shape))
    return values.dtype.kind != "f" or all((part == np.floor(part)).all() for part in parts)


def _has_light_edges(images: Rows, full: int) -> bool:
    """Paper is what lies along the edges. Photographs, with no such ground, stay as they are."""
    edges = np.hstack([images[:, 0], images[:, -1], images[:, :, 0], images[:, :, -1]])
    return bool(np.mean(edges > 0.7 * full) > 0.75)
