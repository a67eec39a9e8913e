"""A photo with each pixel in its cluster's colour."""

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms import State
from centroidlab.algorithms.base.arrays import Ints
from centroidlab.algorithms.data.dataset import Photo
from centroidlab.gui.scene.palette import Colours
from centroidlab.resources.report.photos import row_colours

SCREEN_SIDE = 1200
"""Larger photos are thinned for the screen. Exporting uses every pixel."""


def photo_pair(state: State, marked: Ints | None) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """(height, width, 4) the original and the reduced picture. Marked rows show in magenta."""
    data = state.method.data
    photo = data.dataset.photo
    assert photo is not None
    every = slice(None, None, -(-max(photo.pixels.shape) // SCREEN_SIDE))
    small = Photo(
        photo.pixels[every, every], None if photo.alpha is None else photo.alpha[every, every]
    )
    reduced = row_colours(state)
    if marked is not None:
        reduced[data.rows[marked]] = (255, 0, 200)
    return _picture(small, data.dataset.values), _picture(small, reduced)


def _picture(photo: Photo, colours: Colours) -> NDArray[np.uint8]:
    packed = np.full((len(colours), 4), 255, dtype=np.uint8)
    packed[:, :3] = colours
    picture = packed.view(np.uint32).take(photo.pixels)[..., None].view(np.uint8)
    if photo.alpha is not None:
        picture[..., 3] = photo.alpha
    return picture
