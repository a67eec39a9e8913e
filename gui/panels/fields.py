"""One widget for each setting. Each shows the value in force and reports the user's choices."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QMenu

from centroidlab.algorithms.base.options import Option, typed_number
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.widgets import Choice, MenuButton, elided, literal, tip

CHECKED, UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class OptionField(QLineEdit):
    """For an option whose value is typed."""

    def __init__(self, title: str, option: Option, chosen: Callable[[Any], object]) -> None:
        super().__init__()
        self.setObjectName(option.name)
        self.setAccessibleName(title)
        self._option, self._chosen = option, chosen
        self.editingFinished.connect(self._report)
        self.returnPressed.connect(self.clearFocus)

    def display(self, value: Any) -> None:
        if not self.isModified():
            self.setText("" if value is None else self._option.written(value))

    def _report(self) -> None:
        if self.isModified():
            self.setModified(False)
            self._chosen(self._option.parsed(self.text()))


class CountChoice(Choice):
    """Some usual counts to pick from, and room to type another."""

    def __init__(self, title: str, name: str, chosen: Callable[[Any], object]) -> None:
        super().__init__(title, name, chosen)
        self.setEditable(True)
        self.setInsertPolicy(self.InsertPolicy.NoInsert)
        self.setCompleter(None)  # type: ignore[arg-type]
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        field = self.lineEdit()
        assert field is not None
        self._field = field
        field.editingFinished.connect(self._report)
        field.returnPressed.connect(self.clearFocus)

    def offer_counts(self, counts: Sequence[int], other: tuple[Any, str], current: Any) -> None:
        """`other` is the choice that is no number, such as all."""
        if not self._field.isModified():
            listed = sorted({*counts, *([current] if isinstance(current, int) else [])})
            self.offer([*((count, f"{count:,}") for count in listed), other], current)
            self._field.setText(self.itemText(self.currentIndex()))

    def _report(self) -> None:
        if self._field.isModified():
            self._field.setModified(False)
            text = self._field.text().strip()
            named = [value for value, name in self._options if name.lower() == text.lower()]
            self.chosen.emit(named[0] if named else typed_number(text.replace(",", "")))


class ColumnList(QListWidget):
    """The columns, each with a tick. A click anywhere on a line turns it on or off."""

    MOST_LINES = 6

    def __init__(self, title: str, chosen: Callable[[list[str]], object]) -> None:
        super().__init__()
        self.setObjectName("columns")
        self.setAccessibleName(title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self._chosen = chosen
        self._shown: tuple[Sequence[str], Sequence[str]] = ((), ())

    def display(self, names: Sequence[str], ticked: Sequence[str]) -> None:
        if (names, ticked) == self._shown:
            return
        if names != self._shown[0]:
            self.clear()
            for name in names:
                item = QListWidgetItem(name, self)
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                item.setToolTip(tip(name))
            self.setFixedHeight(round(26 * min(len(names), self.MOST_LINES + 0.5)) + 1)
        self._shown, is_ticked = (names, ticked), set(ticked)
        for place, name in enumerate(names):
            self.item(place).setCheckState(CHECKED if name in is_ticked else UNCHECKED)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._toggle(self.indexAt(event.position().toPoint()))

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._toggle(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _toggle(self, index: QModelIndex | QPersistentModelIndex) -> None:
        if index.isValid():
            names, ticked = self._shown
            wanted = set(ticked) ^ {names[index.row()]}
            self.display(names, tuple(name for name in names if name in wanted))
            self._chosen(list(self._shown[1]))


class _TickMenu(QMenu):
    """Stays open while items are ticked."""

    @guarded
    def event(self, event: QEvent) -> bool:
        action = self.activeAction()
        if event.type() == QEvent.Type.MouseButtonRelease and action and action.isCheckable():
            action.trigger()
            return True
        return super().event(event)


class SubsetButton(MenuButton):
    """Chooses some of a list of names, or None for all of them."""

    def __init__(
        self, title: str, name: str, everything: str, chosen: Callable[[list[str] | None], object]
    ) -> None:
        super().__init__(title, name, _TickMenu())
        self._everything, self._chosen = everything, chosen
        self._names: Sequence[str] = ()

    def display(self, names: Sequence[str], ticked: Sequence[str] | None) -> None:
        if names != self._names:
            self._names = names
            self.choices.clear()
            self.choices.addAction(self._everything, lambda: self._chosen(None))
            for name in names:
                self.choices.addAction(literal(name), self._report).setCheckable(True)
        for name, action in zip(names, self.choices.actions()[1:], strict=True):
            with QSignalBlocker(action):
                action.setChecked(ticked is None or name in ticked)
        self.choices.update()
        text = self._everything if ticked is None else ", ".join(ticked)
        self.setText(literal(elided(self, text, 84)))

    def _report(self) -> None:
        pairs = zip(self._names, self.choices.actions()[1:], strict=True)
        ticked = [name for name, action in pairs if action.isChecked()]
        self._chosen(None if len(ticked) == len(self._names) else ticked)
