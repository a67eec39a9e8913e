"""Very many rows as one image. Each pixel takes the mean colour of all the dots on it."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from centroidlab.gui.scene.points import Paint
from centroidlab.gui.views.markers import Mapping

BORDER = 12
"""Pixels around the picture. Dots that are out of sight land there."""


def dot_radius(count: int) -> float:
    """In pixels. The more dots, the smaller, which also bounds the work."""
    return 2.0 if count <= 15_000 else 1.3 if count <= 40_000 else 0.9 if count <= 120_000 else 0.5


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
            pixels = (pixels[:, None] + (down * self._width + over).astype(np.int32)).ravel()
        starts = np.arange(0, len(pixels) + 1, len(cover), dtype=np.int32)
        shape = self._width * self._height, xy.shape[1]
        self._cover = csc_array((np.tile(cover, xy.shape[1]), pixels, starts), shape=shape)

    def image(self, paint: Paint) -> QImage:
        sums = self._cover @ paint
        hit = np.flatnonzero(sums[:, 3] != 0)
        colours = sums.take(hit, axis=0)
        # A lone dot is a little transparent, and a crowded pixel is solid.
        colours *= (255 / np.maximum(colours[:, 3], 255 / 0.8))[:, None]
        pixels = np.zeros(len(sums), dtype=np.uint32)
        pixels[hit] = colours.astype(np.uint8).view("<u4")[:, 0]
        whole = QImage(
            pixels.data, self._width, self._height, QImage.Format.Format_ARGB32_Premultiplied
        )
        image = whole.copy(BORDER, BORDER, self._width - 2 * BORDER, self._height - 2 * BORDER)
        image.setDevicePixelRatio(self._ratio)
        return image


def _cells(values: NDArray[np.float32], first: float, scale: float, size: int) -> NDArray[np.int32]:
    places = values - np.float32(first - BORDER / scale)
    places *= np.float32(scale)
    return np.clip(places, BORDER // 2, size - BORDER // 2 - 1, out=places).astype(np.int32)
