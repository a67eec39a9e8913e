"""What methods of neighbours draw with the rows: links, discs, and each row's role."""

from collections.abc import Sequence

import numpy as np
from pyqtgraph.functions import arrayToQPath
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from centroidlab.algorithms.base.arrays import Floats, Ints, spread_over
from centroidlab.algorithms.core.marks import Discs, Links, Mark, Role
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.planes import Ground
from centroidlab.gui.style.theme import theme
from centroidlab.gui.views.markers import CROSS, Mapping, draw_marks, is_vector, polyline

MOST_LINKS = 12_000
MOST_ROLES = 1_500
"""Among a mass of dots, up to so many border and noise rows in view get their own shapes."""


def draw_under_rows(
    painter: QPainter, frame: Frame, ground: Ground, mapping: Mapping, at: Floats, size: float
) -> None:
    """`at` is the (n, 2) pixels of the rows."""
    assert frame.points is not None
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for mark in frame.points.marks:
        if isinstance(mark, Discs) and mark.radius and ground.is_whole:
            _draw_discs(painter, mark, frame.method.distance, ground, mapping, size)
        elif isinstance(mark, Links) and len(mark.pairs):
            _draw_links(painter, at[mark.pairs[spread_over(len(mark.pairs), MOST_LINKS)]], size)


def _draw_links(painter: QPainter, ends: Floats, size: float) -> None:
    colour, is_few = QColor(theme().muted), len(ends) <= 300
    colour.setAlpha(190 if is_few else 90)
    # Qt draws lines of up to one pixel far faster than any others.
    width = 1.1 * size if is_few else 0.5 if is_vector(painter) else 0
    painter.setPen(theme().pen(colour, width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPath(arrayToQPath(*ends.reshape(-1, 2).T, connect="pairs"))


def _draw_discs(
    painter: QPainter, discs: Discs, distance: str, ground: Ground, mapping: Mapping, size: float
) -> None:
    """By Manhattan distance a disc is a diamond, and along one column it is a band."""
    turns = np.linspace(0, 2 * np.pi, 64, endpoint=False)
    rim = np.column_stack([np.cos(turns), np.sin(turns)])
    if distance == "manhattan":
        rim /= abs(rim).sum(axis=1, keepdims=True)
    rim *= discs.radius / ground.sizes
    if ground.is_histogram:
        rim = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (rim[0, 0], 1e9)
    union, fill = QPainterPath(), QColor(theme().link)
    union.setFillRule(Qt.FillRule.WindingFill)
    for centre in ground.place(discs.centres):
        union.addPolygon(polyline(mapping.pixels(centre + rim)))
        union.closeSubpath()
    fill.setAlpha(34)
    painter.fillPath(union, fill)
    if len(discs.centres) == 1:
        painter.strokePath(union, theme().pen(theme().link, 1.5 * size))


def draw_notes(
    painter: QPainter, marks: Sequence[Mark], ground: Ground, mapping: Mapping, size: float
) -> None:
    """A disc's note stands over it, as near as the plot has room, or else under it."""
    look = theme()
    for mark in marks:
        if isinstance(mark, Discs) and mark.note and ground.is_clustered and size >= look.scale:
            x, y = mapping.pixels(ground.place(mark.centres[:1]))[0]
            if not (0 <= x <= mapping.width and 0 <= y <= mapping.height):
                continue
            has_rim = ground.is_whole and not ground.is_histogram
            rise = has_rim * abs(mark.radius / ground.sizes[1] * mapping.y_scale)
            painter.setFont(look.font(13, bold=True))
            width, height = painter.fontMetrics().horizontalAdvance(mark.note) + 12, 21 * size
            left = min(max(x - width / 2, 1), mapping.width - width - 1)
            away = max(rise + 3, 26 * size)
            top = max(y - away - height, 1)
            if y < 26 * size + height:  # There it would cover the row and its name.
                top = min(y + away, mapping.height - height - 1)
            box = QRectF(left, top, width, height)
            painter.setPen(look.pen(look.link, 1))
            painter.setBrush(QColor(look.surface))
            painter.drawRoundedRect(box, 5, 5)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, mark.note)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(look.pen(look.link, 1.6 * size))
            painter.drawEllipse(QPointF(x, y), 10 * size, 10 * size)


def draw_roles(
    painter: QPainter, at: Floats, roles: Ints, shapes: Ints | int, radius: float, argb: Ints
) -> None:
    """Core rows are full, border rows hollow, noise a cross, and rows not yet visited small."""
    paper, shapes = QColor(theme().surface).rgba(), np.broadcast_to(shapes, len(at))
    for role, size in ((Role.WAITING, 0.6), (Role.CORE, 1.1), (Role.BORDER, 1.2)):
        own = roles == role
        draw_marks(painter, at[own], shapes[own], size * radius, argb[own], paper)
    own = roles == Role.BORDER
    draw_marks(painter, at[own], shapes[own], 0.6 * radius, paper, paper)
    ink = QColor(theme().ink).rgba()
    draw_marks(painter, at[roles == Role.NOISE], CROSS, 1.25 * radius, ink, paper)
