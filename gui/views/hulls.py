"""Paints a hull around each cluster, and the link between two of them."""

from collections.abc import Collection
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.hulls import COMPASS
from centroidlab.gui.scene.planes import Plane
from centroidlab.gui.style.theme import rgb, text_on, theme
from centroidlab.gui.views.layers import marker_radius, row_pixels
from centroidlab.gui.views.markers import HOLLOW, Mapping, draw_marks, packed, polyline
from centroidlab.gui.views.placing import along, clearest
from centroidlab.resources.report.printable import marked

DISC = 11

_last = WeakKeyDictionary[Plane, tuple[tuple[Mapping, float], dict[int, QPolygonF]]]()
"""Each plane's outlines as they were last drawn, so that a glide need not make them again."""


def has_discs(frame: Frame, plane: Plane) -> bool:
    """Other pictures call the rows by name, so a few with short names are drawn as their names."""
    data = frame.data
    if not plane.hulls or len(data) > 20 or plane.ground.is_histogram:
        return False
    if frame.shows_classes or frame.marked is not None:  # Those need the usual markers.
        return False
    return all(len(data.row_name(row)) <= 3 for row in range(len(data)))


def outlines(frame: Frame, plane: Plane, mapping: Mapping, size: float) -> dict[int, QPolygonF]:
    """By a cluster's index: its hull in pixels, with a margin all round."""
    if not plane.hulls:
        return {}
    radius = DISC if size >= 1 and has_discs(frame, plane) else marker_radius(len(frame.data), size)
    margin = 1.9 * radius * theme().scale
    if plane not in _last or _last[plane][0] != (mapping, margin):
        found = {}
        for cluster, rows in plane.hulls.items():
            at = row_pixels(plane.ground, mapping, rows.tolist())
            found[cluster] = polyline(at[(COMPASS @ at.T).argmax(axis=1)] + margin * COMPASS)
        _last[plane] = (mapping, margin), found
    return _last[plane][1]


def draw_hulls(
    painter: QPainter, frame: Frame, shapes: dict[int, QPolygonF], lit: Collection[int] = ()
) -> None:
    """`lit` holds the ids of the clusters that are pointed at."""
    for cluster, outline in shapes.items():
        colour = rgb(frame.colours[cluster])
        is_lit = frame.state.ids[cluster] in lit or cluster == frame.focused_cluster
        painter.setPen(theme().pen(colour, 2) if is_lit else Qt.PenStyle.NoPen)
        colour.setAlphaF(0.3 if is_lit else 0.22 if theme().is_dark else 0.14)
        painter.setBrush(colour)
        painter.drawPolygon(outline)


def draw_lit_rows(
    painter: QPainter, frame: Frame, plane: Plane, mapping: Mapping, lit: Collection[int]
) -> None:
    """A cluster that is too small for a hull still lights up."""
    if plane.hulls is None or plane.bars is not None:
        return
    labels, ids, look = frame.state.snapshot.labels, frame.state.ids, theme()
    painter.setPen(look.pen(look.link, 2))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for cluster in {ids.index(number) for number in lit if number in ids} - plane.hulls.keys():
        for x, y in row_pixels(plane.ground, mapping, np.flatnonzero(labels == cluster).tolist()):
            painter.drawEllipse(QPointF(x, y), 8 * look.scale, 8 * look.scale)


def draw_link(painter: QPainter, plane: Plane, mapping: Mapping, size: float) -> None:
    if (link := plane.link) is None:
        return
    look, ends = theme(), mapping.pixels(link.ends)
    painter.setPen(look.pen(look.ink, size * (2 if len(ends) == 1 else 0.8), not link.joins_rows))
    painter.drawLines([QLineF(*pair) for pair in ends.reshape(-1, 4).tolist()])
    if not link.joins_rows:
        ink, paper = QColor(look.ink).rgba(), QColor(look.surface).rgba()
        draw_marks(painter, ends[0], HOLLOW, 4 * size * look.scale, ink, paper)
    start, end = ends.mean(axis=0)
    if size < 1:
        return
    painter.setFont(look.font(15, bold=True))
    width, height = painter.fontMetrics().horizontalAdvance(link.text) + 8, 20 * look.scale
    (x, y), gap = (start + end) / 2, 9 * look.scale
    if np.hypot(*(end - start)) < 2 * gap:  # Too short to be found without a ring.
        painter.setPen(look.pen(look.ink, 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(x, y), 1.7 * gap, 1.7 * gap)
        gap *= 1.5
    spots = [
        QRectF(x + left, y + top, width, height)
        for top in (-gap - height, gap)
        for left in (gap, -gap - width)
    ]
    whole = QRectF(0, 0, mapping.width, mapping.height)
    taken = np.vstack([row_pixels(plane.ground, mapping, slice(1000)), along(ends.mean(axis=0))])
    spot = clearest([each for each in spots if whole.contains(each)] or spots, taken, gap / 2)
    backing = QColor(look.surface)
    backing.setAlpha(200)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(backing)
    painter.drawRoundedRect(spot, 4, 4)
    painter.setPen(QColor(look.ink))
    painter.drawText(spot, Qt.AlignmentFlag.AlignCenter, link.text)


def draw_discs(painter: QPainter, frame: Frame, plane: Plane, mapping: Mapping) -> None:
    assert frame.points is not None
    look, colours = theme(), packed(frame.points.by_cluster).tolist()
    radius = DISC * look.scale
    for row, (x, y) in enumerate(row_pixels(plane.ground, mapping, slice(None))):
        name, colour = marked(frame.data.row_name(row)), QColor.fromRgba(colours[row])
        colour = look.tint(colour, colour.alphaF())
        painter.setPen(look.pen(look.surface, 1.5))
        painter.setBrush(colour)
        painter.drawEllipse(QPointF(x, y), radius, radius)
        painter.setPen(text_on(colour))
        painter.setFont(look.font((13, 11, 9)[min(len(name), 3) - 1], bold=True))
        box = QRectF(x - 2 * radius, y - radius, 4 * radius, 2 * radius)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
