"""Picture files: a still of one moment, or a film (GIF or PDF) of every step.

Qt encodes into memory and Python writes, because Qt does not say why a write failed.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QSizeF, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from centroidlab.gui.export.pdf import Pages
from centroidlab.gui.export.plate import Plate
from centroidlab.gui.export.slide import Slide, add_title, image_of, painted_over
from centroidlab.gui.export.svg import outlined, svg_of
from centroidlab.gui.export.tab_slide import Finished, TabSlide
from centroidlab.gui.scene.frame import Scene
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.files import write_bytes, written
from centroidlab.resources.report.exports import has_steps
from centroidlab.resources.report.figure import Figure, Size

AnySlide = Slide | TabSlide | Plate

USUAL_SIZE = Size(1920, 1080)
GIF_WIDTH = 960
FADES, GLIDE_MS = (0.3, 0.55, 0.75, 0.9), 60
UNNOTICED = 48
"""Of 255: the most that a pixel changes when a black line moves by a fifth of a pixel."""


def _pixels(image: QImage) -> NDArray[np.uint32]:
    """(height, width). A copy, as the image's own memory goes with the image."""
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


def write_png(image: QImage, path: Path) -> None:
    from PIL import Image

    picture = Image.frombytes("RGB", image.size().toTuple(), image.constBits(), "raw", "BGRX")
    with written(path) as temporary:
        picture.save(temporary, "PNG", compress_level=3)


class Film:
    """Takes scenes on the GUI thread. What `add` returns can be done on another."""

    def __init__(self, path: Path, slide: AnySlide, figure: Figure) -> None:
        self.path, self.slide, self.figure = path, slide, figure

    def add(self, scene: Scene) -> Callable[[], None]:
        self.slide.show_scene(scene)
        return self._take(scene)

    def _take(self, scene: Scene) -> Callable[[], None]:
        return lambda: None

    def end(self) -> Callable[[], None]:
        """Returns what writes the file."""
        raise NotImplementedError

    def discard(self) -> None:
        self.slide.discard()


class Still(Film):
    """One page: of one scene, or a grid of them all."""

    def end(self) -> Callable[[], None]:
        return still(finished_page(self.slide), self.path, self.figure)


class Gif(Film):
    def __init__(self, path: Path, slide: AnySlide, figure: Figure) -> None:
        # Imported here, so that a launch does not load Pillow.
        from centroidlab.gui.export.gif import GifEncoder

        super().__init__(path, slide, figure)
        self._encoder = GifEncoder()

    def _take(self, scene: Scene) -> Callable[[], None]:
        """A short run glides from step to step. A long one cuts, and hurries."""
        state, length = scene.longest.state, len(self.figure.at or scene.played)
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
    _pages: Pages | None = None

    def _take(self, scene: Scene) -> Callable[[], None]:
        if self._pages is None:
            self._pages = Pages(self.slide, self.figure.title)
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


def is_film(path: Path, figure: Figure, experiment: Experiment) -> bool:
    """Whether the file shows one step after another."""
    kind = path.suffix.lower()
    return has_steps(experiment) and (kind == ".gif" or (kind == ".pdf" and not figure.is_one_page))


def film_for(path: Path, figure: Figure, scene: Scene, finished: Finished | None) -> Film:
    """What draws the scene's tab into this file. `finished` is the tab's study, if it has one."""
    if not is_film(path, figure, scene.experiment):
        return Still(path, slide_for(figure, scene, finished), figure)
    slide = slide_for(replace(figure, size=USUAL_SIZE), scene, finished, moves=True)
    return (Gif if path.suffix.lower() == ".gif" else Pdf)(path, slide, figure)


def slide_for(
    figure: Figure, scene: Scene, finished: Finished | None, moves: bool = False
) -> AnySlide:
    if figure.layout in ("plot", "grid") and has_steps(scene.experiment):
        return Plate(figure, moves)
    shape = figure.shape or 16 / 9
    slide = Slide(shape) if scene.experiment.view.tab == "run" else TabSlide(scene, finished, shape)
    add_title(slide, figure.title)
    return slide


def finished_page(slide: AnySlide) -> QWidget:
    """Once it has been shown all of its scenes."""
    if isinstance(slide, Plate):
        slide.arrange()
    return slide


def still(widget: QWidget, path: Path, figure: Figure) -> Callable[[], None]:
    """Draws a PNG, an SVG or a PDF of one page now, and returns what writes it."""
    if path.suffix.lower() == ".svg":
        svg = svg_of(widget, figure.title)
        return lambda: write_bytes(path, outlined(svg))
    if path.suffix.lower() == ".pdf":
        return partial(write_bytes, path, Pages(widget, figure.title).end())
    return partial(write_png, image_of(widget, *pixels_of(widget, figure)), path)


def pixels_of(widget: QWidget, figure: Figure) -> tuple[int, int]:
    """A PNG's width and height. Unless its shape was chosen, a plate keeps its own."""
    width, height = figure.size or (USUAL_SIZE.width, None)
    if height is not None or not isinstance(widget, Plate):
        return width, height or round(width * 9 / 16)
    tallest = 8000 if figure.size else width
    size = QSizeF(widget.size()).scaled(width, tallest, Qt.AspectRatioMode.KeepAspectRatio)
    return round(size.width()), round(size.height())
