"""A4 pages in a PDF, on which text and tables are set from the top down.

All text is drawn as plain text, so a name can never act as markup. Lengths are in 1/96 inch.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QIODevice, QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPageSize, QPainter, QPdfWriter, QPen

from centroidlab.algorithms.core.forms import Table
from centroidlab.gui.style.theme import Theme
from centroidlab.resources.homework.kind import UNUSED

LEFT, WIDTH, TOP, BOTTOM = 52, 690, 46, 1062
INK, GREY, RULE, SHADE = "#000000", "#555555", "#9a9a9a", "#eeeeee"
"""No colours, so that a photocopy loses nothing."""
GAP, TITLE = 14, 18
"""The space between tables, and the height of their titles."""


class Style(NamedTuple):
    """Of a table."""

    size: int
    """Of its type."""
    pitch: float
    """The height of a line."""
    least: float = 0
    """The width of a column, where its text needs less and there is room."""
    is_ruled: bool = True
    """Every cell has a box, to write in. Otherwise there is only a rule under the heads."""


@lru_cache(32)
def font(size: int, bold: bool = False) -> QFont:
    """Unhinted, as on paper there are no pixels to fit."""
    made = QFont(Theme.fixed_font(size, bold))
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    made.setFeature(QFont.Tag("calt"), 0)  # Its variants of = and - could not be searched for.
    return made


@lru_cache(2**15)
def width_of(text: str, size: int, bold: bool = False) -> float:
    return QFontMetricsF(font(size, bold)).horizontalAdvance(text)


def pen(colour: str, width: float = 0.6) -> QPen:
    return QPen(QColor(colour), width)


class Block(NamedTuple):
    """A table that has been measured."""

    title: str
    lines: list[Sequence[str]]
    widths: list[float]
    style: Style

    @classmethod
    def of(cls, table: Table, style: Style, room: float = WIDTH) -> "Block":
        """Its type shrinks until it fits the `room`."""
        lines = list(table.lines())
        for size in range(style.size, 4, -1):
            needs = [
                size
                + max(size, width_of(head, size, True), *(width_of(cell, size) for cell in cells))
                for head, *cells in zip(*lines, strict=True)
            ]
            if sum(needs) <= room:
                break
        # What room is left widens the narrowest columns alike, other than the first.
        first, others = max(needs[0], min(0.8 * style.least, 42)), sorted(needs[1:])
        even = min((room - first - sum(others[n:])) / n for n in range(1, len(others) + 1))
        widths = [first, *(max(need, min(even, style.least)) for need in needs[1:])]
        return cls(table.title, lines, widths, style._replace(size=size))

    @property
    def width(self) -> float:
        return max(sum(self.widths), width_of(self.title, 11, True))

    @property
    def height(self) -> float:
        return len(self.lines) * self.style.pitch + TITLE * bool(self.title)


def _in_rows(blocks: Sequence[Block], room: float) -> list[list[Block]]:
    rows: list[list[Block]] = [[]]
    for block in blocks:
        if rows[-1] and sum(each.width + GAP for each in rows[-1]) + block.width > room:
            rows.append([])
        rows[-1].append(block)
    return rows


def height_of(blocks: Sequence[Block], title: str = "") -> float:
    """That `Paper.flow` gives them, across the whole page."""
    rows = _in_rows(blocks, WIDTH)
    return sum(max(block.height for block in row) + GAP for row in rows) + TITLE * bool(title)


class Paper:
    def __init__(self, title: str) -> None:
        self._buffer = QBuffer()
        self._buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        self._writer = QPdfWriter(self._buffer)
        self._writer.setTitle(title)
        self._writer.setCreator("Centroid Lab")
        self._writer.setResolution(96)
        self._writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        self._writer.setPageMargins(QMarginsF())
        self.painter = QPainter(self._writer)
        self.y: float = TOP
        """Where the next thing goes."""
        self.pages = 0
        self._head: Callable[[], None] = lambda: None

    def begin(self, head: Callable[[], None]) -> None:
        """A new page. `head` draws its top, and that of any pages that it runs on to."""
        if self.pages:
            self._writer.newPage()
        self.pages, self.y, self._head = self.pages + 1, TOP, head
        head()

    def make_room(self, height: float) -> None:
        if self.y + height > BOTTOM:
            self.begin(self._head)

    def end(self) -> bytes:
        if self.painter.isActive():
            self.painter.end()
        return bytes(self._buffer.data().data())

    def write(
        self,
        text: str,
        x: float,
        baseline: float,
        size: int,
        *,
        bold: bool = False,
        colour: str = INK,
        anchor: float = 0,
    ) -> None:
        """One line. `anchor` is the share of it that lies to the left of `x`."""
        self.painter.setFont(font(size, bold))
        self.painter.setPen(QColor(colour))
        self.painter.drawText(QPointF(x - anchor * width_of(text, size, bold), baseline), text)

    def paragraph(self, text: str, width: float = WIDTH, size: int = 13) -> None:
        self.painter.setFont(font(size))
        self.painter.setPen(QColor(INK))
        box = QRectF(LEFT, self.y, width, BOTTOM - self.y)
        self.y += self.painter.drawText(box, Qt.TextFlag.TextWordWrap, text).height() + 7

    def title(self, text: str) -> None:
        self.write(text, LEFT, self.y + 11, 11, bold=True)
        self.y += TITLE

    def rule(
        self, x: float, y: float, length: float, colour: str = INK, width: float = 0.8
    ) -> None:
        self.painter.setPen(pen(colour, width))
        self.painter.drawLine(QLineF(x, y, x + length, y))

    def flow(self, blocks: Sequence[Block], room: float = WIDTH, title: str = "") -> None:
        """Side by side while they fit, and then below. The `title` stays with the first."""
        for row in _in_rows(blocks, room):
            height, x = max(block.height for block in row), float(LEFT)
            self.make_room(height + TITLE * bool(title))
            if title:
                self.title(title)
                title = ""
            for block in row:
                self._table(block, x, self.y)
                x += block.width + GAP
            self.y += height + GAP

    def _table(self, block: Block, left: float, top: float) -> None:
        painter, (size, pitch, _least, is_ruled) = self.painter, block.style
        if block.title:
            self.write(block.title, left, top + 11, 11, bold=True)
            top += TITLE
        edges, width = list(accumulate(block.widths, initial=left)), sum(block.widths)
        painter.fillRect(QRectF(left, top, width, pitch), QColor(SHADE))
        boxes = []
        for place, line in enumerate(block.lines):
            y, is_head = top + place * pitch, place == 0
            if place < 2:
                painter.setFont(font(size, is_head))
                painter.setPen(QColor(INK))
            for x, room, cell in zip(edges, block.widths, line, strict=False):
                if cell == UNUSED:
                    continue
                if is_ruled:
                    boxes.append(QRectF(x, y, room, pitch))
                if cell:
                    spare = room - width_of(cell, size, is_head)
                    inset = size / 2 if x == left else spare / 2 if is_ruled else spare - size / 2
                    painter.drawText(QPointF(x + inset, y + pitch / 2 + 0.36 * size), cell)
        if is_ruled:
            painter.setPen(pen(RULE))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRects(boxes)
        else:
            self.rule(left, top + len(block.lines) * pitch, width, RULE, 0.6)
