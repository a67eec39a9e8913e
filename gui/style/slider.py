"""A slider for a number that spans a wide range."""

import math

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider

from centroidlab.gui.style.guard import guarded

NOTCHES = 200


class Slider(QSlider):
    """Each notch multiplies the value alike."""

    slid = Signal(float, bool)
    """The value, and whether it is final or the drag goes on."""

    def __init__(self, title: str, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setObjectName(f"{name}_slider")
        self.setAccessibleName(title)
        self.setMinimumHeight(20)
        self.setRange(0, NOTCHES)
        self.setSingleStep(NOTCHES // 40)
        self.setPageStep(NOTCHES // 10)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._ends = 1.0, 10.0
        self._is_unfinished = False
        self.valueChanged.connect(self._report)
        self.sliderReleased.connect(self._finish)

    def display(self, value: float | None, ends: tuple[float, float]) -> None:
        if not self.isSliderDown():
            low, high = self._ends = ends
            share = math.log(min(max(value or high, low), high) / low) / math.log(high / low)
            with QSignalBlocker(self):
                self.setValue(round(NOTCHES * share))

    def _report(self) -> None:
        low, high = self._ends
        value = low * (high / low) ** (self.value() / NOTCHES)
        self._is_unfinished = self.isSliderDown()
        self.slid.emit(float(f"{value:.3g}"), not self._is_unfinished)

    def _finish(self) -> None:
        if self._is_unfinished:
            self._report()

    @guarded
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a panel must not restart the run.
