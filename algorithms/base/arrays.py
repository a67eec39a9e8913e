"""Array types, and the few array idioms that several modules share."""

import operator
from collections.abc import Iterable
from functools import reduce
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Singles = NDArray[np.float32]
Flags = NDArray[np.bool_]
Rows = NDArray[Any]
"""Data, (n, d): uint8 where the source is (pixels), otherwise float64."""
Some = slice | Ints
"""Some of the rows: a run of them, or their numbers."""

LABEL = np.int16
"""How a row's cluster is stored."""

A = TypeVar("A", bound=NDArray[Any])


def frozen(array: A) -> A:
    """Make an array read-only, so that a state can hand it out without copying."""
    array.flags.writeable = False
    return array


def pick(array: A, rows: Some) -> A:
    """`array[rows]`, several times more quickly where the rows are short."""
    return cast(A, array[rows] if isinstance(rows, slice) else array.take(rows, axis=0))


def within(rows: Some, places: Some) -> Any:
    """Those of `rows` that are at `places` among them. Two slices give a slice."""
    if not isinstance(rows, slice):
        return pick(rows, places)
    if isinstance(places, slice):
        return slice(rows.start + places.start, rows.start + places.stop)
    return places + rows.start


def count_of(rows: Some) -> int:
    return int(rows.stop - rows.start) if isinstance(rows, slice) else len(rows)


def joined(parts: Iterable[Ints]) -> Ints:
    """Lists of rows, end to end. There may be none."""
    return np.concatenate([np.empty(0, dtype=np.intp), *parts])


def total(parts: Iterable[A]) -> A:
    """The sum of arrays, added in the order given."""
    return reduce(operator.add, parts)


def first_true(mask: Flags) -> Ints:
    """The lowest true index in each column of a (k, m) mask; every column must have one.

    `argmax(axis=0)` gives the same, several times more slowly.
    """
    k = len(mask)
    rank: Ints = np.arange(k, 0, -1, dtype=np.uint8 if k < 256 else np.uint16)
    highest: Ints = (mask.view(np.uint8) * rank[:, None]).max(axis=0)
    return k - highest


def spread_over(count: int, most: int) -> slice:
    """At most `most` of `count` rows, evenly spaced: for estimates that need not be exact."""
    return slice(None, None, -(-count // most))


def is_masked(values: object) -> bool:
    """Whether this is a masked array with hidden values, which `np.asarray` would lay bare."""
    return isinstance(values, np.ndarray) and bool(np.any(getattr(values, "mask", False)))
