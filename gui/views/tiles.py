"""Tiles: each cluster's centre as an image, with some of its members under it."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from cachetools import LRUCache
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHelpEvent,
    QImage,
    QMouseEvent,
    QPainter,
    QRegion,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QMenu, QToolTip

from centroidlab.algorithms.base.arrays import Floats, Rows
from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import rgb, text_on, theme
from centroidlab.gui.style.widgets import Canvas, column, elided, scrolling, tip
from centroidlab.gui.views.base import FrameView
from centroidlab.gui.views.markers import is_vector
from centroidlab.gui.views.pixels import framed_image, ink_image, signed_image
from centroidlab.gui.views.tile_layout import BAR, NOTE, lay_out
from centroidlab.gui.views.tile_words import (
    CaptionLine,
    captions,
    class_tag,
    member_notes,
    tile_summary,
)
from centroidlab.gui.views.touch import row_summary
from centroidlab.resources.experiment import edits
from centroidlab.resources.experiment.experiment import Focus


class TileCanvas(Canvas):
    """All the tiles. It is as tall as they need, and scrolls inside a `TilesView`."""

    def __init__(self, gestures: Gestures | None) -> None:
        super().__init__(opaque=True)
        self._gestures = gestures
        self.frame: Frame | None = None
        self._earlier: Floats | None = None
        self.fade = 1.0
        self._pictures: LRUCache[tuple[object, ...], QImage] = LRUCache(2000)
        """Of members. Most of them stay from one step to the next."""
        self.arrangement = lay_out(1, 100, 100, 1, 0)
        self.captions: list[CaptionLine] = []

    def show_frame(self, frame: Frame) -> None:
        last, self.frame, self.fade = self.frame, frame, 1.0
        if last is not None and last.data is not frame.data:
            self._pictures.clear()
        glides = last and frame.continues(last) and last.state.ids == frame.state.ids
        same_kind = last and (last.change is None) == (frame.change is None)
        self._earlier = _tiles_of(last) if last and glides and same_kind else None
        if np.array_equal(np.asarray(self._earlier), _tiles_of(frame)):
            self._earlier = None
        self.update()

    def set_fade(self, fade: float) -> None:
        self.fade = fade
        self.update(self.gliding_region())

    def gliding_region(self) -> QRegion:
        region, zoom = QRegion(), self._zoom()
        for cluster in range(0 if self._earlier is None else len(self._earlier)):
            region += zoom.mapRect(self.arrangement.tile_box(cluster)).toAlignedRect()
        return region

    def _zoom(self) -> QTransform:
        return QTransform.fromScale(theme().scale, theme().scale)

    def members(self, cluster: int) -> Iterator[tuple[QRectF, int | Rows]]:
        """Each member's box, with its row, or for a generated image its pixels."""
        assert self.frame is not None
        members, counts = self.frame.members, self.arrangement.groups
        assert members is not None
        ranked = (
            members.ranked[cluster] if members.generated is None else members.generated[cluster]
        )
        for group, count in enumerate(counts):
            shown = ranked[::-1] if members.kind == "odd" else ranked
            if group:  # The odd ones, without repeating any of the typical.
                shown = ranked[counts[0] :][::-1]
            listed = shown[:count].tolist() if members.generated is None else shown[:count]
            yield from zip(self.arrangement.member_boxes(cluster, group), listed, strict=False)

    def draw(self, painter: QPainter) -> None:
        if (frame := self.frame) is None:
            return
        layout = self.arrangement
        painter.setTransform(self._zoom(), combine=True)
        exposed = painter.clipRegion()
        tiles = _tiles_of(frame)
        if self._earlier is not None and self.fade < 1:
            tiles = self._earlier + self.fade * (tiles - self._earlier)
        for cluster, pixels in enumerate(tiles[: frame.picked]):
            cell = layout.cell(cluster)
            if exposed.intersects(cell.toAlignedRect()):
                self._draw_tile(painter, frame, cluster, pixels)
                cell.setTop(layout.tile_box(cluster).bottom() + 3)
                if layout.caption and exposed.intersects(cell.toAlignedRect()):
                    self._draw_caption(painter, cluster)
                    self._draw_members(painter, frame, cluster, exposed.boundingRect())
        self._draw_notes(painter, frame)

    def _draw_tile(self, painter: QPainter, frame: Frame, cluster: int, pixels: Floats) -> None:
        box, colour = self.arrangement.tile_box(cluster), rgb(frame.colours[cluster])
        shape = frame.data.image_shape
        assert shape is not None
        is_change = frame.change is not None
        painter.drawImage(
            box, signed_image(pixels, shape) if is_change else ink_image(pixels, shape, 1)
        )
        width = 3.0 if frame.focused_cluster == cluster else 1.4
        painter.setPen(theme().pen(colour, width / theme().scale))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box.adjusted(0.7, 0.7, -0.7, -0.7))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(bar := self.arrangement.bar_box(cluster), 2, 2)
        if frame.scores is not None and frame.scores.members[cluster] and bar.height() > BAR:
            painter.setFont(theme().fixed_font(11, bold=True))
            painter.setPen(text_on(colour))
            name = elided(painter, class_tag(frame, cluster, bar.width() < 40), int(bar.width()))
            painter.drawText(bar, Qt.AlignmentFlag.AlignCenter, name)

    def _draw_caption(self, painter: QPainter, cluster: int) -> None:
        look, layout = theme(), self.arrangement
        cell = layout.cell(cluster)
        box = QRectF(cell.left(), layout.tile_box(cluster).bottom() + 3, cell.width(), 16)
        for line in self.captions:
            painter.setFont(line.font)
            painter.setPen(QColor(look.ink if line.font.bold() else look.muted))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, line.texts[cluster])
            box.translate(0, 15)

    def _draw_members(self, painter: QPainter, frame: Frame, cluster: int, exposed: QRect) -> None:
        look, data, focus, scores = theme(), frame.data, frame.view.focus, frame.scores
        ratio = 2.0 if is_vector(painter) else painter.device().devicePixelRatioF() * look.scale
        top, bottom = exposed.top(), exposed.bottom()
        for box, member in self.members(cluster):
            if box.bottom() < top or box.top() > bottom:
                continue
            side = round(box.width() * ratio)
            if not isinstance(member, int):
                painter.drawImage(box, framed_image(data, member, side, ratio, look.line, ""))
                continue
            colour, tag, truth = look.line, "", data.truth[member]
            if frame.marked is not None:
                colour = look.wrong if member in frame.marked else colour
            elif scores and len(data.classes) > truth != scores.stands_for[cluster]:
                colour, tag = look.wrong, data.classes[truth]
            if focus is not None and focus.row == member:
                colour = look.accent
            key = member, side, colour, tag, look
            if key not in self._pictures:
                self._pictures[key] = framed_image(data, data.x[member], side, ratio, colour, tag)
            painter.drawImage(box, self._pictures[key])

    def _draw_notes(self, painter: QPainter, frame: Frame) -> None:
        look, layout = theme(), self.arrangement
        notes = member_notes(frame, len(layout.groups)) if any(layout.groups) else []
        if frame.change is not None and notes:
            notes[0] = f"{_('Blue: ink gained; orange: ink lost')} · {notes[0]}"
        if layout.bands > 1:
            notes = [" · ".join(notes)]
        painter.setFont(look.fixed_font(12))
        painter.setPen(QColor(look.muted))
        width = self.width() / look.scale - 3
        for group, note in enumerate(notes):
            top = layout.group_top(group) if layout.bands == 1 else 0
            note = elided(painter, note, int(width))
            painter.drawText(QRectF(3, top, width, NOTE), Qt.AlignmentFlag.AlignVCenter, note)

    def _hit(self, position: QPointF) -> tuple[int, int | None] | None:
        """The cluster under the mouse, and the member there, or None for its tile."""
        at = position / theme().scale
        for cluster in range(len(self.frame.numbers) if self.frame else 0):
            if self.arrangement.tile_box(cluster).contains(at):
                return cluster, None
            if self.arrangement.cell(cluster).contains(at):
                for box, member in self.members(cluster):
                    if box.contains(at) and isinstance(member, int):
                        return cluster, member
        return None

    @guarded
    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QHelpEvent)
            and self.frame
            and (hit := self._hit(QPointF(event.pos())))
        ):
            cluster, row = hit
            text = (
                tile_summary(self.frame, cluster) if row is None else row_summary(self.frame, row)
            )
            QToolTip.showText(event.globalPos(), tip(text))
        return super().event(event)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._gestures and self.frame and event.button() == Qt.MouseButton.LeftButton:
            focus = None
            if hit := self._hit(event.position()):
                cluster, row = hit
                focus = Focus(cluster=self.frame.state.ids[cluster]) if row is None else Focus(row)
            self._gestures.focused.emit(focus)

    @guarded
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        hit = self._hit(QPointF(event.pos()))
        if (
            self._gestures is None
            or self.frame is None
            or hit is None
            or self.frame.state.centres is None
        ):
            return
        (cluster, row), state, edited = hit, self.frame.state, self._gestures.edited
        offers = {_("Remove centroid {number}"): partial(edits.removed, state, cluster)}
        if row is not None:
            image = self.frame.data.x[row].astype(np.float64)
            offers = {
                _("Make this centroid {number}"): partial(edits.moved, state, cluster, image),
                _("Add it as a new centroid"): partial(edits.added, state, image),
            }
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, make in offers.items():
            menu.addAction(text.format(number=state.ids[cluster]), partial(edited.emit, make))
        menu.popup(event.globalPos())


