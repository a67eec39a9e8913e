"""Rows of an image set as pictures."""

from functools import lru_cache

import numpy as np
from PySide6.QtGui import QColor, QImage

from centroidlab.algorithms.arrays import Rows
from centroidlab.gui.theme import Theme, theme

FOR, AGAINST = "#2f7de1", "#e2601c"


def ink_image(values: Rows, shape: tuple[int, int], ink: float) -> QImage:
    """(d,) values from 0, the paper, to `ink`."""
    return _indexed(np.clip(values * (255 / ink), 0, 255), shape, _shades(theme(), False))


def signed_image(values: Rows, shape: tuple[int, int]) -> QImage:
    """(d,) values from -1, orange, through the paper to 1, blue."""
    return _indexed(np.clip(values * 127 + 127.5, 0, 254), shape, _shades(theme(), True))


def _indexed(levels: Rows, shape: tuple[int, int], shades: Rows) -> QImage:
    pixels = shades.take(levels.astype(np.uint8))
    return QImage(pixels.data, shape[1], shape[0], QImage.Format.Format_RGB32).copy()


@lru_cache(8)
def _shades(look: Theme, signed: bool) -> Rows:
    if signed:
        colours = [look.tint(FOR if i > 127 else AGAINST, abs(i - 127) / 128) for i in range(256)]
    else:
        colours = [look.tint(look.ink, i / 255) for i in range(256)]
    return np.array([QColor(colour).rgb() for colour in colours], dtype=np.uint32)
