"""Colour reduction: the photo beside its reduced picture, the palette, and colour space."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QSizePolicy, QWidget

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _, ngettext
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.theme import rgb, text_on, theme
from centroidlab.gui.style.widgets import Canvas, column, label, panel, row
from centroidlab.gui.views.base import FrameView
from centroidlab.gui.views.markers import is_vector
from centroidlab.gui.views.thumbnail import Thumbnail
from centroidlab.resources.report.photos import hex_code


def photo_image(pixels: NDArray[np.uint8]) -> QImage:
    """From (height, width, 4) red, green, blue and alpha."""
    height, width = pixels.shape[:2]
    image = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


class PhotoPane(Canvas):
    """Shows a picture as large as it fits, faded in over the one before."""

    def __init__(self) -> None:
        super().__init__()
        self._pictures: list[QImage] = []
        self._fitted: list[QImage] = []
        self.fade = 1.0
        self.setMinimumSize(40, 40)

    def show_picture(self, pixels: NDArray[np.uint8], glides: bool) -> None:
        self._pictures = [photo_image(pixels), *self._pictures[: int(glides)]]
        self._fitted = [QImage(), *self._fitted[: int(glides)]]
        self.fade = 1.0
        self.update()

    def draw(self, painter: QPainter) -> None:
        if not self._pictures:
            return
        size = QSizeF(self._pictures[0].size())
        size.scale(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio)
        box = QRectF(0, 0, size.width(), size.height())
        pixels = (size * painter.device().devicePixelRatioF()).toSize()
        if is_vector(painter):  # It may be enlarged, or printed.
            pixels = self._pictures[0].size().boundedTo((size * 2).toSize())
        for index in reversed(range(len(self._pictures) if self.fade < 1 else 1)):
            if self._fitted[index].size() != pixels:
                # Smoothing an enlargement would invent colours that the palette does not have.
                mode = Qt.TransformationMode(int(pixels.width() < self._pictures[index].width()))
                self._fitted[index] = self._pictures[index].scaled(pixels, mode=mode)
            painter.setOpacity(self.fade if index == 0 and len(self._pictures) > 1 else 1)
            painter.drawImage(box, self._fitted[index])


class Palette(Canvas):
    """A swatch for each cluster, with its hex code and its share of the pixels."""

    def __init__(self) -> None:
        super().__init__()
        self._frame: Frame | None = None
        self.setMinimumSize(40, 40)

    def show_frame(self, frame: Frame) -> None:
        self._frame = frame
        self.setAccessibleDescription(" ".join(map(hex_code, frame.colours)))
        self.update()

    def draw(self, painter: QPainter) -> None:
        if (frame := self._frame) is None or not frame.numbers:
            return
        look, k, sizes = theme(), len(frame.numbers), frame.state.sizes
        across = min(max(round(math.sqrt(k * self.width() / self.height() / 2)), 1), k)
        width, height = self.width() / across, self.height() / math.ceil(k / across)
        painter.setFont(look.font(min(12, width / 6.2 / look.scale)))
        for j, colour in enumerate(frame.colours[: frame.picked]):
            box = QRectF(j % across * width, j // across * height, width - 3, height - 3)
            painter.setPen(look.pen(look.edge))
            painter.setBrush(rgb(colour))
            painter.drawRoundedRect(box.translated(0.5, 0.5), 4, 4)
            if width >= 52 * look.scale and height >= 16 * look.scale:
                share = numbers.percent(None if sizes is None else sizes[j] / frame.data.total)
                lines = [hex_code(colour), f"{frame.numbers[j]} · {share}"]
                painter.setPen(text_on(rgb(colour)))
                text = "\n".join(lines[: 1 + (height >= 32 * look.scale)])
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _titled(title: QWidget, picture: QWidget) -> QWidget:
    box = column(title, picture, spacing=3)
    box.setStretch(1, 1)
    holder = panel(box)
    holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return holder


class PhotoView(FrameView):
    def __init__(self, gestures: Gestures | None = None) -> None:
        super().__init__(gestures)
        self._original, self._reduced = PhotoPane(), PhotoPane()
        self._palette, self._space = Palette(), Thumbnail(gestures=gestures)
        self._caption = label(role="small")
        self._last: Frame | None = None
        self._extras = [
            _titled(label(_("Original"), "small"), self._original),
            _titled(label(_("Colour space"), "small"), self._space),
        ]
        self._box = column(
            row(self._extras[0], _titled(self._caption, self._reduced), spacing=12),
            row(self._extras[1], _titled(label(_("Palette"), "small"), self._palette), spacing=12),
        )
        self.setLayout(self._box)

    def show_frame(self, frame: Frame) -> None:
        assert frame.photo is not None
        last, self._last = self._last, frame
        is_compared = frame.view.tab == "compare"  # Then the room goes to the reduced picture.
        for extra in self._extras:
            extra.setVisible(not is_compared)
        self._box.setStretch(0, 3 if is_compared else 1)
        self._box.setStretch(1, 1)
        if last is None or last.data is not frame.data:
            self._original.show_picture(frame.photo[0], glides=False)
        self._reduced.show_picture(frame.photo[1], frame.continues(last))
        k = len(frame.numbers)
        reduced = ngettext("In {count} colour", "In {count} colours", k).format(count=k)
        waiting = _("Not reduced yet: take a step.") if self.gestures else _("Original")
        self._caption.setText(reduced if frame.state.tally else waiting)
        self._palette.show_frame(frame)
        self._space.show_frame(frame)

    def set_fade(self, fade: float) -> None:
        self._reduced.fade = fade
        self._reduced.update()
        self._space.set_fade(fade)