def _tiles_of(frame: Frame) -> Floats:
    """(k, d) from 0 to 1, or for the last change from -1 to 1."""
    if frame.change is not None:
        return frame.change / (abs(frame.change).max(initial=0) or 1)
    assert frame.tiles is not None
    return frame.tiles


class TilesView(FrameView):
    def __init__(self, gestures: Gestures | None = None) -> None:
        super().__init__(gestures)
        self.canvas = TileCanvas(gestures)
        self.setLayout(column(scrolling(self.canvas)))

    def show_frame(self, frame: Frame) -> None:
        self.canvas.show_frame(frame)
        self._arrange()

    def set_fade(self, fade: float) -> None:
        self.canvas.set_fade(fade)

    def gliding_region(self) -> QRegion:
        return self.canvas.gliding_region().translated(self.canvas.mapTo(self, QPoint()))

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        frame, scale = self.canvas.frame, theme().scale
        if frame is None or frame.members is None:
            return
        k, kind, count = len(frame.numbers), frame.members.kind, frame.view.member_count
        if kind == "cell":
            count = min(max(map(len, frame.members.ranked), default=0), 5000)
        for bar in (0, 10):  # Once more, narrower, if it turns out to need a scroll bar.
            width, height = max(self.width() - bar, 60) / scale, max(self.height(), 60) / scale
            layout = lay_out(
                k or 1, width, height, 2 if kind == "both" else 1, count, frame.shows_classes
            )
            if layout.height <= height + 1:
                break
        self.canvas.arrangement, self.canvas.captions = layout, captions(frame, layout)
        self.canvas.setMinimumHeight(int(layout.height * scale) - 2)
