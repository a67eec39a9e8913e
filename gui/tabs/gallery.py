"""A grid of small pictures of runs. A click on one opens it."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QStackedLayout, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.widgets import column, label, scrolling, tip
from centroidlab.gui.views.photo import PhotoPane
from centroidlab.gui.views.thumbnail import Thumbnail
from centroidlab.gui.views.tiles import TilesView

GAP, LEAST_WIDTH, LEAST_HEIGHT = 8, 190, 150


class Exhibit(NamedTuple):
    frame: Frame | None
    key: Any
    """What a click reports."""
    title: str
    detail: str


class RunCell(QPushButton):
    def __init__(self, parent: QWidget, wraps: bool) -> None:
        super().__init__(parent)
        self.setObjectName("run_cell")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.exhibit: Exhibit | None = None
        self._title, self._detail = label(role="title"), label(role="small")
        self._pictures, holder = QStackedLayout(), QWidget()
        self._scatter, self._tiles, self._photo = Thumbnail(), TilesView(), PhotoPane()
        for picture in (self._scatter, self._tiles, self._photo):
            self._pictures.addWidget(picture)
        if wraps:
            self._detail.setWordWrap(True)
            self._detail.setAlignment(Qt.AlignmentFlag.AlignTop)
            self._detail.setFixedHeight(34)
        holder.setLayout(self._pictures)
        self._holder = holder
        for part in (self._title, self._detail, holder):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._title.setWordWrap(True)
        box = column(self._title, self._detail, holder, spacing=2, margin=(8, 7))
        box.setStretchFactor(holder, 1)
        self.setLayout(box)

    def show_exhibit(self, exhibit: Exhibit) -> None:
        last, self.exhibit = self.exhibit, exhibit
        self._title.setText(exhibit.title)
        self._detail.setText(exhibit.detail)
        self.setAccessibleName(f"{exhibit.title}: {exhibit.detail}")
        self.setToolTip(tip(f"{exhibit.title}\n{exhibit.detail}\n{_('Click to open it.')}"))
        frame = exhibit.frame
        self._holder.setVisible(frame is not None)
        if frame is None or (last is not None and last.frame is frame):
            return
        if frame.photo is not None:
            self._pictures.setCurrentWidget(self._photo)
            self._photo.show_picture(frame.photo[1], glides=False)
        else:
            picture = self._tiles if frame.picture == "tiles" else self._scatter
            self._pictures.setCurrentWidget(picture)
            picture.show_frame(frame)

    def set_fade(self, fade: float) -> None:
        self._scatter.set_fade(fade)


class Gallery(QWidget):
    def __init__(self, open_run: Callable[[Any], None], wraps: bool = False) -> None:
        """With `wraps`, a cell has room for two lines of detail."""
        super().__init__()
        self._open_run, self._wraps = open_run, wraps
        self._content = QWidget()
        self.cells: list[RunCell] = []
        self._count = 0
        self.setLayout(column(scrolling(self._content)))

    def show_exhibits(self, exhibits: Sequence[Exhibit]) -> None:
        while len(self.cells) < len(exhibits):
            self.cells.append(RunCell(self._content, self._wraps))
            self.cells[-1].clicked.connect(partial(self._open, len(self.cells) - 1))
        for place, cell in enumerate(self.cells):
            if place < len(exhibits):
                cell.show_exhibit(exhibits[place])
            cell.setVisible(place < len(exhibits))
        self._count = len(exhibits)
        self._arrange()

    def set_fade(self, fade: float) -> None:
        for cell in self.cells[: self._count]:
            cell.set_fade(fade)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _open(self, place: int, *unused: object) -> None:
        if exhibit := self.cells[place].exhibit:
            self._open_run(exhibit.key)

    def _arrange(self) -> None:
        """As many columns as make the cells largest; where they would be too small, scroll."""
        count, width, height = max(self._count, 3), self.width() - 10 + GAP, self.height() + GAP
        across = max(
            range(1, max(width // LEAST_WIDTH, 1) + 1),
            key=lambda n: min(width / n / 1.15, height / math.ceil(count / n)),
        )
        lines = math.ceil(max(self._count, 1) / across)
        wide, tall = width // across, max(min(height // lines, width // across + 30), LEAST_HEIGHT)
        for place, cell in enumerate(self.cells[: self._count]):
            cell.setGeometry(place % across * wide, place // across * tall, wide - GAP, tall - GAP)
        self._content.setMinimumHeight(lines * tall - GAP)
