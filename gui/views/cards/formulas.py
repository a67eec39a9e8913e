"""Typeset formulas, one under the other."""

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from centroidlab.algorithms.core.cards import Formulas
from centroidlab.gui.style.theme import theme
from centroidlab.gui.views.cards.base import CardView, maths

GAP, LINE = 6, 42
"""Each line has the room of a fraction, so that the cards below hold still from step to step."""


class FormulasView(CardView[Formulas]):
    def _sizes(self, width: float) -> list[QSizeF]:
        """All shrink alike, until the longest fits."""
        sizes = [maths(line, theme().ink).viewBoxF().size() for line in self.content.lines]
        shrink = min(1, width / max(size.width() for size in sizes))
        return [size * shrink for size in sizes]

    def needed_height(self, width: float) -> float:
        return sum(max(size.height(), LINE) + GAP for size in self._sizes(width)) - GAP + 2

    def paint(self, painter: QPainter) -> None:
        top = 1 + max(self.room.height() - self.needed_height(self.room.width()), 0) / 2
        for line, size in zip(self.content.lines, self._sizes(self.room.width()), strict=True):
            spare = max(LINE - size.height(), 0)
            maths(line, theme().ink).render(painter, QRectF(QPointF(0, top + spare / 2), size))
            top += size.height() + spare + GAP
