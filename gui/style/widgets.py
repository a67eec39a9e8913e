"""Qt's widgets, set up the way that every panel wants them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from html import escape
from typing import Any, TypeVar, cast

from PySide6.QtCore import QSignalBlocker, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QStandardItemModel,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QStyledItemDelegate,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import Theme, icon, theme
from centroidlab.resources.report.printable import marked

B = TypeVar("B", bound=QAbstractButton)
Part = QWidget | QLayout | int | None
"""In a row or a column, a number is a gap and None is a stretch."""


def tip(text: str) -> str:
    """A tooltip that wraps, and that shows users' text as typed."""
    return f"<qt>{escape(marked(text)).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """For buttons and menus, where & would mark a shortcut."""
    return marked(text).replace("&", "&&")


def elided(writer: QWidget | QPainter, text: str, width: int) -> str:
    return writer.fontMetrics().elidedText(marked(text), Qt.TextElideMode.ElideRight, width)


def keys_of(action: QAction) -> str:
    """Its shortcuts, as this system writes them."""
    return ", ".join(
        key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()
    )


def set_role(widget: QWidget, role: str) -> None:
    """Choose the style sheet's rule for a widget."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().polish(widget)


class Label(QLabel):
    """Its text is never read as HTML, nor as commands such as a change of direction."""

    def __init__(self, text: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(marked(text))

    def minimumSizeHint(self) -> QSize:
        """A name with no space in it is cut off, rather than making the window wider."""
        size = super().minimumSizeHint()
        if self.wordWrap():
            size.setWidth(min(size.width(), 12 * self.fontMetrics().height()))
        return size


def label(text: str = "", role: str = "", name: str = "", wrap: bool = False) -> QLabel:
    made = Label(text)
    made.setWordWrap(wrap)
    made.setObjectName(name)
    set_role(made, role)
    return made


class OneLine(Label):
    """A label that takes whatever width is left. What does not fit ends in an ellipsis."""

    def __init__(self, role: str, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        set_role(self, role)

    def display(self, text: str) -> None:
        self.setText(text)
        self.setToolTip(tip(text))

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), elided(self, self.text(), self.width()))


def say(target: QLabel, text: str) -> None:
    """Set a label that takes no room while it has nothing to say."""
    target.setText(text)
    target.setVisible(bool(text))


def clickable(made: B, name: str, title: str, clicked: Callable[[], object] | None) -> B:
    made.setObjectName(name)
    made.setAccessibleName(title)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves Space and the arrows to the run.
    if clicked is not None:
        made.clicked.connect(lambda: clicked())
    return made


def button(
    text: str, name: str, clicked: Callable[[], object] | None = None, role: str = ""
) -> QPushButton:
    made = clickable(QPushButton(literal(text)), name, text, clicked)
    made.setAutoDefault(False)
    set_role(made, role)
    return made


class MenuButton(QPushButton):
    """Looks like a drop-down list, and opens a menu."""

    def __init__(self, text: str, name: str, menu: QMenu) -> None:
        super().__init__(text)
        clickable(self, name, text, lambda: menu.popup(self.mapToGlobal(self.rect().bottomLeft())))
        menu.setParent(self, Qt.WindowType.Popup)
        set_role(self, "menu")
        self.choices = menu

    def sizeHint(self) -> QSize:
        return super().sizeHint() + QSize(24, 0)  # For the arrow.


def icon_button(
    picture: str, title: str, name: str, clicked: Callable[[], object], role: str = ""
) -> QToolButton:
    made = clickable(QToolButton(), name, title, clicked)
    made.setIcon(icon(picture))
    made.setToolTip(tip(title))
    set_role(made, role)
    return made


def checkbox(text: str, name: str, clicked: Callable[[bool], object]) -> QCheckBox:
    made = clickable(QCheckBox(literal(text)), name, text, None)
    made.toggled.connect(clicked)
    return made


def tick(box: QAbstractButton | QAction, checked: bool) -> None:
    """Show a value without reporting it as the user's choice."""
    with QSignalBlocker(box):
        box.setChecked(checked)


HEADING = object()
"""In place of a value, it makes a line of a `Choice` a heading."""


