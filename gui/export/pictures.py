"""Picture files: a still of one moment, or a film (GIF or PDF) of every step."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter, QPicture, QTransform
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.problems import N_
from centroidlab.gui.export.slide import Slide, image_of, paint, painted_over
from centroidlab.gui.export.tab_slide import TabSlide
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.resources.experiment.experiment import END, Experiment
from centroidlab.resources.files import written
from centroidlab.resources.report.printable import marked

USUAL_SIZE = 1920, 1080
GIF_WIDTH = 960
FADES, GLIDE_MS = (0.3, 0.55, 0.75, 0.9), 60
UNNOTICED = 48
"""Of 255: the most that a pixel changes when a black line moves by a fifth of a pixel."""
LONGEST_FILM = 1200
"""Steps."""


def write_bytes(path: Path, content: bytes | memoryview) -> None:
    """Qt encodes into memory and Python writes, because Qt does not say why a write failed."""
    with written(path) as temporary:
        temporary.write_bytes(content)


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    return buffer


def _pixels(image: QImage) -> NDArray[np.uint32]:
    """(height, width). A copy, as the image's own memory goes with the image."""
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


def write_png(image: QImage, path: Path) -> None:
    from PIL import Image

    picture = Image.frombytes("RGB", image.size().toTuple(), image.constBits(), "raw", "BGRX")
    with written(path) as temporary:
        picture.save(temporary, "PNG", compress_level=3)


def svg_of(widget: QWidget) -> bytes:
    buffer, generator = _buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(widget.size())
    generator.setViewBox(widget.rect())
    generator.setResolution(widget.logicalDpiX())
    generator.setTitle("Centroid Lab")
    generator.setDescription("")
    recording = QPicture()  # Straight onto SVG, Qt clips a widget wrongly.
    with QPainter(recording) as painter:
        paint(widget, painter)
    with QPainter(generator) as painter:
        painter.drawPicture(0, 0, recording)
    # Qt copies a name's control characters into the file, where XML forbids them.
    return marked(bytes(buffer.data().data()).decode(errors="replace")).encode()


class _Pages:
    """A PDF in memory. Each page is a widget, drawn as shapes."""

    def __init__(self, first: QWidget) -> None:
        self._buffer = _buffer()
        self._writer = QPdfWriter(self._buffer)
        self._writer.setCreator("Centroid Lab")
        self._writer.setResolution(first.logicalDpiX())
        size = QSizeF(960, round(960 * first.height() / first.width()))
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        self._writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", exactly))
        self._writer.setPageMargins(QMarginsF())
        self._painter = QPainter(self._writer)
        self._draw(first)

    def add(self, widget: QWidget) -> None:
        self._writer.newPage()
        self._draw(widget)

    def _draw(self, widget: QWidget) -> None:
        scale = self._writer.width() / widget.width()
        self._painter.setTransform(QTransform.fromScale(scale, scale))
        paint(widget, self._painter)

    def end(self) -> bytes:
        if self._painter.isActive():
            self._painter.end()
        return bytes(self._buffer.data().data())


def every_step(builder: SceneBuilder, experiment: Experiment) -> Iterator[Scene]:
    """The scenes of the open tab's runs, in order. Each knows how long the runs are."""
    whole = replace(experiment, lesson=None).viewed(pick=None)
    end = builder.build(whole.at(END))
    for position in end.played:
        checkpoint(position / len(end.longest.steps))
        yield builder.build(whole.at(position))


class Film:
    """Takes scenes on the GUI thread. What `add` returns can be done on another."""

    def __init__(self, path: Path, slide: Slide | TabSlide) -> None:
        self.path, self.slide = path, slide

    def add(self, scene: Scene) -> Callable[[], None]:
        if (length := len(scene.longest.steps)) > LONGEST_FILM:
            raise InputError(
                N_("This run has {length:,} steps, but a GIF or PDF can have only {most:,}."),
                length=length,
                most=LONGEST_FILM,
            )
        self.slide.show_scene(scene)
        return self._take(scene)

    def _take(self, scene: Scene) -> Callable[[], None]:
        raise NotImplementedError

    def end(self) -> Callable[[], None]:
        """Returns what writes the file."""
        raise NotImplementedError

    def discard(self) -> None:
        self.slide.discard()


class Gif(Film):
    def __init__(self, path: Path, slide: Slide | TabSlide) -> None:
        # Imported here, so that a launch does not load Pillow.
        from centroidlab.gui.export.gif import GifEncoder

        super().__init__(path, slide)
        self._encoder = GifEncoder()

    def _take(self, scene: Scene) -> Callable[[], None]:
        """A short run glides from step to step. A long one cuts, and hurries."""
        state, method = scene.longest.state, scene.longest.method
        length = sum(method.is_played(step.phase, step.position) for step in scene.longest.steps)
        image = image_of(self.slide, GIF_WIDTH)
        glides = state.position > 0 and length <= 60
        frames = [(pixels, GLIDE_MS) for pixels in (self._glide_to(image) if glides else ())]
        stay = 2500 if scene.is_at_end else 700 if length <= 60 else 120
        frames.append((_pixels(image), stay + GLIDE_MS * (len(FADES) * glides - len(frames))))
        return partial(self._encoder.add, frames)

    def _glide_to(self, end: QImage) -> Iterator[NDArray[np.uint32]]:
        """The moments before `end`, up to the first that could be taken for it."""
        region, last = self.slide.gliding_region(), _pixels(end)
        for fade in () if region.isEmpty() else FADES:
            self.slide.set_fade(fade)
            pixels = _pixels(painted_over(end.copy(), self.slide, region))
            differs = pixels != last
            now, then = (each[differs].view(np.uint8).astype(np.int16) for each in (pixels, last))
            if abs(now - then).max(initial=0) <= UNNOTICED:
                break
            yield pixels
        self.slide.set_fade(1)

    def end(self) -> Callable[[], None]:
        return partial(write_bytes, self.path, self._encoder.end())


class Pdf(Film):
    _pages: _Pages | None = None

    def _take(self, scene: Scene) -> Callable[[], None]:
        if self._pages is None:
            self._pages = _Pages(self.slide)
        else:
            self._pages.add(self.slide)
        return lambda: None

    def end(self) -> Callable[[], None]:
        assert self._pages is not None
        return partial(write_bytes, self.path, self._pages.end())

    def discard(self) -> None:
        if self._pages is not None:
            self._pages.end()
        super().discard()


FILMS: dict[str, type[Film]] = {".gif": Gif, ".pdf": Pdf}


def still(widget: QWidget, path: Path, size: tuple[int, int]) -> Callable[[], None]:
    """Draws a PNG, an SVG or a PDF of one page now, and returns what writes it."""
    if path.suffix.lower() == ".svg":
        return partial(write_bytes, path, svg_of(widget))
    if path.suffix.lower() == ".pdf":
        return partial(write_bytes, path, _Pages(widget).end())
    return partial(write_png, image_of(widget, *size), path)
