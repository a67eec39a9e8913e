"""The field of an option that takes some of a few names."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QVBoxLayout, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.lists import SomeOf
from centroidlab.gui.style.widgets import checkbox, tick


class Ticks(QWidget):
    """A box for each name, called such as `fixed_weights`."""

    def __init__(self, title: str, option: SomeOf, chosen: Callable[[list[str]], object]) -> None:
        super().__init__()
        self.setObjectName(option.name)
        self.setAccessibleName(title)
        self._boxes = {
            name: checkbox(
                _(term.name), f"{option.name}_{name}", lambda _on: chosen(self._ticked())
            )
            for name, term in option.choices.items()
            if name not in option.ignored
        }
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        for box in self._boxes.values():
            layout.addWidget(box)

    def display(self, names: Sequence[str]) -> None:
        for name, box in self._boxes.items():
            tick(box, name in names)

    def _ticked(self) -> list[str]:
        return [name for name, box in self._boxes.items() if box.isChecked()]
