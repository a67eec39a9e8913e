"""A Dataset is a source as it was read: every row and column, before any choice is made."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Floats, Ints, Rows, frozen, is_masked
from centroidlab.algorithms.base.chunks import for_each, row_chunks
from centroidlab.algorithms.base.problems import N_, InputError, Notice, unknown
from centroidlab.algorithms.base.settings import Edit, Settings
from centroidlab.algorithms.data.as_typed import AsTyped


@dataclass(frozen=True, eq=False)
class Text:
    """A column of text, with each distinct value stored once."""

    levels: tuple[str, ...]
    """The distinct values, sorted."""
    codes: Ints
    """(n,) each row's place in `levels`, or -1 where it has no value."""

    @classmethod
    def of(cls, values: ArrayLike) -> Self:
        """From strings, where "" is no value, or from numbers, where NaN is."""
        distinct, codes = _distinct(np.asarray(values))
        names = [_as_text(value) for value in distinct.tolist()]
        present = np.array([name != "" for name in names], dtype=bool)
        places = np.where(present, np.cumsum(present) - 1, -1).astype(np.int32)
        return cls(tuple(name for name in names if name), places.take(codes))

    def at(self, row: int) -> str:
        code = self.codes[row]
        return self.levels[code] if code >= 0 else ""


def _distinct(values: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The sorted distinct values, and each value's place among them."""
    if values.dtype.kind == "i" and len(values) and values.min() >= 0 and values.max() < 2**16:
        present = np.bincount(values) > 0  # Counting is ten times as quick as sorting.
        return np.flatnonzero(present), (np.cumsum(present) - 1).take(values)
    distinct, places = np.unique(values, return_inverse=True)
    return distinct, places


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else repr(value).removesuffix(".0")
    return str(value)


@dataclass(frozen=True, eq=False)
class Photo:
    """How a photo's pixels map to the dataset's rows, which are its distinct colours."""

    pixels: NDArray[np.int32]
    """(height, width) each pixel's row, or -1 where it is wholly transparent."""
    alpha: NDArray[np.uint8] | None = None
    """(height, width), where the photo has any transparency."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table, an image set (one image in each row) or a photo (one colour in each row)."""

    name: str
    values: Rows
    """(n, d) the numeric columns, with NaN where a value is missing."""
    columns: tuple[str, ...]
    """The names of the numeric columns. No two columns, numeric or text, share a name."""
    texts: Mapping[str, Text] = field(default_factory=dict)
    header: tuple[str, ...] = ()
    """All names in the source's order. If empty, the numeric columns come first."""
    clustered: tuple[str, ...] = ()
    """The columns that are clustered unless the settings choose. If empty, all numeric ones."""
    label: str | None = None
    """The column of true classes, unless the settings choose."""
    row_names: str | None = None
    """The text column that names the rows."""
    weights: Ints | None = None
    """(n,) how many times each row counts."""
    image_shape: tuple[int, int] | None = None
    """(height, width) for an image set, whose values run from 0 (paper) to 255 or 1 (ink)."""
    photo: Photo | None = None
    defaults: Settings = field(default_factory=Settings)
    """What the source sets. Keywords and flags override it."""
    edits: tuple[Edit, ...] = ()
    """A saved experiment's hand edits. They hold for a run that overrides no default."""
    draw: Callable[[int | None, int], "Dataset"] | None = None
    """For synthetic data: draws it again, given the number of rows and a seed."""
    notices: tuple[Notice, ...] = ()
    as_typed: AsTyped | None = None
    """How the source was written, so that an export can write it the same way."""
    distances: Floats | None = None
    """(n, n) if the source is a distance matrix. Then `values` serve only to draw the rows."""

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self.values):,} rows, {len(self.columns):,} columns>"

    @classmethod
    def of(cls, array: ArrayLike, labels: ArrayLike | None = None, name: str = "array") -> Self:
        """From (n, d) rows, (n,) values or (n, height, width) images, and their true classes."""
        values = _numbers(array)
        rows = values.reshape(len(values), -1)
        columns = [f"{'pixel' if values.ndim == 3 else 'x'}{i}" for i in range(rows.shape[1])]
        # A DataFrame names its columns and a Series itself. Bare positions are no names.
        given = list(getattr(array, "columns", [getattr(array, "name", None)]))
        if len(given) == len(columns) and given not in ([None], list(range(len(given)))):
            for place, column in enumerate(given):
                columns[place] = unused_name(str(column), columns[:place])
        shape = (values.shape[1], values.shape[2]) if values.ndim == 3 else None
        dataset = cls(name, frozen(rows), tuple(columns), image_shape=shape)
        return dataset if labels is None else dataset.labelled(labels, np.arange(len(rows)))

    def labelled(self, labels: ArrayLike, rows: Ints) -> Self:
        """With these true classes: one for each of its rows, or for each of the chosen `rows`."""
        given, count = _labels(labels), len(self.values)
        if given.shape not in ((count,), rows.shape):
            raise InputError(N_("There must be one label for each of {n:,} rows."), n=len(rows))
        text, codes = Text.of(given), np.full(count, -1, dtype=np.int32)
        codes[rows if len(given) < count else slice(None)] = text.codes
        label = unused_name("class", self.names)
        return replace(
            self,
            texts={**self.texts, label: Text(text.levels, codes)},
            header=self.header and (*self.header, label),
            clustered=self.clustered or tuple(c for c in self.columns if c != self.label),
            label=label,
            draw=None,
        )

    @property
    def is_table(self) -> bool:
        return self.image_shape is None and self.photo is None

    @property
    def names(self) -> tuple[str, ...]:
        """Every column's name, in the order that positions count."""
        return self.header or (*self.columns, *self.texts)

    def column_named(self, wanted: int | str) -> str:
        """The column meant by a name (in any case, with or without its unit) or a position."""
        names, text = self.names, str(wanted)
        if isinstance(wanted, str):
            if wanted in names:
                return wanted
            alike = [name for name in names if _loosely(text) in _spellings(name)]
            if len(alike) == 1:
                return alike[0]
        if text.isdecimal() and len(text) < 10 and int(text) < len(names):
            return names[int(text)]
        raise unknown(N_("column"), wanted, names)

    def label_named(self, wanted: int | str | None) -> str | None:
        """The column of true classes that a setting means. None is the usual one, and "" none."""
        label = self.label if wanted is None else wanted
        return None if label in (None, "") else self.column_named(label)

    def as_text(self, column: str) -> Text:
        """Any column, read as categories."""
        if column in self.texts:
            return self.texts[column]
        return Text.of(self.values[:, self.columns.index(column)])


