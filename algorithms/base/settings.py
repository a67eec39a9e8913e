"""Settings and hand edits: everything that decides a run, other than the data."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import is_masked
from centroidlab.algorithms.base.lists import NumberTable
from centroidlab.algorithms.base.options import OPTIONS, all_options
from centroidlab.algorithms.base.problems import (
    N_,
    InputError,
    check_choice,
    check_number,
    check_whole,
)

STARTS = ("kmeans++", "points", "partition", "noise", "farthest", "class-means", "kmeans")
GIVEN_STARTS = ("centres", "rows", "labels")
"""Starts that the user spells out, in the setting `start_centres`, `start_rows` and so on."""
SCALES = ("none", "standard", "range")
SAMPLES = ("first", "random")


@dataclass(frozen=True)
class Settings:
    """One run's settings. None means "whatever suits the data"; `Run.settings` has it filled in."""

    algorithm: str = "kmeans"
    k: int | None = None
    start: str = "kmeans++"
    start_centres: tuple[tuple[float, ...], ...] | None = None
    """In the data's own units."""
    start_rows: tuple[tuple[int | str, ...], ...] | None = None
    """For each cluster, the rows whose mean starts it: names, or numbers from 1."""
    start_labels: tuple[int, ...] | None = None
    per_class: int | None = None
    seed: int = 0
    iterations: int | None = None
    scale: str = "none"
    columns: tuple[int | str, ...] | None = None
    label: int | str | None = None
    """The column of true classes; "" for none."""
    classes: tuple[str, ...] | None = None
    rows: int | str | None = None
    sample: str = "first"
    """Which rows those are, when they are not all."""
    threshold: float | None = None
    complete: tuple[int | str, ...] | None = None
    """Further columns in which a row must have a value, so that runs cluster the same rows."""
    data_seed: int | None = None
    """Draws synthetic data in `seed`'s place, so that restarts all cluster the same rows."""
    options: tuple[tuple[str, Any], ...] = ()
    """The methods' options that are set, by name. Each reads as an attribute: `settings.floor`."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        own = (each for each in OPTIONS.get(self.algorithm, ()) if each.name == name)
        if (option := next(own, None) or all_options().get(name)) is None:
            raise AttributeError(name)
        return dict(self.options).get(name, option.default)

    def __post_init__(self) -> None:
        check_choice("start", self.start, STARTS + GIVEN_STARTS, STARTS)
        check_choice("scale", self.scale, SCALES)
        check_choice("sample", self.sample, SAMPLES)
        check_whole("seed", self.seed, 0, limits.SEED)
        if self.iterations is not None:
            check_whole("iterations", self.iterations, 1, limits.ITERATIONS)
        if not isinstance(self.algorithm, str):
            raise InputError(N_("Give the algorithm by its name."))
        if self.data_seed is not None:
            check_whole("data-seed", self.data_seed, 0, limits.SEED)
        if self.k is not None:
            check_whole("k", self.k, 1, limits.CLUSTERS)
        if self.per_class is not None:
            check_whole("per-class", self.per_class, 0, limits.ROWS)
        if self.threshold is not None:
            check_number("threshold", self.threshold)
        if self.rows not in (None, "all"):
            check_whole("rows", self.rows, 1, limits.ROWS)
        if self.start in GIVEN_STARTS and not getattr(self, f"start_{self.start}"):
            raise InputError(N_("The start “{start}” needs its values."), start=self.start)

    def changed(self, **changes: Any) -> Self:
        """A copy with other values, which may be spelled as loosely as Python callers like."""
        changes = {name: _plain(name, value) for name, value in changes.items()}
        if options := {name: changes.pop(name) for name in list(changes) if name not in SHARED}:
            algorithm = str(changes.get("algorithm", self.algorithm))
            changes["options"] = _with_options(dict(self.options), options, algorithm)
        if not isinstance(changes.get("start", ""), str):
            changes |= _given_start(changes.pop("start"))
        for kind in GIVEN_STARTS:
            if changes.get(f"start_{kind}") is not None:
                changes = {"k": None, **changes, "start": kind}  # A given start brings its own k.
        start = changes.get("start", self.start)
        unused: dict[str, Any] = {f"start_{kind}": None for kind in GIVEN_STARTS if kind != start}
        return replace(self, **(changes | unused))

    def following(self, old: "Settings") -> Self:
        """After a change from `old`: adapt the options that hold a value for each cluster, or drop
        them.
        """
        known, before = all_options(self.algorithm), dict(old.options)
        values = {
            name: option.following(value, old, self)
            for name, value in self.options
            if isinstance(option := known[name], NumberTable) and value == before.get(name)
        }
        return self.changed(**values)

    def differences(self, other: "Settings") -> list[str]:
        """The names of the settings in which the two differ."""
        return [name for name in setting_names() if getattr(self, name) != getattr(other, name)]

    @property
    def drawing_seed(self) -> int:
        """The seed from which synthetic data is drawn."""
        return self.seed if self.data_seed is None else self.data_seed

    @property
    def start_sees_labels(self) -> bool:
        return self.start == "class-means" and self.per_class != 0

    @property
    def given_k(self) -> int | None:
        """The number of clusters in a start that the user spelled out."""
        if self.start_labels:
            return max(*self.start_labels, 0) + 1
        return len(self.start_centres or self.start_rows or ()) or None


SHARED = tuple(field.name for field in fields(Settings) if field.name != "options")
"""The settings that belong to no single method."""


def setting_names() -> tuple[str, ...]:
    return *SHARED, *all_options()


def _with_options(
    options: dict[str, Any], changes: dict[str, Any], algorithm: str
) -> tuple[tuple[str, Any], ...]:
    """Only what differs from the default is kept, so that equal settings compare equal."""
    known = all_options(algorithm)
    for name, value in changes.items():
        check_choice("setting", name, setting_names())
        options[name] = None if value is None else known[name].checked(value)
        if options[name] in (None, known[name].default):
            del options[name]
    return tuple(sorted(options.items()))


@dataclass(frozen=True)
class Edit:
    """Parameters set by hand. It becomes the step at `position`, with the rows assigned afresh."""

    position: int
    centres: tuple[tuple[float, ...], ...]
    """In the data's own units."""
    ids: tuple[int, ...]
    """Each centre's cluster number. A number that was not there before is a new cluster."""
    weights: tuple[float, ...] | None = None
    """In a mixture, as in `start_weights`. None leaves them."""
    variances: tuple[tuple[float, ...], ...] | None = None
    """As in `start_variances`. None leaves them all, and an empty row leaves that cluster's."""


