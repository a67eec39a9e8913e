"""What every kind of homework is: it draws a fair problem, and words its sheet and its key."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_uppercase
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from centroidlab.algorithms import Dataset, InputError, Run, Settings, State
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.options import foreign_options
from centroidlab.algorithms.base.problems import N_, check_choice, check_whole
from centroidlab.algorithms.core.forms import Table
from centroidlab.algorithms.core.method import method_named
from centroidlab.algorithms.data.dataset import Text
from centroidlab.algorithms.data.distances import DISTANCE, squared
from centroidlab.resources.report.sentences import heading

LETTERS = ascii_uppercase
"""The points' names."""
HAND_DISTANCES = ("euclidean", "manhattan")
DECIMALS = 2
"""Of the answers."""
UNUSED = "\0"
"""A cell of a blank table in which nothing is to be written."""


class Span(NamedTuple):
    """What a whole-number setting may be, so that the work can be done by hand and fits a page."""

    low: int
    usual: int
    high: int


class Section(NamedTuple):
    """Tables that belong together, under a title that may be empty."""

    title: str
    tables: Sequence[Table]


@dataclass(frozen=True, eq=False)
class Problem:
    points: Floats
    """(n, 1) or (n, 2) whole numbers."""
    settings: Settings

    @cached_property
    def dataset(self) -> Dataset:
        names = {"point": Text.of(list(LETTERS[: len(self.points)]))}
        columns = ("x", "y")[: self.points.shape[1]]
        return Dataset("homework", self.points, columns, names, row_names="point")

    @cached_property
    def run(self) -> Run:
        return Run(self.dataset, self.settings)


class Kind(ABC):
    algorithm: ClassVar[str]
    title: ClassVar[str]
    spans: ClassVar[Mapping[str, Span]]
    """The whole-number settings that it follows."""
    options: ClassVar[Mapping[str, Any]] = {}
    """The other settings that it follows, each with its value unless set."""
    advice: ClassVar[str] = N_("Try more points (--rows) or fewer clusters.")
    """For settings that leave too few fair problems."""
    card: ClassVar[str] = ""
    """The method's card that students draw too, if any. The sheet leaves room for it."""
    card_title: ClassVar[str] = N_("Working")
    """Over the room that is left on the sheet."""
    top = 10
    """The points' values run from 0 to this."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        """`given` holds keywords of `Run`. Those of other methods are ignored, as in a run."""
        followed = {"algorithm", "seed", *self.spans, *self.options}
        unread = {"k", "start"} - set(method_named(self.algorithm).reads)
        for name in sorted(given.keys() - followed - unread - set(foreign_options(self.algorithm))):
            raise InputError(
                N_("Homework makes its own data and start, so it cannot follow {flag}. For this "
                   "method it follows: {flags}."),
                flag=flag(name),
                flags=", ".join(map(flag, [*self.spans, *self.options, "seed"])),
            )  # fmt: skip
        usual = {name: span.usual for name, span in self.spans.items()} | dict(self.options)
        chosen = usual | {name: given[name] for name in followed & given.keys()}
        for name, span in self.spans.items():
            check_whole(flag(name), chosen[name], span.low, span.high)
        check_choice("distance", chosen.get("distance", DISTANCE.default), HAND_DISTANCES)
        self.settings = Settings().changed(**chosen | {"algorithm": self.algorithm, "rows": None})
        self.rows: int = chosen["rows"]
        self.k = self.settings.k or 0

    # The problem

    @abstractmethod
    def attempt(self, random: np.random.Generator) -> Problem | None:
        """A problem at random, or None if it turned out too easy, too hard or too close a call."""

    def essence(self, problem: Problem) -> Hashable:
        """Equal for problems that are the same but for names, a shift, a turn or a mirror."""
        return shape_of(problem.points)

    def answer(self, problem: Problem) -> State:
        """The step at which the student stops."""
        return problem.run.finish()

    def scattered(self, random: np.random.Generator) -> Floats:
        """(n, 2) different places on the grid."""
        cells = random.permutation((self.top + 1) ** 2)[: self.rows]
        return np.column_stack(np.divmod(cells, self.top + 1)).astype(np.float64)

    # The sheet. Nothing in it may depend on the answer, not even the size of a table.

    @abstractmethod
    def task(self, problem: Problem) -> list[str]:
        """Paragraphs."""

    def given(self, problem: Problem) -> list[Table]:
        columns = zip(problem.dataset.columns, problem.points.T, strict=True)
        lines = [[name, *(f"{value:g}" for value in values)] for name, values in columns]
        return [table("", [_("Point"), *self.names], lines)]

    @abstractmethod
    def blanks(self) -> list[Table]:
        """The tables to fill in, which are the same for everyone."""

    @property
    def names(self) -> str:
        return LETTERS[: self.rows]

    # The key

    @abstractmethod
    def results(self, problem: Problem) -> list[Table]:
        """What a marker looks for. Every variant's tables have the same heads and first column."""

    def working(self, problem: Problem) -> list[Section]:
        """The worksheet of each iteration."""
        run, end = problem.run, self.answer(problem).position
        return [
            Section(heading(run.method, step), run.method.worksheet(run.at(step.position).snapshot))
            for step in run.steps[1 : end + 1]
            if step.is_traced
        ]


def flag(setting: str) -> str:
    return "-k" if setting == "k" else f"--{setting.replace('_', '-')}"


def shape_of(points: Floats) -> Hashable:
    """Each point's distances to the others, in an order that does not depend on the points'."""
    return tuple(sorted(map(tuple, np.sort(squared(points, points).round(6)).tolist())))


def is_near_edge(values: ArrayLike, decimals: int = DECIMALS, margin: float = 0.05) -> bool:
    """Whether any rounds either way, like 2.125. `margin` is in the last place's units."""
    return bool((abs(np.multiply(values, 10**decimals) % 1 - 0.5) <= margin).any())


def lead(costs: Floats) -> float:
    """The least by which a row's smallest value, along the last axis, beats its second smallest."""
    ordered = np.sort(costs)
    return float((ordered[..., 1] - ordered[..., 0]).min())


def table(title: str, header: Sequence[str], lines: Sequence[Sequence[str]]) -> Table:
    return Table(title, header, len(lines), lines.__getitem__)


def blank(title: str, header: Sequence[str], firsts: Iterable[object]) -> Table:
    """A table with only its first column filled in."""
    return table(title, header, [[str(first), *[""] * (len(header) - 1)] for first in firsts])


def members(is_member: ArrayLike) -> str:
    return ", ".join(LETTERS[row] for row in np.flatnonzero(is_member))


def rounded(values: Iterable[float]) -> list[str]:
    return [f"{value:.{DECIMALS}f}" for value in values]


def distance_note(settings: Settings) -> str:
    if settings.distance == "manhattan":
        return _("Use Manhattan distance: |x − x′| + |y − y′|.")
    return _("Use Euclidean distance.")
