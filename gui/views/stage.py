"""The stage holds whichever picture a frame asks for, and any cards that belong under it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedLayout, QWidget

from centroidlab.algorithms import Sample
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.widgets import column
from centroidlab.gui.views.base import FrameView
from centroidlab.gui.views.cards.deck import Strip
from centroidlab.gui.views.matrix import MatrixView
from centroidlab.gui.views.photo import PhotoView
from centroidlab.gui.views.scatter import ScatterView
from centroidlab.gui.views.tiles import TilesView
from centroidlab.resources.report import sentences

VIEWS: dict[str, type[FrameView]] = {
    "scatter": ScatterView,
    "matrix": MatrixView,
    "tiles": TilesView,
    "photo": PhotoView,
}


class Stage(QWidget):
    def __init__(self, gestures: Gestures | None = None) -> None:
        super().__init__()
        self.view: FrameView | None = None
        self._gestures = gestures
        self._views: dict[str, FrameView] = {}
        self._data: Sample | None = None
        self._stack, self._strip = QStackedLayout(), Strip(gestures)
        box = column(self._stack, self._strip, spacing=4)
        box.setStretch(0, 1)
        self.setLayout(box)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if gestures else Qt.FocusPolicy.NoFocus)

    def show_frame(self, frame: Frame) -> None:
        if frame.data is not self._data:  # A hidden picture would keep the earlier data in memory.
            self._data = frame.data
            for picture in self._views.keys() - {frame.picture}:
                self._stack.removeWidget(self._views[picture])
                self._views.pop(picture).deleteLater()
        if frame.picture not in self._views:
            self._views[frame.picture] = VIEWS[frame.picture](self._gestures)
            self._stack.addWidget(self._views[frame.picture])
        self.view = self._views[frame.picture]
        self._stack.setCurrentWidget(self.view)
        self.view.show_frame(frame)
        self._strip.show_frame(frame, self.width())
        self.setAccessibleDescription(sentences.heading(frame.method, frame.state))

    def set_fade(self, fade: float) -> None:
        if self.view is not None:
            self.view.set_fade(fade)

    def zoom(self, factor: float) -> None:
        if self.view is not None:
            self.view.zoom(factor)

    def reset_zoom(self) -> None:
        if self.view is not None:
            self.view.reset_zoom()