class Choice(QComboBox):
    """A drop-down list of values. `chosen` reports the user's choices alone."""

    chosen = Signal(object)

    def __init__(self, title: str, name: str, chosen: Callable[[Any], object]) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setItemDelegate(QStyledItemDelegate(self))
        self.setMaxVisibleItems(24)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._options: Sequence[tuple[Any, ...]] = ()
        self.chosen.connect(chosen)
        self.currentIndexChanged.connect(self._picked)

    def _picked(self, index: int) -> None:
        if (value := self._options[index][0]) is not HEADING:
            self.chosen.emit(value)

    def offer(self, options: Sequence[tuple[Any, ...]], current: object) -> None:
        """Each option is (value, text) or (value, text, tooltip)."""
        with QSignalBlocker(self):
            if options != self._options:
                self._options = options
                self.clear()
                for index, (value, text, *meaning) in enumerate(options):
                    self.addItem(marked(text))
                    self.setItemData(index, tip("".join(meaning)), Qt.ItemDataRole.ToolTipRole)
                    if value is HEADING:
                        item = cast(QStandardItemModel, self.model()).item(index)
                        item.setEnabled(False)
                        item.setFont(theme().font(11, bold=True))
            values = [option[0] for option in options]
            self.setCurrentIndex(values.index(current) if current in values else -1)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        super().showPopup()

    @guarded
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a panel must not restart the run.


class Count(QSpinBox):
    """A whole number, reported when the user has finished typing it."""

    def __init__(
        self, title: str, name: str, low: int, high: int, chosen: Callable[[int], object]
    ) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setAccessibleName(title)
        self.setRange(low, high)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.valueChanged.connect(chosen)
        self.lineEdit().returnPressed.connect(self.clearFocus)

    def display(self, value: int) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(min(value, self.maximum()))

    @guarded
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Canvas(QWidget):
    """A widget that paints itself, smoothly, in `draw`."""

    zoomed = 1.0
    """Below 1 where presenter mode draws its cards smaller than the picture, so that all fit."""

    def __init__(self, opaque: bool = False) -> None:
        """An opaque one fills in a card's background, so Qt need not paint what lies behind."""
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, opaque)

    @property
    def scale(self) -> float:
        return theme().scale * self.zoomed

    @property
    def look(self) -> Theme:
        return theme() if self.zoomed == 1 else replace(theme(), scale=self.scale)

    def set_zoom(self, zoom: float) -> None:
        self.zoomed = zoom
        self.updateGeometry()
        self.update()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.testAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent):
                painter.fillRect(event.rect(), QColor(theme().surface))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRegion(event.region())
            self.draw(painter)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError


class Flowing(Canvas):
    """Its height follows from its width. Lengths are pixels at desk size, and a presenter's is
    the same drawing enlarged."""

    def __init__(self, opaque: bool = False) -> None:
        super().__init__(opaque)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    @property
    def room(self) -> QSizeF:
        return QSizeF(self.size()) / self.scale

    def needed_height(self, width: float) -> float:
        raise NotImplementedError

    def paint(self, painter: QPainter) -> None:
        """Draw in an area of `self.room`."""
        raise NotImplementedError

    def heightForWidth(self, width: int) -> int:
        return round(self.needed_height(max(width / self.scale, 200)) * self.scale)

    def draw(self, painter: QPainter) -> None:
        painter.scale(self.scale, self.scale)
        self.paint(painter)


def _filled(box: QBoxLayout, parts: Iterable[Part], spacing: int, margin: Sequence[int]) -> None:
    box.setSpacing(spacing)
    box.setContentsMargins(margin[0], margin[1], margin[0], margin[1])
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)


def row(*parts: Part, spacing: int = 8, margin: tuple[int, int] = (0, 0)) -> QHBoxLayout:
    box = QHBoxLayout()
    _filled(box, parts, spacing, margin)
    return box


def column(*parts: Part, spacing: int = 8, margin: tuple[int, int] = (0, 0)) -> QVBoxLayout:
    box = QVBoxLayout()
    _filled(box, parts, spacing, margin)
    return box


def panel(layout: QLayout, role: str = "") -> QFrame:
    made = QFrame()
    made.setLayout(layout)
    set_role(made, role)
    return made


def scrolling(content: QWidget) -> QScrollArea:
    """Scrolls up and down where the content is too tall."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.viewport().setObjectName("scrolled")
    area.setWidget(content)
    content.setAutoFillBackground(False)
    return area
