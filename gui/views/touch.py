"""The mouse on a plot: hover over a row, click to inspect, and edit the clusters by hand."""

from functools import partial
from typing import Protocol

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from centroidlab.algorithms import Edit, State
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.steps import NOISE
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.planes import Ground
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import tip
from centroidlab.gui.views.hulls import outlines
from centroidlab.gui.views.layers import row_pixels
from centroidlab.gui.views.markers import Mapping
from centroidlab.gui.views.plot import Plot
from centroidlab.gui.views.stretch import Edge, edge_at
from centroidlab.resources.experiment import edits
from centroidlab.resources.experiment.experiment import Focus
from centroidlab.resources.report.explain import row_title

SLOP = 4
"""Pixels that the mouse may wander within a click."""


class Touchable(Protocol):
    plot: Plot

    def mapping(self) -> Mapping: ...
    def in_plot(self, position: QPointF) -> QPointF: ...
    def redraw(self) -> None: ...
    def reset_zoom(self) -> None: ...


def row_summary(frame: Frame, row: int) -> str:
    """What hovering over a row shows."""
    data, labels = frame.data, frame.state.snapshot.labels
    lines = [row_title(data, row, frame.view.show_classes)]
    if not data.image_shape:
        values = data.own_units(data.x[row])
        lines += [f"{name}: {v:.12g}" for name, v in zip(data.columns[:8], values, strict=False)]
    if labels is not None and labels[row] != NOISE:
        lines.append(_("Cluster {number}").format(number=frame.numbers[labels[row]]))
    return "\n".join(lines)


def drag_hint(ground: Ground) -> str:
    """What a drag does to the columns that the plot does not show."""
    if not ground.is_clustered:
        return _("A centroid moves only along columns that are clustered.")
    if ground.is_whole:
        return ""
    if isinstance(ground.axes[0].key, int):
        return _("The centroid slides within this plane, which changes every column a little.")
    return _("Only these two columns change. The centroid keeps its other values.")


