"""The settings of one run, as a form. It shows only the fields that apply."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import Any

from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from centroidlab.algorithms import METHODS, Sample, Settings
from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.options import Term
from centroidlab.algorithms.base.settings import STARTS
from centroidlab.algorithms.data.counts import is_counts
from centroidlab.algorithms.stepping.preparation import THRESHOLD
from centroidlab.gui.panels.fields import ColumnList, CountChoice, SubsetButton
from centroidlab.gui.panels.options import OptionFields, Slide, add_line, form_grid
from centroidlab.gui.style.widgets import (
    HEADING,
    Choice,
    Count,
    button,
    checkbox,
    icon_button,
    label,
    panel,
    row,
    say,
    tick,
)
from centroidlab.resources.report.names import SETTINGS, choices_of

ROW_COUNTS = (100, 600, 2_000, 10_000, 70_000, 1_000_000)
MOST_CLASSES = 100


def _label_choices(data: Sample) -> list[str]:
    texts = data.dataset.texts
    names = [name for name, text in texts.items() if len(text.levels) <= MOST_CLASSES]
    names = [name for name in names if name != data.dataset.row_names]
    return [*dict.fromkeys([*names, *filter(None, (data.dataset.label, data.label))])]


def _irrelevant(data: Sample, settings: Settings) -> set[str]:
    """The settings that mean nothing for this data and method, or leave nothing to choose."""
    dataset, kind = data.dataset, METHODS[settings.algorithm]
    is_long = len(dataset.values) > 500 or settings.rows != len(dataset.values)
    is_cut_short = settings.rows != len(dataset.values) and not (dataset.draw or settings.classes)
    applies = {name: name in kind.reads for name in ("k", "start", "seed")}
    has_columns = dataset.is_table and dataset.distances is None
    applies |= {
        "columns": has_columns,
        "scale": has_columns and not (kind.needs_binary or kind.needs_counts),
        "rows": not dataset.photo and (is_long or dataset.draw is not None),
        "sample": settings.sample != Settings.sample or (dataset.is_table and is_cut_short),
        "classes": 2 < len(data.classes) <= MOST_CLASSES or settings.classes is not None,
        "label": dataset.is_table and _label_choices(data) not in ([], [data.label]),
        "threshold": bool(dataset.image_shape),
        "per_class": applies["start"] and settings.start == "class-means",
        "seed": applies["seed"] or dataset.draw is not None,
        "iterations": settings.iterations is not None,
    }
    return {name for name, does_apply in applies.items() if not does_apply}


def suits(data: Sample, setting: str, value: str) -> bool:
    """Whether a list should offer a value."""
    if setting == "algorithm" and data.dataset.distances is not None:
        return METHODS[value].takes_matrix
    if setting == "algorithm" and METHODS[value].needs_binary:
        return bool(data.dataset.image_shape) or data.is_binary
    if setting == "algorithm" and METHODS[value].needs_counts:
        return data.dataset.is_table and data.derived(is_counts)
    if setting == "start":
        offered = {"class-means": bool(data.classes), "centres": not data.image_shape}
        return offered.get(value, value in STARTS)
    return True


def _under_families(methods: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    families = groupby(methods, lambda option: METHODS[option[0]].family)
    return [line for family, lines in families for line in ((HEADING, _(family)), *lines)]


class SettingsForm(QWidget):
    """`choose(**changes)` hears every choice. `new_seed` is the dice, and `slide` the sliders."""

    def __init__(
        self, choose: Callable[..., object], new_seed: Callable[[], object], slide: Slide
    ) -> None:
        super().__init__()
        self._choose = choose
        self._grid = form_grid(self)
        self._rows: dict[str, list[QWidget]] = {}
        self._choices: dict[str, Choice] = {}
        self._shown: tuple[Sample, Settings] | None = None
        self._shows_rare = False

        self._columns = ColumnList(_("Columns"), self._chooser("columns"))
        self._add("columns", self._columns, wide=True)
        self._count = self._field("rows", CountChoice)
        self._add_choice("sample")
        self._classes = SubsetButton(_("Classes"), "classes", _("All"), self._chooser("classes"))
        self._add("classes", self._classes)
        self._add_choice("label")
        self._add_choice("scale")
        self._threshold = checkbox(
            _(SETTINGS["threshold"].name), "threshold", self._choose_threshold
        )
        self._add("threshold", self._threshold, wide=True)

        self._heading(_("Method"))
        self._add_choice("algorithm", wide=True)
        # The range is too wide on purpose: a refusal says more than a field that will not type.
        self._counts = {"k": self._counter("k", 0, 10 * limits.CLUSTERS)}
        self._usual, self._rare = OptionFields(choose, slide), OptionFields(choose, slide)
        self._add("", self._usual, wide=True)
        self._more = button("", "more_settings", self._toggle_rare, "flat")
        self._add("", self._more, wide=True)
        self._counts["iterations"] = self._counter("iterations", 1, limits.ITERATIONS)
        self._add("", self._rare, wide=True)

        self._start_heading = self._heading(_("Start"))
        self._add_choice("start", wide=True)
        self._per_class = self._field("per_class", CountChoice)
        self._counts["seed"] = Count(_("Seed"), "seed", 0, 2**31 - 1, self._chooser("seed"))
        self._counts["seed"].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        dice = icon_button("dice", _("Start again from a new seed"), "new_seed", new_seed)
        dice.setFixedSize(30, 30)
        seeds = row(self._counts["seed"], dice, spacing=4)
        seeds.setStretch(0, 1)
        self._add("seed", panel(seeds))
        self._note = label(role="note", wrap=True)
        self._add("", self._note, wide=True)

    def display(self, data: Sample, settings: Settings) -> None:
        """The settings are resolved ones."""
        self._shown = data, settings
        irrelevant = _irrelevant(data, settings) | set(() if self._shows_rare else ["iterations"])
        for name, widgets in self._rows.items():
            for widget in widgets:
                widget.setVisible(name not in irrelevant)
        self._more.setText(_("Fewer settings") if self._shows_rare else _("More settings"))
        self._more.setAccessibleName(self._more.text())
        self._display_data(data, settings)
        given = [] if data.dataset.distances is None else ["distance"]
        options = [each for each in METHODS[settings.algorithm].options if each.name not in given]
        self._usual.display([option for option in options if not option.rare], settings)
        self._rare.display(
            [option for option in options if option.rare and self._shows_rare], settings
        )
        self._start_heading.setVisible(not {"start", "seed"} <= irrelevant)
        for name in ("sample", "scale", "algorithm", "start"):
            offered: list[tuple[Any, ...]] = [
                (key, _(term.name), _(term.meaning))
                for key, term in choices_of(name).items()
                if key == getattr(settings, name) or suits(data, name, key)
            ]
            offered = _under_families(offered) if name == "algorithm" else offered
            self._choices[name].offer(offered, getattr(settings, name))
        for name, count in self._counts.items():
            count.display(getattr(settings, name) or 0)
        tick(self._threshold, settings.threshold is not None)
        self._per_class.offer_counts((0, 1, 5, 20), (None, _("All")), settings.per_class)
        sees_labels = settings.start_sees_labels
        self._counts["k"].setEnabled(not sees_labels)
        self._threshold.setEnabled(not METHODS[settings.algorithm].needs_binary)
        say(self._note, _("This start has seen the labels, and it fixes k.") * sees_labels)

    def _display_data(self, data: Sample, settings: Settings) -> None:
        dataset = data.dataset
        if not dataset.image_shape:
            self._columns.display([n for n in dataset.columns if n != data.label], data.columns)
        counts = [count for count in ROW_COUNTS if dataset.draw or count < len(dataset.values)]
        is_all = settings.rows == len(dataset.values) and not dataset.draw
        other = (None, _("Usual")) if dataset.draw else ("all", _("All"))
        self._count.offer_counts(counts, other, "all" if is_all else settings.rows)
        text = dataset.texts.get(data.label or "")
        classes = text.levels if text else data.classes
        self._classes.display(classes[:MOST_CLASSES], settings.classes)
        labels = [("", _("None")), *((name, name) for name in _label_choices(data))]
        self._choices["label"].offer(labels, data.label or "")

    def _chooser(self, name: str) -> Callable[[Any], object]:
        return lambda value: self._choose(**{name: value})

    def _choose_threshold(self, is_on: bool) -> None:
        assert self._shown is not None
        cut = THRESHOLD if self._shown[0].ink > 1 else THRESHOLD / 255
        self._choose(threshold=cut if is_on else None)

    def _toggle_rare(self) -> None:
        self._shows_rare = not self._shows_rare
        if self._shown is not None:
            self.display(*self._shown)

    def _heading(self, text: str) -> QLabel:
        heading = label(text, "title")
        heading.setContentsMargins(0, 14, 0, 0)
        self._add("", heading, wide=True)
        return heading

    def _add(self, name: str, field: QWidget, wide: bool = False) -> None:
        term = SETTINGS[name] if name else Term("")
        parts = add_line(self._grid, field, term, wide)
        if name:
            self._rows[name] = parts

    def _field(self, name: str, kind: Callable[..., Any], wide: bool = False) -> Any:
        field = kind(_(SETTINGS[name].name), name, chosen=self._chooser(name))
        self._add(name, field, wide)
        return field

    def _add_choice(self, name: str, wide: bool = False) -> None:
        self._choices[name] = self._field(name, Choice, wide)

    def _counter(self, name: str, low: int, high: int) -> Any:
        return self._field(name, partial(Count, low=low, high=high))
