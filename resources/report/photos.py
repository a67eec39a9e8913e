"""Colour reduction: a run on a photo's colours, as a palette and as a picture."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms import Sample, State
from centroidlab.resources.files import written

GREY = (128, 128, 128)
"""For noise."""


def is_reduction(data: Sample) -> bool:
    """Whether the centres are colours: the sample is a photo's red, green and blue, in order."""
    return data.dataset.photo is not None and data.columns == data.dataset.columns


def palette_of(state: State) -> NDArray[np.uint8]:
    """(k, 3) the centres as colours."""
    return np.clip(state.typical.round(), 0, 255).astype(np.uint8)


def hex_code(colour: NDArray[np.uint8]) -> str:
    return f"#{colour.tobytes().hex().upper()}"


def row_colours(state: State) -> NDArray[np.uint8]:
    """(n, 3) what each of the photo's colours becomes. Before the first assign, itself."""
    data = state.method.data
    colours = data.dataset.values.astype(np.uint8)
    if state.snapshot.labels is not None:
        colours[data.rows] = np.vstack([palette_of(state), GREY]).take(
            state.snapshot.labels, axis=0
        )
    return colours


def write_reduced(state: State, path: Path) -> None:
    """The reduced photo at full size."""
    from PIL import Image

    from centroidlab.resources.reading.images.photo import reduced_picture

    photo = state.method.data.dataset.photo
    assert photo is not None
    with written(path) as temporary:
        Image.fromarray(reduced_picture(photo, row_colours(state))).save(temporary, "PNG")
