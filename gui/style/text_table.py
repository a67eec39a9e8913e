"""A read-only table of text that can be copied into a spreadsheet."""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

from cachetools import LRUCache
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    QTimer,
)
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QTableView

from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.resources.report.printable import marked

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
TITLE_SIZE = 12 / 14
"""Beside that of the cells, as the style sheet has it."""
WIDE = 60
"""Columns. A wider table is not fitted to its text, and fills in a few lines at a time."""
PATIENCE = 0.02
"""Seconds that one painting may spend on working out a wide table's lines."""


class _Lines(QAbstractTableModel):
    header: Sequence[str] = ()
    count = 0
    line: Callable[[int], Sequence[str]]
    known: LRUCache[int, Sequence[str]]
    _deadline: float | None = None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self.count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.header)

    @guarded
    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role != Role.DisplayRole:
            return None
        if (row := index.row()) not in self.known:
            if len(self.header) > WIDE and not self._has_time():
                return None
            self.known[row] = self.line(row)
        return marked(self.known[row][index.column()])

    def _has_time(self) -> bool:
        if self._deadline is None:
            self._deadline = perf_counter() + PATIENCE
            QTimer.singleShot(0, self, self._go_on)
            return True
        return perf_counter() < self._deadline

    def _go_on(self) -> None:
        self._deadline = None
        self.dataChanged.emit(self.index(0, 0), self.index(self.count - 1, len(self.header) - 1))

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        is_asked = orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return marked(self.header[section]) if is_asked and section < len(self.header) else None


class TextTable(QTableView):
    """Lines are asked for as they scroll into view, so there may be any number."""

    def __init__(self, name: str, title: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.setTabKeyNavigation(False)
        self.lines = _Lines(self)
        self.setModel(self.lines)
        self.verticalHeader().hide()
        self.horizontalHeader().setResizeContentsPrecision(60)

    def show_lines(
        self, header: Sequence[str], count: int, line: Callable[[int], Sequence[str]]
    ) -> None:
        top = self.verticalScrollBar().value()
        self.lines.beginResetModel()
        self.lines.header, self.lines.count, self.lines.line = header, count, line
        self.lines.known = LRUCache(256)
        self.lines.endResetModel()
        self.fit_cells()
        self.verticalScrollBar().setValue(top)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_cells()

    def fit_cells(self) -> None:
        """Each column is as wide as its text, and they share any room that is left."""
        self.ensurePolished()
        for header in (self.verticalHeader(), self.horizontalHeader()):
            header.setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self._line_height())
        needs = self._needed_widths()
        spare = max(self.viewport().width() - sum(needs), 0)
        for i, need in enumerate(needs):
            self.setColumnWidth(i, need + (spare + i) // len(needs))

    def whole_size(self, most_lines: int) -> QSize:
        """What it needs so as not to scroll."""
        height = min(self.lines.count, most_lines) * self._line_height()
        height += self.horizontalHeader().sizeHint().height()
        return QSize(sum(self._needed_widths()) + 14, height + 4)

    def _line_height(self) -> int:
        return round(25 / 14 * self.font().pixelSize())

    def _needed_widths(self) -> list[int]:
        """Qt would measure the titles in bold, and as large as the cells."""
        titles, em = self.lines.header, self.font().pixelSize()
        metrics = QFontMetrics(theme().fixed_font(TITLE_SIZE * em))
        return [
            max(self.sizeHintForColumn(i) + em // 3, metrics.size(0, marked(title)).width() + 18)
            for i, title in enumerate(titles if len(titles) <= WIDE else ())
        ]

    def all_lines(self) -> list[Sequence[str]]:
        return [self.lines.header, *map(self.lines.line, range(self.lines.count))]
