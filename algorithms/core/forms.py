"""The forms in which a method shows its work: a recipe, an explanation and tables."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from centroidlab.algorithms.base.arrays import Floats

Code = dict[str, list[Callable[..., object]]]
"""For a phase of the recipe, the functions that do its work."""


class Line(NamedTuple):
    """One line of a method as a textbook prints it."""

    phase: str
    """The phase that lights it, or "start" or "stop"."""
    text: str
    formula: str = ""
    """LaTeX"""


class Sum(NamedTuple):
    """One line of working."""

    cluster: int
    """An index."""
    working: str
    result: str
    bar: float | None = None
    """From 0 to 1."""
    wins: bool = False


class Picture(NamedTuple):
    caption: str
    pixels: Floats
    """(d,) in the data's own units, or for evidence from -1 (against) to 1 (for)."""
    is_evidence: bool = False


@dataclass(frozen=True, eq=False)
class Explanation:
    """What the inspector says about a row or a cluster."""

    how: str
    sums: tuple[Sum, ...] = ()
    pictures: tuple[Picture, ...] = ()
    footnote: str = ""
    mean: Floats | None = None
    """(d,) for a cluster, where its centre is headed, in the scaled units."""
    title: str = ""
    """The inspector fills this in."""


class Table(NamedTuple):
    """Its lines are worked out as they are asked for, so there may be any number."""

    title: str
    header: Sequence[str]
    length: int
    line: Callable[[int], Sequence[str]]

    def lines(self) -> Iterator[Sequence[str]]:
        yield self.header
        yield from map(self.line, range(self.length))
