"""The scatter plot: axes, pan and zoom around a `Plot`, alone or beside one of the true classes."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QNativeGestureEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QWidget

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.planes import Ground
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import column, panel, row
from centroidlab.gui.views.axes import UnitAxis, axis_title
from centroidlab.gui.views.base import FrameView
from centroidlab.gui.views.legend import Legend, entries_of
from centroidlab.gui.views.markers import Mapping
from centroidlab.gui.views.number_line import line_framing
from centroidlab.gui.views.plot import Plot
from centroidlab.gui.views.touch import Touch


def framing(plot: Plot, width: float, height: float) -> tuple[Floats, Floats]:
    """The corners that show all rows and centroids, at equal scales where those apply."""
    ground, centres = plot.plane.ground, plot.plane.centres
    if ground.is_few:
        return line_framing(plot.plane, max(width, 60), height)
    near = centres[(abs(centres) < 8).all(axis=1)]
    low, high = np.vstack([ground.bounds, near]).min(0), np.vstack([ground.bounds, near]).max(0)
    pixels = np.maximum([width, height], 60)
    half = (high - low) / 2 * (1.04 + 44 * plot.size * theme().scale / pixels)
    middle = (low + high) / 2
    if ground.is_histogram:
        strip, top = 52 * theme().scale, 2 * half[1]  # Pixels under the bars, for the rows.
        below = top * strip / max(pixels[1] - strip, 20)
        return np.array([middle[0] - half[0], -below]), np.array([middle[0] + half[0], top])
    if plot.has_equal_scales:
        half = (half * ground.sizes / pixels).max() * pixels / ground.sizes
    return middle - half, middle + half


class _Surface(pg.GraphicsObject):  # type: ignore[misc]
    """Lies over the view box, and paints in its pixels."""

    def __init__(self, pane: "ScatterPane") -> None:
        super().__init__(pane.box)
        self._pane = pane
        self.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsToShape)

    def boundingRect(self) -> QRectF:
        return QRectF(self._pane.box.rect())

    @guarded
    def paint(self, painter: QPainter, *unused: Any) -> None:
        self._pane.draw(painter)


class ScatterPane(pg.GraphicsView):  # type: ignore[misc]
    def __init__(self, by_class: bool, gestures: Gestures | None) -> None:
        self.plot = Plot(by_class)
        self.is_zoomed = False
        self._described: tuple[object, ...] = ()
        super().__init__(background=None)
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # Or a plain background is a bitmap.
        self.box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.box.disableAutoRange()
        self.box.setLimits(minXRange=1e-4, minYRange=1e-4)
        self.axes = UnitAxis("bottom"), UnitAxis("left")
        layout = pg.GraphicsLayout()
        layout.setContentsMargins(0, 0, 0, 4)
        layout.setSpacing(0)
        for item, place in ((self.axes[1], (0, 0)), (self.box, (0, 1)), (self.axes[0], (1, 1))):
            layout.addItem(item, *place)
        for axis in self.axes:
            axis.linkToView(self.box)
        self.setCentralItem(layout)
        self._surface = _Surface(self)
        for part in (self, self.viewport()):  # A click gives the keyboard to the stage.
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.box.sigResized.connect(self._resized)
        self.box.sigRangeChanged.connect(self.redraw)
        self.box.sigRangeChangedManually.connect(self._zoomed)
        self._last_size = np.ones(2)
        if gestures is not None and not by_class:
            Touch(self.viewport(), self, gestures)

    def show_frame(self, frame: Frame) -> None:
        was_continued = not self.plot.is_empty and frame.continues(self.plot.frame)
        self.plot.show(frame)
        plane = self.plot.plane
        last_count = None if plane.counts is None else plane.counts[-1]
        described = plane.ground, frame.view.equal_scale, theme(), plane.has_components, last_count
        if described != self._described:
            self._described = described
            self._describe(plane.ground)
            self.reset_zoom()
        elif not was_continued and not self.is_zoomed and not self._shows(self.plot.plane.centres):
            self.reset_zoom()
        self.redraw()

    @guarded
    def viewportEvent(self, event: QEvent) -> bool:
        """A pinch on a trackpad zooms about the pointer, as the wheel does."""
        if not isinstance(event, QNativeGestureEvent):
            return bool(super().viewportEvent(event))
        if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            factor = 1 / max(
                1 + event.value(), 0.1
            )  # The value is the growth since the last event.
            moves = self.box.mouseEnabled()
            scales = [factor if is_free else 1 for is_free in moves]
            self.box.scaleBy(scales, self.box.mapSceneToView(event.position()))
            self.box.sigRangeChangedManually.emit(moves)
        return True

    def show_axes(self, are_shown: bool) -> None:
        for axis in self.axes:
            axis.setVisible(are_shown)
            axis.fit()

    def redraw(self) -> None:
        self._surface.update()

    def mapping(self) -> Mapping:
        low, high = np.transpose(self.box.viewRange())
        return Mapping.fitting(low, high, max(self.box.width(), 1), max(self.box.height(), 1))

    def in_plot(self, position: QPointF) -> QPointF:
        """From this widget's pixels to the plot's."""
        return QPointF(position - self.box.scenePos())

    def reset_zoom(self) -> None:
        self.is_zoomed = False
        if not self.plot.is_empty:
            self.show_corners(*framing(self.plot, self.box.width(), self.box.height()))
            self.axes[1].fit()

    def show_corners(self, low: Floats, high: Floats) -> None:
        self.box.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0)

    def draw(self, painter: QPainter) -> None:
        if self.plot.is_empty:
            return
        mapping = self.mapping()
        height = mapping.height * (2 if self.plot.plane.ground.is_few else 1)
        self.plot.size = 1 if min(mapping.width, height) > 220 * theme().scale else 0.75
        grid = (
            self.axes[0].tick_pixels(self.box.width()),
            self.axes[1].tick_pixels(self.box.height()),
        )
        self.plot.paint(painter, mapping, grid)

    def _shows(self, points: Floats) -> bool:
        low, high = np.transpose(self.box.viewRange())
        return bool(((low <= points) & (points <= high)).all())

    def _describe(self, ground: Ground) -> None:
        self.setBackground(theme().surface)
        self.axes[0].counts = self.plot.plane.counts is not None
        self.axes[1].is_blank = ground.is_few
        frame = self.plot.frame
        is_scaled = frame.settings.scale != "none" and ground.data is frame.data
        for item, axis, size in zip(self.axes, ground.axes, ground.sizes, strict=False):
            item.describe(axis_title(axis, is_scaled), axis.offset, axis.unit * float(size))
        if ground.is_histogram:
            title = "" if ground.is_few else _("number of {rows}").format(**ground.data.nouns)
            self.axes[1].describe(title, 0, 1)
        self.axes[1].counts = ground.is_histogram
        self.box.setMouseEnabled(True, not ground.is_histogram)
        self.box.setLimits(xMin=-1e3, xMax=1e3, yMin=-1e9, yMax=1e9)

    def _zoomed(self) -> None:
        self.is_zoomed = True

    def _resized(self) -> None:
        self._surface.prepareGeometryChange()
        size = np.maximum([self.box.width(), self.box.height()], 1)
        growth, self._last_size = size / self._last_size, size
        if self.is_zoomed:  # The scales stay, so more or less of the plane shows.
            low, high = np.transpose(self.box.viewRange())
            middle, half = (low + high) / 2, (high - low) / 2 * growth
            self.show_corners(middle - half, middle + half)
        elif not self.plot.is_empty:
            self.show_corners(*framing(self.plot, *size))


class ScatterView(FrameView):
    def __init__(self, gestures: Gestures | None = None) -> None:
        super().__init__(gestures)
        self._panes: dict[bool, tuple[QWidget, Legend, ScatterPane]] = {}
        """By whether the pane is coloured by class. Each is made when it is first needed."""
        self._row = row()
        self.setLayout(self._row)

    @property
    def panes(self) -> list[ScatterPane]:
        return [pane for holder, _legend, pane in self._panes.values() if not holder.isHidden()]

    def show_frame(self, frame: Frame) -> None:
        colour = frame.view.colour if frame.shows_classes else "cluster"
        wanted = {"cluster": [False], "class": [True], "both": [False, True]}[colour]
        for by_class in wanted:
            _holder, legend, pane = self._panes.get(by_class) or self._add_pane(by_class)
            title = (_("True classes") if by_class else _("Clusters")) if colour == "both" else ""
            classes, marks = entries_of(frame, by_class)
            legend.show_entries(title, classes * (by_class or colour != "both"), marks)
            pane.show_frame(frame)
        for by_class, (holder, _legend, _pane) in self._panes.items():
            holder.setVisible(by_class in wanted)
        self._fit()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """In a small pane, the axes and the legend would leave no room for the plot."""
        for _holder, legend, pane in self._panes.values():
            is_low = not pane.plot.is_empty and pane.plot.plane.ground.is_few
            has_room = self.height() >= (160 if is_low else 250) * theme().scale
            if legend.isHidden() == has_room:
                legend.setVisible(has_room)
                pane.show_axes(has_room)

    def set_fade(self, fade: float) -> None:
        for pane in self.panes:
            pane.plot.fade = fade
            pane.redraw()

    def reset_zoom(self) -> None:
        for pane in self.panes:
            pane.reset_zoom()

    def zoom(self, factor: float) -> None:
        pane = self.panes[0]
        frame, plane = pane.plot.frame, pane.plot.plane
        low, high = np.transpose(pane.box.viewRange())
        middle, row = (low + high) / 2, frame.view.focus.row if frame.view.focus else None
        if frame.focused_cluster is not None and len(plane.centres):
            middle = plane.centres[frame.focused_cluster]
        elif row is not None and row < len(frame.data):
            middle = plane.ground.xy[:, row].astype(np.float64)
        half = (high - low) / 2 / factor
        if plane.ground.is_histogram:
            middle, half = np.array([middle[0], (low[1] + high[1]) / 2]), half * (1, factor)
        pane.is_zoomed = True
        pane.show_corners(middle - half, middle + half)
        self._follow(pane)

    def zoom_like(self, other: FrameView) -> None:
        if isinstance(other, ScatterView) and other.panes:
            self._follow(other.panes[0])

    def _follow(self, leader: ScatterPane) -> None:
        """Panes keep to the same middle and the same width of the plane."""
        low, high = np.transpose(leader.box.viewRange())
        for pane in self.panes:
            if pane is not leader and leader.is_zoomed:
                shapes = [max(p.box.height(), 1) / max(p.box.width(), 1) for p in (pane, leader)]
                middle, half = (low + high) / 2, (high - low) / 2 * (1, shapes[0] / shapes[1])
                pane.is_zoomed = True
                pane.show_corners(middle - half, middle + half)

    def _add_pane(self, by_class: bool) -> tuple[QWidget, Legend, ScatterPane]:
        legend, pane = Legend(), ScatterPane(by_class, self.gestures)
        pane.box.sigRangeChangedManually.connect(lambda: self._follow(pane))
        self._panes[by_class] = panel(column(legend, pane, spacing=2)), legend, pane
        self._row.insertWidget(-by_class, self._panes[by_class][0], 1)
        return self._panes[by_class]
