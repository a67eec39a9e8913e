"""A field for each of a method's options, made from what the option says about itself."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtWidgets import QCheckBox, QGridLayout, QSizePolicy, QWidget

from centroidlab.algorithms import Settings
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.lists import SomeOf
from centroidlab.algorithms.base.options import Number, OneOf, Option, Switch, Term
from centroidlab.gui.panels.fields import OptionField
from centroidlab.gui.panels.ticks import Ticks
from centroidlab.gui.style.slider import Slider
from centroidlab.gui.style.widgets import Choice, checkbox, label, tick, tip

Slide = Callable[[Mapping[str, Any], bool], object]
"""Hears a slider's settings, and whether they are final."""


def form_grid(parent: QWidget) -> QGridLayout:
    grid = QGridLayout(parent)
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setVerticalSpacing(6)
    grid.setColumnStretch(1, 1)
    return grid


def add_line(grid: QGridLayout, field: QWidget, term: Term, wide: bool) -> list[QWidget]:
    """A field beside its title, or a `wide` one alone. Returns the line's widgets."""
    line, parts = grid.rowCount(), [field]
    if wide:
        grid.addWidget(field, line, 0, 1, 2)
    else:
        parts.append(label(_(term.name), "muted"))
        parts[1].setMinimumWidth(76)
        field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        grid.addWidget(parts[1], line, 0)
        grid.addWidget(field, line, 1)
    for part in parts:
        part.setToolTip(tip(_(term.meaning)))
    return parts


class OptionFields(QWidget):
    """Each field is made when it is first shown."""

    def __init__(self, choose: Callable[..., object], slide: Slide) -> None:
        super().__init__()
        self._choose, self._slide, self._grid = choose, slide, form_grid(self)
        self._lines: dict[tuple[str, Option], list[QWidget]] = {}
        """By method too, so that each method's options stand in its own order."""

    def display(self, options: Sequence[Option], settings: Settings) -> None:
        wanted = [(settings.algorithm, option) for option in options]
        for key in wanted:
            if key not in self._lines:
                self._lines[key] = self._line(key[1])
            for part in self._lines[key]:
                _show(part, key[1], getattr(settings, key[1].name))
        for key, parts in self._lines.items():
            for part in parts:
                part.setVisible(key in wanted)
        self.setVisible(bool(options))

    def _line(self, option: Option) -> list[QWidget]:
        def chosen(value: Any) -> None:
            self._choose(**{option.name: value})

        title = _(option.label)
        made: QWidget
        if isinstance(option, Switch):
            made = checkbox(title, option.name, chosen)
        elif isinstance(option, OneOf):
            made = Choice(title, option.name, chosen)
        elif isinstance(option, SomeOf):
            made = Ticks(title, option, chosen)
        else:
            made = OptionField(title, option, chosen)
        term = Term(option.label, option.help)
        parts = add_line(self._grid, made, term, isinstance(option, Switch))
        if isinstance(option, Number) and option.slider:
            slider = Slider(title, option.name)
            slider.slid.connect(lambda value, is_final: self._slide({option.name: value}, is_final))
            parts += add_line(self._grid, slider, term, wide=True)
        return parts


def _show(field: QWidget, option: Option, value: Any) -> None:
    if isinstance(field, QCheckBox):
        tick(field, value)
    elif isinstance(field, Choice) and isinstance(option, OneOf):
        field.offer([(key, _(t.name), _(t.meaning)) for key, t in option.choices.items()], value)
    elif isinstance(field, Slider) and isinstance(option, Number) and option.slider:
        field.display(value, option.slider)
    elif isinstance(field, OptionField | Ticks):
        field.display(value)
