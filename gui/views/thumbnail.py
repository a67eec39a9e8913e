"""A small scatter plot without axes, for grids of them."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import Canvas
from centroidlab.gui.views.markers import Mapping
from centroidlab.gui.views.plot import Plot
from centroidlab.gui.views.scatter import framing
from centroidlab.gui.views.touch import Touch


class Thumbnail(Canvas):
    def __init__(self, index: int = 0, by_class: bool = False, gestures: Gestures | None = None):
        super().__init__(opaque=True)
        self.plot = Plot(by_class, index)
        self._framed: tuple[tuple[object, ...], Mapping] | None = None
        self.setMinimumSize(40, 40)
        if gestures is not None and not by_class:
            Touch(self, self, gestures)

    def show_frame(self, frame: Frame) -> None:
        self.plot.show(frame)
        self.update()

    def set_fade(self, fade: float) -> None:
        self.plot.fade = fade
        self.update()

    def mapping(self) -> Mapping:
        """Fitted once for each run and size, so that the plot holds still as the run goes on."""
        plot, size = self.plot, (self.width(), self.height())
        key = plot.plane.ground, plot.frame.method, plot.frame.view.equal_scale, size, theme()
        if self._framed is None or self._framed[0] != key:
            plot.size = min(max(min(size) / (330 * theme().scale), 0.4), 0.75)
            self._framed = key, Mapping.fitting(*framing(plot, *size), *size)
        return self._framed[1]

    def in_plot(self, position: QPointF) -> QPointF:
        return position

    def redraw(self) -> None:
        self.update()

    def reset_zoom(self) -> None:
        self._framed = None
        self.update()

    def draw(self, painter: QPainter) -> None:
        look = theme()
        if not self.plot.is_empty:
            self.plot.paint(painter, self.mapping())
        painter.setPen(look.pen(look.edge))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5))
