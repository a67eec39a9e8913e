"""What a run remembers of each step, and the full state that it hands out for one of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints, frozen
from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.base.problems import Notice
from centroidlab.algorithms.core.method import Method, Parameters
from centroidlab.algorithms.evaluation.scores import Scores, Tally

Phase = Literal["start", "assign", "update", "edit"]
Stop = Literal["converged", "limit"]


@dataclass(frozen=True)
class Edit:
    """Centres set by hand. It becomes the step at `position`, with the rows assigned afresh."""

    position: int
    centres: tuple[tuple[float, ...], ...]
    """In the data's own units."""
    ids: tuple[int, ...]
    """Each centre's cluster number. A number that was not there before is a new cluster."""


def phase_at(position: int, edits: Sequence[Edit]) -> Phase:
    """After the start, assigns and updates take turns. An edit stands in an assign's place."""
    anchor = 0
    for edit in edits:
        if anchor < edit.position <= position:
            anchor = edit.position
    if position == anchor:
        return "edit" if position else "start"
    return "update" if (position - (anchor or 1)) % 2 else "assign"


def moved_rows(old: Ints, old_ids: Sequence[int], new: Ints, new_ids: Sequence[int]) -> Ints:
    """The rows whose cluster differs between two sets of labels."""
    if old_ids != new_ids:
        old, new = np.take(old_ids, old), np.take(new_ids, new)
    return np.flatnonzero(old != new)


@dataclass(frozen=True, eq=False)
class Step:
    """The small part of a state, which a run keeps for every step."""

    position: int
    iteration: int
    phase: Phase
    ids: tuple[int, ...]
    """The number, and so the colour, of each cluster. Labels are indices into this."""
    objective: float | None
    changed: int | None
    """Rows that the last assign put in a new cluster; all of them, if they had none before."""
    tally: Tally | None
    notices: tuple[Notice, ...]
    stop: Stop | None
    seconds: float
    """Computing time from the start up to here."""

    @property
    def sizes(self) -> Ints | None:
        """(k,) the rows in each cluster."""
        return None if self.tally is None else self.tally.sizes

    @property
    def scores(self) -> Scores | None:
        """None without labels or without true classes."""
        return None if self.tally is None else self.tally.scores

    @property
    def is_traced(self) -> bool:
        """Whether this step gave the rows their labels, and so has a line in the trace."""
        return self.phase != "update" and self.tally is not None


@dataclass(frozen=True, eq=False, repr=False)
class State(Step):
    """Everything about one step. It never changes."""

    method: Method
    parameters: Parameters
    """In the algorithm's units."""
    assigned_by: Parameters | None
    """The parameters that gave the labels: the earlier ones, after an update."""
    compact_labels: Ints | None

    @cached_property
    def labels(self) -> Ints | None:
        """(n,) each row's cluster, or None at a start that has none."""
        labels = self.compact_labels
        return None if labels is None else frozen(labels.astype(np.intp))

    @cached_property
    def centres(self) -> Floats:
        """(k, d) in the data's own units."""
        return frozen(self.method.data.own_units(self.parameters.centres))

    @property
    def weights(self) -> Floats | None:
        """(k,) the mixing weights, in EM."""
        return self.parameters.weights

    @cached_property
    def covariances(self) -> Floats | None:
        """In Gaussian EM, in the data's own units: (k, d, d), or (k, d) for the diagonal alone."""
        spreads, unit = self.parameters.covariances, self.method.data.unit
        if spreads is None:
            return None
        return frozen(spreads * (np.outer(unit, unit) if spreads.ndim == 3 else unit**2))

    @cached_property
    def responsibilities(self) -> Floats | None:
        """(n, k) each cluster's share of each row, in EM from the first E-step on."""
        method, parameters = self.method, self.assigned_by
        if parameters is None or not method.soft:
            return None
        data, k = method.data, len(self.ids)
        chunks = data.chunks(method.width(k))
        shares = np.empty((len(data), k))
        parts = in_order(lambda at: method.responsibilities(parameters, data.x[at]), chunks)
        for chunk, part in zip(chunks, parts, strict=True):
            shares[chunk] = part.T
        return frozen(shares)
