"""Axes that label a plane's small coordinates in the data's own units."""

import math
from html import escape
from typing import Any

import pyqtgraph as pg
from PySide6.QtGui import QFontMetricsF

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.data.projection import Axis
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.resources.report.printable import marked


def axis_name(key: str | int) -> str:
    return key if isinstance(key, str) else _("Component {number}").format(number=key + 1)


def axis_title(axis: Axis, is_scaled: bool) -> str:
    """A scaled column's ticks are still in its own units."""
    name = axis_name(axis.key)
    if axis.direction is None:
        return _("{name}, not clustered").format(name=name)
    if is_scaled:
        name = _("{name}, scaled").format(name=name)
    if axis.explained is None:
        return name
    share = numbers.percent(axis.explained, 0)
    return _("{name} ({share} of the variance)").format(name=name, share=share)


class UnitAxis(pg.AxisItem):  # type: ignore[misc]
    """Plotting small coordinates keeps values such as 1.7e9 exact; only the ticks are large."""

    def __init__(self, side: str) -> None:
        self._offset, self._unit = 0.0, 1.0
        self._shown = (0.0, 1.0)
        self.counts = False
        """The axis counts rows, so it has whole ticks from 0 only."""
        self.is_blank = False
        self._title = ""
        super().__init__(side, maxTickLength=0)
        self.enableAutoSIPrefix(False)

    def describe(self, title: str, offset: float, unit: float) -> None:
        look = theme()
        self._offset, self._unit = offset, unit
        self.setPen(pg.mkPen(None))
        self.setTextPen(look.muted)
        self.setStyle(tickFont=look.font(13), tickTextOffset=6, hideOverlappingLabels=True)
        self._title = marked(title[:80])
        self.setLabel(escape(self._title), color=look.ink)
        self.setRange(*self._shown)
        self.fit()

    def fit(self) -> None:
        """Take as much room as the ticks need."""
        size = self._thickness() if self.isVisible() else 0
        (self.setHeight if self.orientation == "bottom" else self.setWidth)(size)
        self.resizeEvent()  # This centres the title.

    @guarded
    def resizeEvent(self, event: Any = None) -> None:
        """A title that is longer than its axis is set in smaller type."""
        length = self.size().width() if self.orientation == "bottom" else self.size().height()
        for size in range(14, 8, -1):
            if QFontMetricsF(font := theme().font(size)).horizontalAdvance(self._title) <= length:
                break
        if self.label is not None and self.label.font() != font:
            self.label.setFont(font)
        super().resizeEvent(event)

    def _thickness(self) -> float:
        look = theme()
        if self.orientation == "bottom":
            return 44 * look.scale
        if self.is_blank:
            return 2
        low, high = self.range
        ((spacing, values),) = self.tickValues(low, high, 400)
        texts = self.tickStrings(values, 1, spacing)
        widest = max(map(QFontMetricsF(look.font(13)).horizontalAdvance, ["0.0", *texts]))
        return widest + 36 * look.scale

    def setRange(self, low: float, high: float) -> None:
        self._shown = low, high
        super().setRange(low * self._unit + self._offset, high * self._unit + self._offset)

    def tickValues(self, low: float, high: float, size: float) -> list[tuple[float, list[float]]]:
        """One level of round values, far enough apart for their digits."""
        low, high = sorted((low, high))
        if self.is_blank or not high > low:
            return [(1.0, [])]
        room = 58.0
        if self.orientation == "bottom":
            room = max(room, 11 * len(_tick(max(abs(low), abs(high)), (high - low) / 5)))
        least = (high - low) / max(size / (room * theme().scale), 3.2)
        power = 10.0 ** math.floor(math.log10(least))
        spacings = [step * power for step in (1, 2, 5, 10)]
        # One tick alone would give no scale.
        spacings = [each for each in spacings if high // each > math.ceil(low / each)]
        spacing = next((each for each in spacings if each >= least), max(spacings, default=power))
        if self.counts:
            low, spacing = max(low, 0), max(spacing, 1)
        steps = range(math.ceil(low / spacing), math.floor(high / spacing) + 1)
        return [(spacing, [step * spacing for step in steps])]

    def tickStrings(self, values: Any, scale: float, spacing: float) -> list[str]:
        return [_tick(value, spacing) for value in values]

    def tick_pixels(self, size: float) -> list[float]:
        """Where the ticks fall, from the left or the top."""
        low, high = self.range
        shares = [(value - low) / (high - low) for value in self.tickValues(low, high, size)[0][1]]
        return [size * (share if self.orientation == "bottom" else 1 - share) for share in shares]


def _tick(value: float, spacing: float) -> str:
    if numbers.is_extreme(spacing) or abs(value) >= 1e12:
        digits = math.log10(max(abs(value) / spacing, 1))
        return f"{value:.{min(int(digits) + 2, 16)}g}"
    return f"{value + 0.0:,.{numbers.decimals_for(spacing, 1)}f}"
