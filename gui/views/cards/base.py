"""What every card's widget can do."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import ClassVar, Generic, TypeVar

from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QColor, QMouseEvent, QResizeEvent
from PySide6.QtSvg import QSvgRenderer

from centroidlab.algorithms.core.cards import Content, Request
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import rgb, theme
from centroidlab.gui.style.widgets import Flowing
from centroidlab.resources.report.formulas import typeset

C = TypeVar("C", bound=Content)


class CardView(Flowing, Generic[C]):
    stretches: ClassVar[bool] = False
    """It can use more height than it needs."""
    frame: Frame
    content: C

    def __init__(self, gestures: Gestures | None) -> None:
        """Without `gestures`, the card can only be looked at."""
        super().__init__()
        self.gestures = gestures
        self.tallest = 10**6
        """Pixels on the screen. Where it cannot scroll, it must make do with so many."""
        self.lit: tuple[int, ...] = ()
        """The ids of the clusters that are pointed at, here or in another picture."""
        self.setMouseTracking(True)
        if gestures is not None:
            gestures.pointed.connect(self._light)

    def point_at(self, clusters: Iterable[int]) -> None:
        """By their indices."""
        if self.gestures is not None:
            self.gestures.pointed.emit(tuple(self.frame.state.ids[j] for j in clusters))

    def _light(self, ids: tuple[int, ...]) -> None:
        if ids != self.lit:
            self.lit = ids
            self.update()

    @guarded
    def leaveEvent(self, event: QEvent) -> None:
        self.point_at(())

    def show_content(self, frame: Frame, content: C) -> None:
        self.frame, self.content = frame, content
        self.setAccessibleName(content.words())
        self.fit(self.width())
        self.updateGeometry()
        self.update()

    def fit(self, width: int) -> None:
        """Ask for the height that is needed at this width on the screen."""
        self.setMinimumHeight(self.heightForWidth(width))

    def heightForWidth(self, width: int) -> int:
        return min(super().heightForWidth(width), self.tallest)

    def set_zoom(self, zoom: float) -> None:
        super().set_zoom(zoom)
        self.fit(self.width())

    def ask(self, make: Callable[[], Request], is_final: bool = True) -> None:
        """During a drag a request is not final: it is shown, and the last one is one Undo."""
        if self.gestures is not None:
            self.gestures.requested.emit(make, is_final)

    def pointer(self, event: QMouseEvent) -> QPointF:
        return event.position() / self.scale

    def colour(self, which: str | int) -> QColor:
        """One of the theme's by name, or a cluster's by index."""
        if isinstance(which, str):
            return QColor(getattr(theme(), which))
        return rgb(self.frame.colours[which])

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit(self.width())


@lru_cache(256)
def maths(latex: str, colour: str = "black") -> QSvgRenderer:
    # With any width, Qt would give each glyph a black outline in an exported SVG.
    svg = typeset(latex).replace("<svg ", '<svg stroke-width="0" ', 1)
    return QSvgRenderer(svg.replace("currentColor", colour).encode())
