"""The names of a few rows, each beside its row and clear of centroids, lines and each other."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.planes import Plane
from centroidlab.gui.style.theme import theme
from centroidlab.gui.views.layers import row_pixels
from centroidlab.gui.views.markers import Mapping
from centroidlab.gui.views.placing import along, clearest
from centroidlab.resources.report.printable import marked

NAMED_ROWS = 40
"""Up to this many rows that have names of their own show them."""
LONGEST_NAME = 100
"""Characters. More would not fit, and would slow every frame."""


def draw_row_names(painter: QPainter, frame: Frame, plane: Plane, mapping: Mapping) -> None:
    data, look = frame.data, theme()
    is_called_by_number = plane.hulls is not None and len(data) <= NAMED_ROWS // 2
    if not (data.dataset.row_names or is_called_by_number) or len(data) > NAMED_ROWS:
        return
    painter.setPen(QColor(look.muted))
    painter.setFont(look.font(13))
    rows, gap = row_pixels(plane.ground, mapping, slice(None)), 10 * look.scale
    taken = _taken(frame, plane, mapping, rows)
    whole = QRectF(0, 0, mapping.width, mapping.height)
    centres = frame.method.centre_rows(frame.state.snapshot)
    for row, (x, y) in enumerate(rows):
        if centres is not None and row in centres[: frame.picked]:  # Its ring bears the name.
            continue
        name = marked(data.row_name(row)[:LONGEST_NAME])
        width, height = painter.fontMetrics().horizontalAdvance(name) + 2, 1.2 * gap
        is_stacked = plane.ground.is_few and plane.ground.depths[row] > 0
        spots = [
            QRectF(x + left, y + top, width, height)
            for top in ([-height / 2] if is_stacked else [-gap - height, gap])
            for left in (gap, -gap - width)
        ]
        spot = clearest([each for each in spots if whole.contains(each)] or spots, taken, 1)
        painter.drawText(spot, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, name)
        middle = spot.center().y()  # Later names keep clear of this one.
        taken = np.vstack([taken, np.linspace((spot.left(), middle), (spot.right(), middle), 8)])


def _taken(frame: Frame, plane: Plane, mapping: Mapping, rows: Floats) -> Floats:
    """(m, 2) pixels that have ink once the glide is over, so that the names hold still in it."""
    centres, trails = mapping.pixels(plane.centres), mapping.pixels(plane.trails)
    lines = [np.vstack([trails[plane.trail_owners == j], end]) for j, end in enumerate(centres)]
    if frame.view.focus and (row := frame.view.focus.row) is not None and row < len(rows):
        lines += [np.array([rows[row], end]) for end in centres]
    turns = np.linspace(0, 2 * np.pi, 24)
    rim = 12 * theme().scale * np.column_stack([np.cos(turns), np.sin(turns)])
    return np.vstack([rows, *(centre + rim for centre in centres), *map(along, lines)])
