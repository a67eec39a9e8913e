"""The scatter matrix: every pair of the first few clustered columns."""

from itertools import combinations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.data.dataset import without_unit
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.planes import MATRIX_COLUMNS
from centroidlab.gui.style.widgets import column, label
from centroidlab.gui.views.base import FrameView
from centroidlab.gui.views.legend import Legend, entries_of
from centroidlab.gui.views.thumbnail import Thumbnail


class MatrixView(FrameView):
    def __init__(self, gestures: Gestures | None = None) -> None:
        super().__init__(gestures)
        self._legend, self._grid = Legend(), QWidget()
        self._box = column(self._legend, self._grid, spacing=4)
        self.setLayout(self._box)
        self._arranged: tuple[object, ...] = ()
        self.plots: list[Thumbnail] = []

    def show_frame(self, frame: Frame) -> None:
        by_class = frame.shows_classes and frame.view.colour == "class"
        columns = frame.data.columns
        if (columns, by_class) != self._arranged:
            self._arranged = columns, by_class
            self._arrange(columns, by_class)
        self._legend.show_entries("", *entries_of(frame, by_class))
        for plot in self.plots:
            plot.show_frame(frame)

    def set_fade(self, fade: float) -> None:
        for plot in self.plots:
            plot.set_fade(fade)

    def _arrange(self, columns: tuple[str, ...], by_class: bool) -> None:
        self._grid.hide()
        self._grid.deleteLater()
        self._grid, self.plots = QWidget(), []
        grid, shown = QGridLayout(self._grid), columns[:MATRIX_COLUMNS]
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(5)
        last = len(shown) - 1
        for index, (across, up) in enumerate(combinations(range(len(shown)), 2)):
            self.plots.append(Thumbnail(index, by_class, self.gestures))
            grid.addWidget(self.plots[-1], up - 1, across + 1)
        for i in range(last):
            side = label(without_unit(shown[i + 1]).replace("_", " "), "small", wrap=True)
            side.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            side.setMaximumWidth(80)
            foot = label(without_unit(shown[i]).replace("_", " "), "small")
            foot.setAlignment(Qt.AlignmentFlag.AlignCenter)
            foot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addWidget(side, i, 0)
            grid.addWidget(foot, last, i + 1)
            grid.setRowStretch(i, 1)
            grid.setColumnStretch(i + 1, 1)
        if len(columns) > len(shown):
            text = _("These are the first {count} clustered columns.").format(count=len(shown))
            note = label(text, "small", wrap=True)
            note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignTop)
            grid.addWidget(note, 0, 2, 1, last - 1)
        self._box.addWidget(self._grid, 1)
