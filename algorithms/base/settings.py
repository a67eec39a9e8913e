"""Settings: everything that decides a run, other than the data and hand edits."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.problems import N_, InputError

STARTS = ("kmeans++", "points", "partition", "noise", "farthest", "class-means", "kmeans")
GIVEN_STARTS = ("centres", "rows", "labels")
"""Starts that the user spells out, in the setting `start_centres`, `start_rows` and so on."""
COVARIANCES = ("full", "tied", "diag", "spherical")
SCALES = ("none", "standard", "range")
EMPTY_RULES = ("relocate", "keep")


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
    iterations: int = 300
    tolerance: float = 1e-6
    covariance: str | None = None
    floor: float | None = None
    empty: str = "relocate"
    underflow: bool = False
    divide_start: bool = False
    """Bernoulli EM only: divide each starting mean by its own sum, as the replays did."""
    scale: str = "none"
    columns: tuple[int | str, ...] | None = None
    label: int | str | None = None
    """The column of true classes; "" for none."""
    classes: tuple[str, ...] | None = None
    rows: int | str | None = None
    threshold: float | None = None
    complete: tuple[int | str, ...] | None = None
    """Further columns in which a row must have a value, so that runs cluster the same rows."""
    data_seed: int | None = None
    """Draws synthetic data in `seed`'s place, so that restarts all cluster the same rows."""

    def __post_init__(self) -> None:
        _check_choice("start", self.start, STARTS + GIVEN_STARTS, STARTS)
        _check_choice("scale", self.scale, SCALES)
        _check_choice("empty", self.empty, EMPTY_RULES)
        check_whole("seed", self.seed, 0, limits.SEED)
        check_whole("iterations", self.iterations, 1, limits.ITERATIONS)
        _check_number("tolerance", self.tolerance, 0)
        for switch in ("underflow", "divide_start"):
            _check_choice(switch.replace("_", "-"), getattr(self, switch), (False, True))
        if not isinstance(self.algorithm, str):
            raise InputError(N_("Give the algorithm by its name."))
        if self.data_seed is not None:
            check_whole("data-seed", self.data_seed, 0, limits.SEED)
        if self.covariance is not None:
            _check_choice("covariance", self.covariance, COVARIANCES)
        if self.k is not None:
            check_whole("k", self.k, 1, limits.CLUSTERS)
        if self.per_class is not None:
            check_whole("per-class", self.per_class, 0, limits.ROWS)
        if self.floor is not None:
            _check_number("floor", self.floor, 0, 1e6)
        if self.threshold is not None:
            _check_number("threshold", self.threshold)
        if self.rows not in (None, "all"):
            check_whole("rows", self.rows, 1, limits.ROWS)
        if self.start in GIVEN_STARTS and not getattr(self, f"start_{self.start}"):
            raise InputError(N_("The start “{start}” needs its values."), start=self.start)

    def changed(self, **changes: Any) -> Self:
        """A copy with other values, which may be spelled as loosely as Python callers like."""
        for name in changes:
            _check_choice("setting", name, NAMES)
        changes = {name: _plain(name, value) for name, value in changes.items()}
        if not isinstance(changes.get("start", ""), str):
            changes |= _given_start(changes.pop("start"))
        for kind in GIVEN_STARTS:
            if changes.get(f"start_{kind}") is not None:
                changes = {"k": None, **changes, "start": kind}  # A given start brings its own k.
        start = changes.get("start", self.start)
        unused: dict[str, Any] = {f"start_{kind}": None for kind in GIVEN_STARTS if kind != start}
        return replace(self, **(changes | unused))

    def differences(self, other: "Settings") -> list[str]:
        """The names of the settings in which the two differ."""
        return [name for name in NAMES if getattr(self, name) != getattr(other, name)]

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


NAMES = tuple(field.name for field in fields(Settings))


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
        array = np.asarray(value)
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


def unknown(kind: str, value: object, choices: Iterable[object]) -> InputError:
    """The refusal of a name that is not among the choices."""
    names = [str(choice) for choice in choices]
    return InputError(
        N_("Unknown {kind} “{value}”. Choose from: {choices}."),
        kind=kind,
        value=value,
        choices=", ".join(names[:30]) + (", …" if len(names) > 30 else ""),
    )


def _check_choice(
    name: str, value: object, allowed: Collection[object], offered: Collection[str] = ()
) -> None:
    if value not in allowed:
        raise unknown(name, value, offered or allowed)


def check_whole(name: str, value: object, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(
            N_("{name} must be a whole number from {low:,} to {high:,}, not {value}."),
            name=name,
            low=low,
            high=high,
            value=value,
        )


def _check_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> None:
    is_number = isinstance(value, Real)  # Not `isfinite`, which overflows on a huge integer.
    if not (is_number and abs(value) < 1e308 and low <= value <= high):
        raise InputError(
            N_("{name} must be a finite number from {low:g} to {high:g}, not {value}."),
            name=name,
            low=low,
            high=high,
            value=value,
        )
