"""What a method makes at each step, and the part of it that a run keeps for good."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.problems import Notice
from centroidlab.algorithms.evaluation.scores import Scores, Tally

NOISE = -1
"""The label of a row that is in no cluster."""
Stop = Literal["converged", "cycle", "limit"]


class Phase(NamedTuple):
    """A kind of step. The names "start" and "edit" are taken."""

    title: str
    """On the main button, and over the sentence."""
    story: str
    """What it did, with `{row}` and `{rows}` for what the data's rows are called."""
    assigns: bool = False
    """It gives the rows their clusters. Each such step counts as an iteration."""
    keeps_objective: bool = False
    """It cannot change the objective, as EM's E-step cannot."""


class Start(NamedTuple):
    centres: Floats
    labels: Ints | None = None


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Where a method stands after a step. Nothing in it may change afterwards."""

    phase: str
    ids: tuple[int, ...]
    """The number, and so the colour, of each cluster. There may be none."""
    parameters: Any = None
    """Whatever the method carries from step to step, in the scaled units."""
    labels: Ints | None = None
    """(n,) each row's place in `ids`, or `NOISE`. None until the rows have clusters."""
    objective: float | None = None
    notices: tuple[Notice, ...] = ()
    assigned_by: Any = None
    """The parameters that gave the labels."""
    work: Any = None
    """What the next step may reuse, rather than compute it again."""
    position: int = 0
    """On the timeline. The run fills this in."""
    lower_bound: float | None = None
    """In EM, for these responsibilities and parameters."""


@dataclass(frozen=True, eq=False)
class Step:
    """The small part of a snapshot, with its counts."""

    position: int
    iteration: int
    phase: str
    ids: tuple[int, ...]
    objective: float | None
    is_traced: bool
    """Whether this step gave the rows their labels, and so has a line in the trace."""
    changed: int | None
    """Rows that the last assign put in a new cluster; all of them, if they had none before."""
    tally: Tally | None
    notices: tuple[Notice, ...]
    stop: Stop | None
    seconds: float
    """Computing time from the start up to here."""
    lower_bound: float | None = field(default=None, kw_only=True)
    """In EM, from the first E-step on. After an E-step it equals the objective."""

    @property
    def sizes(self) -> Ints | None:
        """(k,) the rows in each cluster."""
        return None if self.tally is None else self.tally.sizes

    @property
    def scores(self) -> Scores | None:
        """None without labels or without true classes."""
        return None if self.tally is None else self.tally.scores
