"""A frame laid out for saving: the window's own picture, readouts and sentence, off screen."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from typing import cast

from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QRegion
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QAbstractSpinBox,
    QBoxLayout,
    QLabel,
    QToolButton,
    QWidget,
)

from centroidlab.algorithms.core.cards import Dial
from centroidlab.gui.panels.caption import Caption
from centroidlab.gui.panels.podium import Podium
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.gui.style.theme import Theme, dress, theme
from centroidlab.gui.style.widgets import column, label, row, say
from centroidlab.gui.views.stage import Stage
from centroidlab.resources.report.printout import no_class_note

AREA = 1024 * 576
"""In the pixels that type and lines are measured in. Saved pictures are scaled from it."""


class Slide(QWidget):
    def __init__(self, shape: float = 16 / 9) -> None:
        """`shape` is the width over the height."""
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.stage, self._podium, self._caption = Stage(), Podium(), Caption()
        self._size = slide_size(shape)
        self._look: Theme | None = None
        upper = row(self.stage, self._podium, spacing=20)
        upper.setStretch(0, 1)
        self._no_class = label(role="note", wrap=True)
        box = column(upper, self._caption, self._no_class, margin=(16, 12))
        box.setStretch(0, 1)
        self.setLayout(box)

    def show_frame(self, frame: Frame) -> None:
        if self._look != theme():
            self._look = theme()
            dress(self)
            self.setFixedSize(self._size * theme().scale)
            self.show()
        cards = tuple(each for each in frame.cards if not isinstance(each.content, Dial))
        frame = replace(frame, cards=cards)  # A slider means nothing in a picture.
        for part in (self._caption, self._podium, self.stage):
            part.show_frame(frame)
        say(self._no_class, no_class_note(frame.data) * frame.shows_classes)
        lay_out_now()

    def show_scene(self, scene: Scene) -> None:
        self.show_frame(scene.main)

    def set_fade(self, fade: float) -> None:
        self.stage.set_fade(fade)

    def gliding_region(self) -> QRegion:
        view = self.stage.view
        return view.gliding_region().translated(view.mapTo(self, QPoint())) if view else QRegion()

    def discard(self) -> None:
        self.deleteLater()


def slide_size(shape: float) -> QSize:
    return QSize(round((AREA * shape) ** 0.5), round((AREA / shape) ** 0.5))


def lay_out_now() -> None:
    for _ in range(6):  # Each round lays out one more level of nested widgets.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def scrolls(widget: QWidget) -> bool:
    """Whether some of what it holds is out of sight."""
    areas = widget.findChildren(QAbstractScrollArea)
    return any(area.isVisible() and area.verticalScrollBar().maximum() for area in areas)


def title_label(title: str) -> QLabel:
    made = label(title, "heading", "figure_title", wrap=True)
    made.setStyleSheet(f"font-size: {round(21 * theme().scale)}px")
    made.setAlignment(Qt.AlignmentFlag.AlignTop)
    return made


def add_title(widget: QWidget, title: str) -> QLabel:
    """At the top of a widget that is laid out as a column."""
    made = title_label(title)
    cast(QBoxLayout, widget.layout()).insertWidget(0, made)
    made.setVisible(bool(title))
    return made


def paint(widget: QWidget, painter: QPainter, region: QRegion | None = None) -> None:
    """All of the widget, or only a region of it."""
    region = QRegion(widget.rect()) if region is None else region
    painter.setClipRegion(region)
    painter.fillRect(widget.rect(), QColor(theme().surface))
    with _without_controls(widget):
        corner = region.boundingRect().topLeft()
        widget.render(painter, corner, region, QWidget.RenderFlag.DrawChildren)


@contextmanager
def _without_controls(widget: QWidget) -> Iterator[None]:
    """Buttons and hints mean nothing in a picture, and a timing would differ from run to run."""
    labels = [each for each in widget.findChildren(QLabel) if each.objectName() in ("time", "hint")]
    with ExitStack() as restore:
        for part in (*widget.findChildren(QToolButton), *labels):
            if part.isVisible():
                part.hide()
                restore.callback(part.show)
        for spinner in widget.findChildren(QAbstractSpinBox):
            restore.callback(spinner.setButtonSymbols, spinner.buttonSymbols())
            spinner.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
        yield


def image_of(widget: QWidget, width: int, height: int | None = None) -> QImage:
    """Drawn afresh at this size, so that type and lines grow with it and stay sharp."""
    height = height or round(widget.height() * width / widget.width())
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image.fill(QColor(theme().surface))
    return painted_over(image, widget)


def painted_over(image: QImage, widget: QWidget, region: QRegion | None = None) -> QImage:
    image.setDevicePixelRatio(min(image.width() / widget.width(), image.height() / widget.height()))
    with QPainter(image) as painter:
        paint(widget, painter, region)
    image.setDevicePixelRatio(1)
    return image
