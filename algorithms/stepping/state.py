"""The full state that a run hands out for one step, and the steps that will follow it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints, frozen
from centroidlab.algorithms.core.method import Method
from centroidlab.algorithms.core.steps import NOISE, Snapshot, Step
from centroidlab.algorithms.working.means import member_means


@dataclass(frozen=True, eq=False, repr=False)
class State(Step):
    """Everything about one step. It never changes."""

    method: Method
    snapshot: Snapshot

    @cached_property
    def labels(self) -> Ints | None:
        """(n,) each row's cluster, or -1 for noise. None at a start that has none."""
        labels = self.snapshot.labels
        return None if labels is None else frozen(labels.astype(np.intp))

    @cached_property
    def scaled_centres(self) -> Floats:
        """(k, d) as the method sees them; (0, d) if it has none."""
        centres = self.method.centres(self.snapshot)
        return np.empty((0, len(self.method.data.columns))) if centres is None else centres

    @cached_property
    def centres(self) -> Floats | None:
        """(k, d) in the data's own units."""
        centres = self.method.centres(self.snapshot)
        return None if centres is None else frozen(self.method.own_centres(centres))

    @cached_property
    def typical(self) -> Floats:
        """(k, d) in the data's own units: each cluster's centre, or else its members' mean."""
        if self.centres is not None:
            return self.centres
        return self.method.data.own_units(
            np.nan_to_num(member_means(self.method, self.snapshot)[1])
        )

    @cached_property
    def facts(self) -> dict[str, Any]:
        """The method's own results, by name."""
        found = self.method.facts(self.snapshot)
        return {name: frozen(v) if isinstance(v, np.ndarray) else v for name, v in found.items()}

    @property
    def weights(self) -> Floats | None:
        """(k,) the mixing weights, in EM."""
        return self.facts.get("weights")

    @property
    def covariances(self) -> Floats | None:
        """In Gaussian EM, in the data's own units: (k, d, d), or (k, d) for the diagonal alone."""
        return self.facts.get("covariances")

    @property
    def is_soft(self) -> bool:
        return self.method.is_soft(self.snapshot)

    @cached_property
    def responsibilities(self) -> Floats | None:
        """(n, k) each cluster's share of each row, in EM from the first E-step on."""
        if not self.is_soft:
            return None
        shares = np.empty((len(self.method.data), len(self.ids)))
        self.method.share_out(self.snapshot, shares.__setitem__)
        return frozen(shares)


def moved_rows(old: Snapshot, new: Snapshot) -> Ints:
    """The rows whose cluster differs between two snapshots with labels."""
    assert old.labels is not None
    assert new.labels is not None
    if old.ids == new.ids:
        return np.flatnonzero(old.labels != new.labels)
    before, after = np.array([*old.ids, NOISE])[old.labels], np.array([*new.ids, NOISE])[new.labels]
    return np.flatnonzero(before != after)


@dataclass(frozen=True)
class Timeline:
    """A run's phases: known as far as it has come, and foreseen beyond that."""

    method: Method
    steps: Sequence[Step]
    edited: Collection[int]
    """The positions of its hand edits."""

    def phase_at(self, position: int) -> str:
        phase = self.steps[min(position, len(self.steps) - 1)].phase
        for later in range(len(self.steps), position + 1):
            phase = "edit" if later in self.edited else self.method.phase_after(phase, later - 1)
        return phase

    def played_after(self, position: int) -> int:
        """The position that Play goes to."""
        position += 1
        while not self.method.is_played(self.phase_at(position), position):
            position += 1
        return position

    def stride_from(self, position: int) -> int:
        """The position that Iterate goes to."""
        while True:
            position += 1
            phase = self.phase_at(position)
            if phase == "edit" or self.method.ends_stride(phase, position):
                return position
