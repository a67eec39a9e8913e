"""A Sample is what an algorithm sees: the chosen rows and columns of a dataset, scaled."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Floats, Ints, Rows, frozen, spread_over, total
from centroidlab.algorithms.base.chunks import in_order, row_chunks
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_, InputError, Notice, unknown
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.data.dataset import Dataset, Text

T = TypeVar("T")

DATA_SETTINGS = ("columns", "label", "classes", "rows", "sample", "threshold", "scale", "complete")
"""The settings that decide a sample (for synthetic data, the seed does too)."""


@dataclass(frozen=True, eq=False)
class Sample:
    dataset: Dataset
    x: Rows
    """(n, d), finite, in the algorithm's units: (value - offset) / unit."""
    columns: tuple[str, ...]
    rows: Ints
    """(n,) each row's place in the dataset."""
    weights: Ints | None
    label: str | None
    classes: tuple[str, ...]
    truth: Ints
    """(n,) each row's place in `classes`, or len(classes) where its class is unknown."""
    offset: Floats
    unit: Floats
    magnitude: float
    """The largest absolute value in `x`, or a bound on it."""
    dropped: int
    """Rows left out because they lack a clustered value."""
    chosen_by: dict[str, Any]
    """The settings that made it: `DATA_SETTINGS`, and for synthetic data `data_seed`."""
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def derived(self, make: Callable[["Sample"], T]) -> T:
        """`make(self)`, worked out once for all the runs on this sample."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return cast(T, self._derived[make])

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_derived": {}}

    @property
    def filled_in(self) -> dict[str, Any]:
        """What the settings that were left to the data came to."""
        return {
            "columns": self.columns,
            "label": self.label or "",
            "rows": len(self) + self.dropped,
        }

    def answers(self, settings: Settings) -> bool:
        """Whether these settings would choose exactly this sample."""
        asked, made, filled = (
            sample_settings(self.dataset, settings),
            self.chosen_by,
            self.filled_in,
        )
        return all(asked[name] in (made[name], filled.get(name, made[name])) for name in asked)

    @property
    def nouns(self) -> dict[str, str]:
        """What one row, and several, are called in this data."""
        if self.dataset.photo:
            return {"row": _("pixel"), "rows": _("pixels")}
        if self.image_shape:
            return {"row": _("image"), "rows": _("images")}
        return {"row": _("point"), "rows": _("points")}

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def total(self) -> int:
        """The number of rows, each counted by its weight."""
        return len(self.x) if self.weights is None else int(self.weights.sum())

    def counts(self) -> Floats:
        """(n,) how often each row occurs: its weight, or else 1."""
        return np.ones(len(self)) if self.weights is None else self.weights.astype(np.float64)

    @cached_property
    def distances(self) -> Floats | None:
        """(n, n) between the rows, if the source is a distance matrix."""
        table = self.dataset.distances
        return table if table is None or len(table) == len(self) else table[self.rows][:, self.rows]

    @property
    def image_shape(self) -> tuple[int, int] | None:
        """An image set stops being one when only some of its pixels are clustered."""
        return self.dataset.image_shape if self.columns == self.dataset.columns else None

    @cached_property
    def ink(self) -> float:
        """The value of a full pixel, in an image set's own units."""
        return 1.0 if self.own_units(self.extent[1]).max() <= 1 + 1e-9 else 255.0

    @cached_property
    def is_binary(self) -> bool:
        if self.x.dtype == np.uint8:
            return bool(self.x.max() <= 1)
        return all(in_order(lambda chunk: np.isin(self.x[chunk], (0, 1)).all(), self.chunks()))

    @property
    def notices(self) -> tuple[Notice, ...]:
        text = N_("Rows left out because they lack a clustered value: {count:,}.")
        dropped = (Notice("dropped", {"count": self.dropped}, text),) if self.dropped else ()
        return self.dataset.notices + dropped

    def chunks(self, width: int | None = None) -> list[slice]:
        """Chunks of rows, for work that needs `width` values a row (by default, the row's own)."""
        return row_chunks(len(self.x), width or self.x.shape[1])

    def own_units(self, points: Rows) -> Floats:
        return np.asarray(points * self.unit + self.offset)

    def scaled(self, points: Rows) -> Floats:
        return np.asarray((points - self.offset) / self.unit)

    def row_name(self, row: int) -> str:
        """The row's own name if it has one, otherwise its number in the dataset, from 1."""
        place, names = int(self.rows[row]), self.dataset.row_names
        return (names and self.dataset.texts[names].at(place)) or str(place + 1)

    @cached_property
    def origin(self) -> Floats:
        """A point amid the rows, about which squares lose few digits. 0 if that will do."""
        low, middle, high = self._quartiles
        is_near = self.x.dtype == np.uint8 or abs(middle).sum() <= 2 * (high - low).sum()
        return np.zeros(len(middle)) if is_near else np.asarray(middle)

    @cached_property
    def _quartiles(self) -> Floats:
        """(3, d) roughly. Each is a value that its column holds."""
        some = np.sort(self.x[spread_over(len(self), 128)], axis=0)
        return np.asarray(some[np.arange(1, 4) * len(some) // 4], dtype=np.float64)

    @cached_property
    def extent(self) -> tuple[Floats, Floats]:
        """Each column's least and greatest value."""

        def ends(chunk: slice) -> Rows:
            columns = self._by_column(chunk)
            return np.array([columns.min(axis=1), columns.max(axis=1)], dtype=np.float64)

        found = np.array(list(in_order(ends, self.chunks())))
        return found[:, 0].min(axis=0), found[:, 1].max(axis=0)

    @cached_property
    def moments(self) -> tuple[Floats, Floats]:
        """Each column's mean and variance. A constant column's variance is exactly 0."""

        def part(chunk: slice) -> Floats:
            terms = self._by_column(chunk).astype(np.float64)
            terms -= middle[:, None]
            weights = np.ones(terms.shape[1]) if self.weights is None else self.weights[chunk]
            return np.array([terms @ weights, np.square(terms, out=terms) @ weights])

        # Squares are summed about the median. It is within a standard deviation of the mean, so the
        # subtraction loses few digits.
        middle = self._quartiles[1]
        shift, square = total(in_order(part, self.chunks())) / self.total
        return middle + shift, np.maximum(square - shift**2, 0)

    def _by_column(self, chunk: slice) -> Rows:
        """(d, m). NumPy reduces a few long rows far faster than many short ones."""
        columns = self.x[chunk].T
        return np.ascontiguousarray(columns) if len(columns) < 32 else columns

    def check_clusters(self, k: int) -> None:
        """Refuse more clusters than distinct rows."""
        if k > self._surely_distinct and (distinct := len(self.distinct_rows(k))) < k:
            raise InputError(
                N_("{k:,} clusters need as many distinct rows, but there are only {distinct:,}."),
                k=k,
                distinct=distinct,
            )

    @cached_property
    def _surely_distinct(self) -> int:
        """The distinct rows among the first few, which settles the question for most runs."""
        return len(self.distinct_rows(32, np.arange(min(32, len(self)))))

    def distinct_rows(self, count: int, order: Ints | None = None) -> Ints:
        """The first `count` rows, taken in `order`, that all differ; fewer if there are not."""
        seen = 4 * count
        while True:
            rows = np.arange(min(seen, len(self))) if order is None else order[:seen]
            values = self.x if self.distances is None else self.distances
            values = np.ascontiguousarray(values[rows] + 0)  # Adding 0 turns -0.0 into 0.0.
            whole_rows = values.view(np.dtype((np.void, values[0].nbytes))).ravel()
            first = np.sort(np.unique(whole_rows, return_index=True)[1])
            if len(first) >= count or seen >= len(self):
                return np.asarray(rows[first[:count]])
            seen *= 8


def sample_settings(dataset: Dataset, settings: Settings) -> dict[str, Any]:
    seed = {"data_seed": settings.drawing_seed} if dataset.draw else {}
    return {name: getattr(settings, name) for name in DATA_SETTINGS} | seed


def select(dataset: Dataset, settings: Settings) -> Sample:
    """Apply the settings that choose and scale the data."""
    count = settings.rows if isinstance(settings.rows, int) else None
    if dataset.draw is not None:
        dataset = dataset.draw(count, settings.drawing_seed)
    if dataset.photo and (
        settings.threshold is not None or (count or np.inf) < len(dataset.values)
    ):
        raise InputError(
            N_("A photo is clustered whole and in colour, so rows and threshold do not apply.")
        )
    if dataset.distances is not None and (
        settings.scale != "none"
        or settings.threshold is not None
        or settings.columns not in (None, dataset.columns)
    ):
        raise InputError(N_("A distance matrix has no columns to choose, scale or threshold."))
    label = dataset.label_named(settings.label)
    text = None if label is None else dataset.as_text(label)
    rows = _rows_of_classes(len(dataset.values), text, settings.classes)
    if settings.sample == "random" and count and count < len(rows):
        # Always the same draw, so that another seed changes the start and not the data.
        rows = np.sort(np.random.default_rng(0).choice(rows, count, replace=False))
    rows = rows[:count]
    columns = _clustered_columns(dataset, settings, label)

    are_first = not len(rows) or rows[-1] == len(rows) - 1  # Then they need no copy.
    x = dataset.values[: len(rows)] if are_first else dataset.values[rows]
    if columns != dataset.columns:
        places = {name: place for place, name in enumerate(dataset.columns)}
        x = x.take([places[name] for name in columns], axis=1)
    chosen = len(rows)
    if settings.complete:
        needed = _clustered_columns(dataset, settings.changed(columns=settings.complete), label)
        others = dataset.values[rows][:, [dataset.columns.index(name) for name in needed]]
        x = np.where(np.isnan(others).any(axis=1, keepdims=True), np.nan, x)
    magnitude = _magnitude(x)
    if np.isnan(magnitude):
        complete = ~np.isnan(x).any(axis=1)
        if not complete.any():
            raise InputError(N_("No row has a value in every clustered column."))
        x, rows = x[complete], rows[complete]
        magnitude = _magnitude(x)
    _check_magnitude(x, magnitude, rows, columns)
    if settings.threshold is not None:
        x, magnitude = (x > settings.threshold).view(np.uint8), 1.0

    classes, truth = _classes(text, rows, label)
    sample = Sample(
        dataset,
        frozen(np.ascontiguousarray(x).view()),
        columns,
        rows,
        None if dataset.weights is None else dataset.weights[rows],
        label,
        classes,
        truth,
        offset=np.zeros(len(columns)),
        unit=np.ones(len(columns)),
        magnitude=magnitude,
        dropped=chosen - len(rows),
        chosen_by=sample_settings(dataset, settings),
    )
    return sample if settings.scale == "none" else _rescaled(sample, settings.scale)


def _rows_of_classes(count: int, text: Text | None, wanted: tuple[str, ...] | None) -> Ints:
    if wanted is None:
        return np.arange(count)
    if text is None:
        raise InputError(N_("This data has no true classes to choose from."))
    if not wanted:
        raise InputError(N_("Choose at least one class."))
    for name in wanted:
        if name not in text.levels:
            raise unknown(N_("class"), name, text.levels)
    return np.flatnonzero(np.isin(text.codes, [text.levels.index(name) for name in wanted]))


def _clustered_columns(dataset: Dataset, settings: Settings, label: str | None) -> tuple[str, ...]:
    if settings.columns is None:
        columns = tuple(name for name in dataset.clustered or dataset.columns if name != label)
    else:
        columns = tuple(dict.fromkeys(map(dataset.column_named, settings.columns)))
    if not columns:
        raise InputError(N_("Choose at least one column to cluster."))
    for name in columns:
        if name in dataset.texts:
            raise InputError(N_("“{column}” holds text, so it cannot be clustered."), column=name)
        if name == label:
            raise InputError(
                N_("“{column}” holds the true classes, so it cannot be clustered too."), column=name
            )
    return columns


def _magnitude(x: Rows) -> float:
    """The largest absolute value, or NaN if any value is NaN."""
    if x.dtype == np.uint8:
        return 255.0
    ends = in_order(lambda at: (x[at].max(), -x[at].min()), row_chunks(len(x), x.shape[1] // 4))
    return float(np.max(list(ends)))


def _check_magnitude(x: Rows, magnitude: float, rows: Ints, columns: tuple[str, ...]) -> None:
    if magnitude > limits.MAGNITUDE or 0 < magnitude < 1 / limits.MAGNITUDE:
        row, column = np.unravel_index(abs(x).argmax(), x.shape)
        raise InputError(
            N_(
                "Row {row:,} of “{column}” is {value:g}. The size of the largest value must be "
                "between {least:g} and {most:g}."
            ),
            row=int(rows[row]) + 1,
            column=columns[column],
            value=float(x[row, column]),
            least=1 / limits.MAGNITUDE,
            most=limits.MAGNITUDE,
        )


def _classes(text: Text | None, rows: Ints, label: str | None) -> tuple[tuple[str, ...], Ints]:
    """The classes that occur among `rows`, and each row's place among them."""
    if text is None:
        return (), np.zeros(len(rows), dtype=np.int16)
    codes = text.codes.take(rows) + np.intp(1)
    present = np.flatnonzero(np.bincount(codes)[1:])
    if len(present) > limits.CLASSES:
        raise InputError(
            N_("“{column}” has {count:,} different values. A label can have up to {most:,}."),
            column=label,
            count=len(present),
            most=limits.CLASSES,
        )
    places = np.full(len(text.levels) + 1, len(present), dtype=np.int16)
    places[present + 1] = np.arange(len(present))
    return tuple(text.levels[code] for code in present), places.take(codes)


def _rescaled(sample: Sample, scale: str) -> Sample:
    if scale == "standard":
        offset, unit = sample.moments[0], np.sqrt(sample.moments[1])
    else:
        offset, unit = sample.extent[0], sample.extent[1] - sample.extent[0]
    unit = np.where(unit > 0, unit, 1.0)  # A constant column becomes 0.
    x = sample.x - offset
    x /= unit
    return replace(sample, x=frozen(x), offset=offset, unit=unit, magnitude=_magnitude(x))
