"""A figure as it will be exported, drawn again shortly after each change."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.worker import Worker
from centroidlab.gui.export.pictures import AnySlide, finished_page, slide_for
from centroidlab.gui.export.slide import image_of
from centroidlab.gui.export.steps import chosen_steps
from centroidlab.gui.export.tab_slide import Finished
from centroidlab.gui.export.turns import take_turns
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import Canvas
from centroidlab.resources.report.figure import Figure

DrawHere = Callable[[Figure, Callable[[QWidget], QImage]], QImage]
"""Lays out what is on screen as a figure, and hands it to a function that draws it."""

PAUSE_MS = 180
"""Typing must rest so long before the figure is drawn."""
KEEP = Qt.AspectRatioMode.KeepAspectRatio


class Preview(Canvas):
    failed = Signal(Exception)

    def __init__(self, draw_here: DrawHere, finished: Callable[[], Finished | None]) -> None:
        """`finished` gives the open tab's study, so that it need not be run again."""
        super().__init__()
        self.setObjectName("export_preview")
        self.setAccessibleName(_("Preview"))
        self.setMinimumSize(QSize(560, 380))
        self.image = QImage()
        self.worker, self._builder, self._draw_here = Worker(self), SceneBuilder(), draw_here
        self._finished = finished
        self._slide: AnySlide | None = None
        self._begin: Callable[[], None] = lambda: None
        self._timer = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._timer.timeout.connect(lambda: self._begin())

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive() or self.worker.is_busy

    def show_figure(self, scene: Scene, figure: Figure) -> None:
        self.stop()
        self._begin = partial(self._draw, scene, figure)
        self._timer.start()

    def show_image(self, image: QImage) -> None:
        self.stop()
        self.image = image

    def stop(self) -> None:
        self._timer.stop()
        self.worker.cancel()
        if self._slide is not None:
            self._slide.discard()
        self._slide = None
        self.update()

    def draw(self, painter: QPainter) -> None:
        look = theme()
        if not self.image.isNull():
            box = QRectF()
            box.setSize(QSizeF(self.image.size()).scaled(QSizeF(self.size() - QSize(2, 2)), KEEP))
            box.moveCenter(QRectF(self.rect()).center())
            painter.setOpacity(0.4 if self.worker.is_busy else 1)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box, self.image)
            painter.setPen(look.pen(look.edge))
            painter.drawRect(box)
        if self.worker.is_busy:
            painter.setOpacity(1)
            painter.setPen(look.pen(look.ink))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, _("Drawing…"))

    def _draw(self, scene: Scene, figure: Figure) -> None:
        if figure.is_of(scene.experiment.position):
            try:
                self.show_image(self._draw_here(figure, self._image_of))
            except InputError as error:
                self._fail(error)
            return
        slide = self._slide = slide_for(figure, scene, self._finished())
        scenes = chosen_steps(self._builder, scene.experiment, figure)

        def done() -> None:
            self.show_image(self._image_of(finished_page(slide)))

        take_turns(self.worker, scenes, slide.show_scene, done, self._fail)
        self.update()

    def _image_of(self, widget: QWidget) -> QImage:
        size = widget.size().scaled(self.size() * 2, KEEP)  # Twice the pixels, to stay sharp.
        return image_of(widget, size.width())

    def _fail(self, error: Exception) -> None:
        self.show_image(QImage())
        self.failed.emit(error)
