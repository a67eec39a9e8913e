"""The silhouette plot: every row's silhouette as a bar, sorted within its cluster."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from centroidlab.algorithms import Result
from centroidlab.algorithms.base.language import _
from centroidlab.gui.scene.palette import cluster_colours
from centroidlab.gui.style.theme import rgb, theme
from centroidlab.gui.style.widgets import Canvas
from centroidlab.gui.views.markers import polyline


class Silhouettes(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("silhouettes")
        self.setAccessibleName(_("The silhouette of each row"))
        self.setMinimumSize(160, 110)
        self.result: Result | None = None

    def show_result(self, result: Result | None) -> None:
        self.result = result
        self.update()

    def draw(self, painter: QPainter) -> None:
        look, result = theme(), self.result
        painter.setFont(look.font(11))
        painter.setPen(QColor(look.muted))
        if result is None or result.silhouettes is None or result.silhouette is None:
            text = _("Undefined for this k") if result else ""
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, text)
            return
        values, k = result.silhouettes, result.settings.k or 1
        low, height = min(float(values.min()), 0.0), self.height() - 18
        scale, gap = (self.width() - 34) / (1 - low), min(4, height / k / 5)
        zero, top = 22 - low * scale, 0.0
        for value in (0, 0.5, 1):
            box = QRectF(zero + value * scale - 20, height + 2, 40, 16)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, f"{value:g}")
        for cluster, colour in enumerate(cluster_colours(range(k))):
            bars = np.sort(values[result.silhouette_labels == cluster])[::-1]
            if not len(bars):
                continue
            band = (height - gap * k) * len(bars) / len(values)
            ys = np.linspace(0, 1, int(band) + 2)
            xs = bars[np.minimum((ys * len(bars)).astype(int), len(bars) - 1)]
            outline = np.column_stack(
                [zero + scale * np.r_[0, xs, 0], top + band * np.r_[0, ys, 1]]
            )
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(rgb(colour))
            painter.drawPolygon(polyline(outline))
            if band >= 9:
                painter.setPen(QColor(look.muted))
                box = QRectF(0, top + band / 2 - 8, 18, 16)
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(cluster))
            top += band + gap
        painter.setPen(look.pen(look.ink, 1.2, dashed=True))
        mean = zero + result.silhouette * scale
        painter.drawLine(QLineF(mean, 0, mean, height))