class Touch(QObject):
    """Takes the events that touch a centroid or an edge, and leaves the rest to pan and zoom."""

    def __init__(self, widget: QWidget, pane: Touchable, gestures: Gestures) -> None:
        super().__init__(widget)
        self._widget, self._pane, self._gestures = widget, pane, gestures
        self._pressed = QPointF()
        self._grip: tuple[State, int, QPointF] | None = None
        """The state when a centroid was pressed, its index, and its offset from the mouse."""
        self._edge: Edge | None = None
        self._is_stretching = False
        widget.setMouseTracking(True)
        widget.installEventFilter(self)
        gestures.dragging.connect(self._let_go)
        gestures.pointed.connect(self._light)

    @guarded
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._gestures.pointed.emit(())
        if not isinstance(event, QMouseEvent | QContextMenuEvent):
            return False
        if self._pane.plot.is_empty:
            return False
        if isinstance(event, QMouseEvent):
            return self._mouse(event, self._pane.in_plot(event.position()))
        self._menu(self._pane.in_plot(QPointF(event.pos()))).popup(event.globalPos())
        return True

    def _mouse(self, event: QMouseEvent, at: QPointF) -> bool:
        kind, is_left = event.type(), event.button() == Qt.MouseButton.LeftButton
        held = self._grip[0] if self._grip else self._edge and self._edge.frame.state
        if held and held.method is not self._pane.plot.frame.method:
            self._let_go(None)  # Another run has come on screen in the middle of the drag.
        if kind == QEvent.Type.MouseMove:
            if event.buttons() == Qt.MouseButton.NoButton:
                self._hover(at, event)
            return self._move(at)
        if not is_left:
            return True  # pyqtgraph would stretch one axis, and unequal scales must be asked for.
        if kind == QEvent.Type.MouseButtonRelease:
            return self._release(at)
        self._pressed = at
        cluster = None if self._gestures.is_placing else self._centroid_at(at)
        if cluster is not None:
            plot = self._pane.plot
            offset = QPointF(*self._pane.mapping().pixels(plot.centres()[cluster])) - at
            self._grip = plot.frame.state, cluster, offset
        elif kind == QEvent.Type.MouseButtonDblClick and not self._gestures.is_placing:
            self._add(at)
            self._pressed = QPointF(-1e6, -1e6)
        else:
            self._edge = self._edge_at(at)
        return cluster is not None or self._edge is not None

    def _hover(self, at: QPointF, event: QMouseEvent) -> None:
        row, shape = None, Qt.CursorShape.ArrowCursor
        if self._gestures.is_placing:
            shape = Qt.CursorShape.CrossCursor
        elif self._centroid_at(at) is not None:
            shape = Qt.CursorShape.OpenHandCursor
        else:
            row = self._row_at(at, 7)
            shape = Qt.CursorShape.SizeAllCursor if self._edge_at(at) else shape
        self._widget.setCursor(shape)
        self._gestures.pointed.emit(self._hull_at(at, row))
        text = "" if row is None else row_summary(self._pane.plot.frame, row)
        QToolTip.showText(event.globalPosition().toPoint(), tip(text), self._widget)

    def _hull_at(self, at: QPointF, row: int | None) -> tuple[int, ...]:
        """Where there are hulls: the id of the row's cluster, or of the smallest hull there."""
        plot = self._pane.plot
        labels, ids = plot.frame.state.snapshot.labels, plot.frame.state.ids
        if plot.plane.hulls is None or labels is None:
            return ()
        if row is not None and labels[row] != NOISE:
            return (ids[labels[row]],)
        shapes = outlines(plot.frame, plot.plane, self._pane.mapping(), plot.size)
        rule = Qt.FillRule.WindingFill
        return tuple(ids[j] for j, shape in shapes.items() if shape.containsPoint(at, rule))[-1:]

    def _light(self, ids: tuple[int, ...]) -> None:
        if ids != self._pane.plot.lit:
            self._pane.plot.lit = ids
            self._pane.redraw()

    def _move(self, at: QPointF) -> bool:
        if self._edge is not None:
            self._is_stretching |= (at - self._pressed).manhattanLength() > SLOP
            if self._is_stretching:
                self._gestures.dragging.emit(self._edge.dragged(self._pane.mapping().place(at)))
            return True
        if self._grip is None:
            return False
        if self._pane.plot.held is None:
            if (at - self._pressed).manhattanLength() <= SLOP:
                return True
            self._gestures.hinted.emit(drag_hint(self._pane.plot.plane.ground))
        self._gestures.dragging.emit(self._dragged(at))
        self._pane.redraw()
        return True

    def _release(self, at: QPointF) -> bool:
        is_click = (at - self._pressed).manhattanLength() <= SLOP
        edge, self._edge = self._edge, None
        if edge is not None and self._is_stretching:
            self._let_go(None)
            self._gestures.edited.emit(partial(edge.dragged, self._pane.mapping().place(at)))
            return True
        if self._grip is not None:
            state, cluster, _offset = self._grip
            edit = None if self._pane.plot.held is None else self._dragged(at)
            self._let_go(None)
            if edit is None:
                self._gestures.focused.emit(Focus(cluster=state.ids[cluster]))
            else:
                self._gestures.edited.emit(lambda: edit)
            return True
        if is_click and self._gestures.is_placing:
            self._gestures.placed.emit(
                self._pane.plot.frame.method.own_centres(self._centre_at(at))
            )
        elif is_click:
            row = self._row_at(at)
            around = next((Focus(cluster=number) for number in self._hull_at(at, None)), None)
            self._gestures.focused.emit(around if row is None else Focus(row=row))
        return edge is not None

    def _let_go(self, edit: Edit | None) -> None:
        if edit is None:
            self._grip = self._edge = self._pane.plot.held = None
            self._is_stretching = False
            self._pressed = QPointF(-1e6, -1e6)

    def _dragged(self, at: QPointF) -> Edit:
        assert self._grip is not None
        (state, cluster, offset), plot = self._grip, self._pane.plot
        mapping, ground = self._pane.mapping(), plot.plane.ground
        x, y = np.clip((at + offset).toTuple(), 0, (mapping.width, mapping.height))
        centre = ground.moved(state.scaled_centres[cluster], mapping.place(QPointF(x, y)))
        labels = None if ground.is_clustered else state.snapshot.labels
        centres = state.scaled_centres.copy()
        centres[cluster] = centre
        plot.held = cluster, tuple(ground.place(centres, labels)[cluster])
        return edits.moved(state, cluster, centre)

    def _centre_at(self, at: QPointF) -> Floats:
        """A new centre under the mouse. Its hidden values are those of the nearest row."""
        plot = self._pane.plot
        row = self._row_at(at, np.inf) or 0
        near: Floats = plot.frame.data.x[row].astype(np.float64)
        if plot.plane.ground.data is not plot.frame.data:
            return near  # An embedding's axes lead nowhere in the data.
        if row == self._row_at(at, 5) and plot.plane.ground.is_clustered:
            return near
        return plot.plane.ground.moved(near, self._pane.mapping().place(at))

    def _add(self, at: QPointF) -> None:
        self._gestures.edited.emit(
            partial(edits.added, self._pane.plot.frame.state, self._centre_at(at))
        )

    def _centroid_at(self, at: QPointF) -> int | None:
        plot = self._pane.plot
        if plot.frame.state.centres is None:  # Those in an embedding are only to be looked at.
            return None
        gaps = np.hypot(*(plot.badges(self._pane.mapping()) - at.toTuple()).T)
        # Of centroids on top of each other, the last is the one that shows.
        hits = np.flatnonzero(gaps <= plot.badge_radius())
        return int(hits[-1]) if len(hits) else None

    def _edge_at(self, at: QPointF) -> Edge | None:
        plot, is_free = self._pane.plot, not self._gestures.is_placing
        return edge_at(plot.frame, plot.plane, self._pane.mapping(), at) if is_free else None

    def _row_at(self, at: QPointF, reach: float = 10) -> int | None:
        ground, mapping = self._pane.plot.plane.ground, self._pane.mapping()
        if ground.is_histogram:
            across, up = (row_pixels(ground, mapping, slice(None)) - at.toTuple()).T
        else:
            x, y = mapping.place(at)
            across, up = (ground.xy[0] - x) * mapping.x_scale, (ground.xy[1] - y) * mapping.y_scale
        gaps = across * across + up * up
        row = int(gaps.argmin())
        return row if gaps[row] <= (reach * theme().scale) ** 2 else None

    def _menu(self, at: QPointF) -> QMenu:
        state, menu = self._pane.plot.frame.state, QMenu(self._widget)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if (cluster := self._centroid_at(at)) is not None:
            remove = partial(edits.removed, state, cluster)
            text = _("Remove centroid {number}").format(number=state.ids[cluster])
            menu.addAction(text, lambda: self._gestures.edited.emit(remove))
        if state.centres is not None:
            menu.addAction(_("Add a centroid here"), lambda: self._add(at))
        menu.addAction(_("Reset the zoom"), self._pane.reset_zoom)
        return menu