def _plain(name: str, value: Any) -> Any:
    """Lists become tuples and NumPy scalars Python's, so that settings compare and save."""
    if value is None or name == "start":
        return value
    if name in ("columns", "complete"):
        return _listed(value)
    if name == "classes":
        return tuple(str(item) for item in _listed(value))
    if name == "start_rows":
        return tuple(_listed(rows) for rows in _listed(value))
    if name in ("start_centres", "start_labels"):
        return _given_start(value, name)[name]
    return value.item() if isinstance(value, np.generic) else value


def _listed(value: Any) -> tuple[Any, ...]:
    if isinstance(value, str):
        return tuple(part.strip() for part in value.split(","))
    items = value if isinstance(value, Iterable) else [value]
    return tuple(item.item() if isinstance(item, np.generic) else item for item in items)


def _given_start(value: Any, name: str | None = None) -> dict[str, Any]:
    """An (n,) integer array is a partition and a (k, d) array is the centres; `name` may insist."""
    try:
        array = np.asarray(np.nan if is_masked(value) else value)
        if array.ndim == 1 and array.dtype.kind in "iu" and name != "start_centres":
            return {"start_labels": tuple(array.tolist())}
        array = array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        array = np.empty(0)
    if array.ndim != 2 or name == "start_labels" or not (abs(array) <= limits.MAGNITUDE).all():
        raise InputError(
            N_(
                "A start is a name, a table of finite centres with one row for each cluster, "
                "or one whole cluster number for each row."
            )
        )
    return {"start_centres": tuple(map(tuple, array.tolist()))}
