"""Picture files: PNG and SVG of one moment, GIF and PDF of a whole run."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.problems import N_
from centroidlab.gui.export.slide import Slide, image_of, paint
from centroidlab.gui.export.study import finished_study
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.resources.experiment.experiment import END, Experiment
from centroidlab.resources.files import written

if TYPE_CHECKING:
    from PIL.Image import Image

USUAL_SIZE = 1920, 1080
GIF_WIDTH = 960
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


def _pillow(image: QImage) -> "Image":
    from PIL import Image

    return Image.frombytes("RGB", image.size().toTuple(), image.constBits(), "raw", "BGRX")


def write_png(image: QImage, path: Path) -> None:
    with written(path) as temporary:
        _pillow(image).save(temporary, "PNG", compress_level=3)


def _recording(widget: QWidget) -> QPicture:
    """Straight onto a PDF, Qt prints a widget as one bitmap, and onto SVG it clips wrongly."""
    recording = QPicture()
    with QPainter(recording) as painter:
        paint(widget, painter)
    return recording


def svg_of(widget: QWidget) -> bytes:
    buffer, generator = _buffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(widget.size())
    generator.setViewBox(widget.rect())
    generator.setResolution(widget.logicalDpiX())
    generator.setTitle("Centroid Lab")
    generator.setDescription("")
    with QPainter(generator) as painter:
        painter.drawPicture(0, 0, _recording(widget))
    return bytes(buffer.data().data())


def every_step(experiment: Experiment) -> Iterator[Scene]:
    """The scenes of the whole run, in order. Each knows how long the run is."""
    builder, whole = SceneBuilder(), replace(experiment, lesson=None).viewed(tab="run", pick=None)
    length = builder.build(whole.at(END)).experiment.position + 1
    for position in range(length):
        checkpoint(position / length)
        yield builder.build(whole.at(position))


class Film:
    """Takes a run's scenes on the GUI thread. What `add` returns can be done on another."""

    def __init__(self, path: Path) -> None:
        self.path, self.slide = path, Slide()

    def add(self, scene: Scene) -> Callable[[], None]:
        if (length := len(scene.main.steps)) > LONGEST_FILM:
            raise InputError(
                N_("This run has {length:,} steps, but a GIF or PDF can have only {most:,}."),
                length=length,
                most=LONGEST_FILM,
            )
        self.slide.show_frame(scene.main)
        return self._take(scene)

    def _take(self, scene: Scene) -> Callable[[], None]:
        raise NotImplementedError

    def end(self) -> Callable[[], None]:
        """Returns what writes the file."""
        raise NotImplementedError

    def discard(self) -> None:
        self.slide.deleteLater()


class Gif(Film):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._pictures: list[Image] = []
        self._durations: list[int] = []

    def _take(self, scene: Scene) -> Callable[[], None]:
        """A short run glides from step to step. A long one cuts, and hurries."""
        state, length = scene.main.state, len(scene.main.steps)
        glides = state.position > 0 and length <= 60
        images = []
        for fade in (0.3, 0.55, 0.75, 0.9, 1.0) if glides else (1.0,):
            self.slide.stage.set_fade(fade)
            images.append(image_of(self.slide, GIF_WIDTH))
            self._durations.append(60)
        self._durations[-1] = 2500 if scene.is_at_end else 700 if length <= 60 else 120
        return partial(self._keep, images)

    def _keep(self, images: list[QImage]) -> None:
        from PIL.Image import Dither, Quantize

        for image in images:
            self._pictures.append(
                _pillow(image).quantize(256, Quantize.FASTOCTREE, dither=Dither.NONE)
            )

    def end(self) -> Callable[[], None]:
        return self._write

    def _write(self) -> None:
        def rest() -> Iterator["Image"]:
            for done, picture in enumerate(self._pictures[1:]):
                checkpoint(done / len(self._pictures))
                yield picture

        with written(self.path) as temporary:
            first, durations = self._pictures[0], self._durations
            first.save(
                temporary, "GIF", save_all=True, append_images=rest(), duration=durations, loop=0
            )


class Pdf(Film):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._buffer = _buffer()
        self._writer = QPdfWriter(self._buffer)
        self._writer.setCreator("Centroid Lab")
        self._writer.setResolution(self.slide.logicalDpiX())
        self._writer.setPageSize(
            QPageSize(
                QSizeF(960, 540), QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch
            )
        )
        self._writer.setPageMargins(QMarginsF())
        self._painter = QPainter(self._writer)

    def _take(self, scene: Scene) -> Callable[[], None]:
        if scene.main.state.position:
            self._writer.newPage()
        self._painter.setWindow(self.slide.rect())
        self._painter.drawPicture(0, 0, _recording(self.slide))
        return lambda: None

    def end(self) -> Callable[[], None]:
        self._painter.end()
        return partial(write_bytes, self.path, bytes(self._buffer.data().data()))

    def discard(self) -> None:
        if self._painter.isActive():
            self._painter.end()
        super().discard()


FILMS: dict[str, type[Film]] = {".gif": Gif, ".pdf": Pdf}


def still(widget: QWidget, path: Path, size: tuple[int, int]) -> Callable[[], None]:
    """Draws a PNG or an SVG now, and returns what writes it."""
    if path.suffix.lower() == ".svg":
        return partial(write_bytes, path, svg_of(widget))
    return partial(write_png, image_of(widget, *size), path)


def export_picture(experiment: Experiment, path: Path, size: tuple[int, int]) -> None:
    """Any of the four kinds, start to finish on this thread: for the command line."""
    if kind := FILMS.get(path.suffix.lower()):
        film = kind(path)
        try:
            for scene in every_step(experiment):
                film.add(scene)()
            film.end()()
        finally:
            film.discard()
    else:
        builder, shape = SceneBuilder(), size[0] / size[1]
        shown = replace(experiment, lesson=None)
        if experiment.view.tab in ("run", "draw"):
            slide = Slide(shape)
            slide.show_frame(builder.build(shown.viewed(tab="run")).main)
            still(slide, path, size)()
        else:
            with finished_study(builder, builder.build(shown), shape) as content:
                still(content, path, size)()
