"""Very many rows as one image. Each pixel takes the mean colour of all the dots on it."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from centroidlab.gui.scene.points import Paint
from centroidlab.gui.views.markers import Mapping

BORDER = 12
"""Pixels around the picture. Dots that are out of sight land there."""


def dot_style(count: int, size: float, ratio: float) -> tuple[float, float]:
    """A dot's radius, and the image's pixels for each of the plot's.

    The more dots, the smaller, which also bounds the work.
    """
    if count > 150_000:
        return 0.5 / ratio, ratio
    if count > 20_000:  # On an ordinary screen, one pixel of a coarser image is dot enough.
        return (1.0, 0.5) if ratio == 1 and size < 1.3 else (0.95 * size, ratio)
    return (2.6 if count <= 3000 else 2.0 if count <= 8000 else 1.5) * size, ratio


@cache
def _stamp(radius: float) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.float32]]:
    """The pixels that a dot covers, as offsets down and across, and how much of each."""
    side = max(round(2 * radius + 0.4), 1)
    down, across = np.mgrid[:side, :side]
    cover = np.clip(radius + 0.5 - np.hypot(down - (side - 1) / 2, across - (side - 1) / 2), 0, 1)
    used = cover > 0.15
    return down[used] - side // 2, across[used] - side // 2, cover[used].astype(np.float32)


class Dots:
    """Where each row falls at one zoom. Any colours can then be laid on."""

    def __init__(self, xy: NDArray[np.float32], mapping: Mapping, radius: float, ratio: float):
        from scipy.sparse import csc_array

        self._ratio = ratio
        self._width = round(mapping.width * ratio) + 2 * BORDER
        self._height = round(mapping.height * ratio) + 2 * BORDER
        across = _cells(xy[0], mapping.left, mapping.x_scale * ratio, self._width)
        pixels = _cells(xy[1], mapping.top, mapping.y_scale * ratio, self._height)
        pixels *= self._width
        pixels += across
        down, over, cover = _stamp(min(radius * ratio, BORDER / 2 - 1))
        if len(cover) > 1:
            pixels = (pixels[:, None] + (down * self._width + over)).ravel()
        # Only the pixels that are hit get a row of the matrix.
        is_hit = np.zeros(self._width * self._height, dtype=bool)
        is_hit[pixels] = True
        self._hit = np.flatnonzero(is_hit)
        places = np.empty(len(is_hit), dtype=np.int32)
        places[self._hit] = np.arange(len(self._hit), dtype=np.int32)
        starts = np.arange(0, len(pixels) + 1, len(cover), dtype=np.int32)
        amounts = np.tile(cover, (len(starts) - 1, 1)).ravel()
        shape = len(self._hit), len(starts) - 1
        self._cover = csc_array((amounts, places.take(pixels), starts), shape=shape)

    def image(self, paint: Paint) -> QImage:
        colours = np.asarray(self._cover @ paint)
        # A lone dot is a little transparent, and a crowded pixel is solid.
        scales = 255 / np.maximum(colours[:, 3], 255 / 0.8)
        for channel in colours.T:
            channel *= scales
        pixels = np.zeros(self._width * self._height, dtype=np.uint32)
        pixels[self._hit] = colours.astype(np.uint8).view("<u4")[:, 0]
        kind = QImage.Format.Format_ARGB32_Premultiplied
        whole = QImage(pixels.data, self._width, self._height, kind)
        image = whole.copy(whole.rect().adjusted(BORDER, BORDER, -BORDER, -BORDER))
        image.setDevicePixelRatio(self._ratio)
        return image


def _cells(values: NDArray[np.float32], first: float, scale: float, size: int) -> NDArray[np.intp]:
    places = values - np.float32(first - BORDER / scale)
    places *= np.float32(scale)
    return np.clip(places, BORDER // 2, size - BORDER // 2 - 1, out=places).astype(np.intp)
