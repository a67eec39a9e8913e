"""Where the centres are rows of the data, as medoids are: a ring around each, and its name."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.planes import Plane
from centroidlab.gui.style.theme import theme
from centroidlab.gui.views.layers import row_pixels
from centroidlab.gui.views.markers import Mapping
from centroidlab.gui.views.row_names import NAMED_ROWS
from centroidlab.resources.report.explain import row_title
from centroidlab.resources.report.printable import marked

NAMED_CENTRES = 12


def draw_centre_rows(
    painter: QPainter, frame: Frame, plane: Plane, mapping: Mapping, radius: float, named: bool
) -> None:
    """`radius` is that of the badges, which stand inside the rings."""
    if (rows := frame.method.centre_rows(frame.state.snapshot)) is None:
        return
    look, shown, reach = theme(), rows[: frame.picked].tolist(), 1.5 * radius
    painter.setFont(look.font(12, bold=True))
    for row, (x, y) in zip(shown, row_pixels(plane.ground, mapping, shown).tolist(), strict=True):
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(look.pen(look.ink, radius / 7 / look.scale))
        painter.drawEllipse(QPointF(x, y), reach, reach)
        if named and (len(rows) <= NAMED_CENTRES or len(frame.data) <= NAMED_ROWS):
            name, metrics = marked(row_title(frame.data, row, False)[:24]), painter.fontMetrics()
            width, height = metrics.horizontalAdvance(name) + 10, metrics.height() + 2
            left = min(max(x - width / 2, 0), mapping.width - width)
            is_low = y + reach + 3 + height > mapping.height
            box = QRectF(left, y - reach - 3 - height if is_low else y + reach + 3, width, height)
            if 0 <= x <= mapping.width:
                painter.setPen(look.pen(look.edge, 1))
                painter.setBrush(QColor(look.surface))
                painter.drawRoundedRect(box, 4, 4)
                painter.setPen(QColor(look.ink))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, name)