def without_unit(name: str) -> str:
    """`petal length` for `petal length (cm)`."""
    return name.partition(" (")[0] if name.endswith(")") else name


def unused_name(stem: str, taken: Collection[str]) -> str:
    """`stem`, or else `stem (2)`, `stem (3)` and so on."""
    name, copy = stem, 1
    while name in taken:
        copy += 1
        name = f"{stem} ({copy})"
    return name


def _labels(labels: ArrayLike) -> NDArray[Any]:
    """Numbers or strings. None, NaN, pandas' NA and a masked value all mean no class."""
    is_plain = isinstance(labels, np.ndarray) and labels.dtype.kind in "biufU"
    if is_plain and not is_masked(labels):
        return np.asarray(labels)
    items: NDArray[Any] = np.ma.array(labels, dtype=object).filled(np.nan)
    absent = np.vectorize(_is_absent, otypes=[bool])(items)
    known = np.array(items[~absent].tolist())
    found = np.full(items.shape, np.nan if known.dtype.kind in "iuf" else "", dtype=object)
    found[~absent] = known
    return np.array(found.tolist())


def _is_absent(label: object) -> bool:
    return not isinstance(label, str) and str(label) in ("None", "nan", "<NA>", "NaT")


def _loosely(name: str) -> str:
    return name.casefold().replace("_", " ").replace("-", " ").strip()


def _spellings(name: str) -> tuple[str, str]:
    return _loosely(name), _loosely(without_unit(name))


def _numbers(array: ArrayLike) -> NDArray[Any]:
    """A C-ordered copy: the caller may change theirs, and memory order changes a sum's bits."""
    try:
        values = np.asarray(array)
        if is_masked(array):
            values = np.where(np.ma.array(array).mask, np.nan, values)
        if values.dtype.kind == "O":
            values = values.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        values = np.empty(0)
    if values.dtype.kind not in "biuf" or values.ndim not in (1, 2, 3) or not values.size:
        raise InputError(N_("The data must be a table of numbers with at least one row."))
    limits.check_size(len(values), values.size // len(values))
    is_bytes = values.dtype in (np.uint8, np.bool_)
    copy = np.empty(values.shape, dtype=np.uint8 if is_bytes else np.float64)
    blocks = row_chunks(len(copy), copy[0].nbytes // 32)
    for_each(lambda rows: np.copyto(copy[rows], values[rows]), blocks)
    return copy
