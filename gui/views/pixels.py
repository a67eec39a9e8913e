"""Rows of an image set as pictures."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPen

from centroidlab.algorithms import Sample
from centroidlab.algorithms.base.arrays import Rows
from centroidlab.gui.style.theme import Theme, text_on, theme
from centroidlab.resources.report.printable import marked

FOR, AGAINST = "#2f7de1", "#e2601c"


def ink_image(values: Rows, shape: tuple[int, int], ink: float) -> QImage:
    """(d,) values from 0, the paper, to `ink`."""
    return _indexed(np.clip(values * (255 / ink), 0, 255), shape, _shades(theme(), False))


def signed_image(values: Rows, shape: tuple[int, int]) -> QImage:
    """(d,) values from -1, orange, through the paper to 1, blue."""
    return _indexed(np.clip(values * 127 + 127.5, 0, 254), shape, _shades(theme(), True))


def framed_image(data: Sample, x: Rows, side: int, ratio: float, colour: str, tag: str) -> QImage:
    """A row as a picture `side` pixels across, in a frame, with a class's tag if there is one."""
    assert data.image_shape is not None
    look, image = theme(), QImage(side, side, QImage.Format.Format_RGB32)
    box = QRectF(0, 0, side / ratio, side / ratio)
    with QPainter(image) as painter:
        painter.scale(ratio, ratio)
        painter.drawImage(box, ink_image(data.own_units(x), data.image_shape, data.ink))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        width = 2 if colour == look.line else 3.2  # Half of it falls outside the image.
        painter.setPen(QPen(QColor(colour), width))
        painter.drawRect(box)
        if tag:
            draw_tag(painter, box, tag, QColor(look.wrong), 0.34 * box.height())
    return image


def draw_tag(painter: QPainter, box: QRectF, name: str, colour: QColor, size: float) -> None:
    """A class's name, in the corner of an image."""
    size = max(size, 10)
    painter.setFont(theme().fixed_font(0.85 * size, bold=True))
    name, width = marked(name[:40]), QFontMetricsF(painter.font()).horizontalAdvance
    while len(name) > 1 and width(name) + 0.3 * size > box.width():
        name = name[:-1]
    corner = QRectF(0, 0, width(name) + 0.3 * size, size)
    corner.moveBottomRight(box.bottomRight())
    painter.fillRect(corner, colour)
    painter.setPen(text_on(colour))
    painter.drawText(corner, Qt.AlignmentFlag.AlignCenter, name)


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
