"""Array types, and the few array idioms that several modules share."""

import operator
from collections.abc import Iterable
from functools import reduce
from typing import Any, TypeVar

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


def total(parts: Iterable[A]) -> A:
    """The sum of arrays, added in the order given."""
    return reduce(operator.add, parts)


def places_of(shares: Floats, lengths: Floats) -> Ints:
    """Lay `lengths` end to end, and find the one that each share of the total falls in."""
    if len(lengths) <= 20_000:
        ends = lengths.cumsum()
        return np.asarray(ends[:-1].searchsorted(shares * ends[-1], side="right"))
    # A running sum is slow, so it is taken over blocks, and then only inside the chosen ones.
    ends = np.append(0, np.add.reduceat(lengths, np.arange(0, len(lengths), 1024)).cumsum())
    blocks = ends[1:-1].searchsorted(ways := shares * ends[-1], side="right")
    inside = [
        lengths[1024 * block :][:1024].cumsum()[:-1].searchsorted(way, side="right")
        for block, way in zip(blocks, ways - ends[blocks], strict=True)
    ]
    return np.asarray(1024 * blocks + inside)


def spread_over(count: int, most: int) -> slice:
    """At most `most` of `count` rows, evenly spaced: for estimates that need not be exact."""
    return slice(None, None, -(-count // most))


def is_masked(values: object) -> bool:
    """Whether this is a masked array with hidden values, which `np.asarray` would uncover."""
    return isinstance(values, np.ndarray) and bool(np.any(getattr(values, "mask", False)))
