"""The large parts of a run's steps: kept while there is room, and computed again if not.

Every step is a pure function of the one before, so what comes back is the same to the bit.
"""

from typing import Any, Generic, TypeVar

import numpy as np
from cachetools import LRUCache

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Ints, frozen
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.core.method import Assignment, Method, Parameters, Update
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.starts import Start
from centroidlab.algorithms.stepping.state import Edit, Phase, phase_at

T = TypeVar("T")

CACHE_BYTES = 64 * 2**20
"""Room for parameters, and as much again for labels. Statistics are needed only briefly."""


class _Shelf(Generic[T]):
    """Values by position. The least recently used go first, but a few always fit."""

    def __init__(self, room: int) -> None:
        self._values: LRUCache[int, T] = LRUCache(room, lambda value: min(_bytes(value), room // 4))
        self.get = self._values.get

    def put(self, position: int, value: T) -> T:
        self._values[position] = value
        return value

    def forget_from(self, first: int) -> None:
        for position in [position for position in self._values if position >= first]:
            del self._values[position]


def _bytes(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, Parameters):
        value = list(vars(value).values())
    return sum(map(_bytes, value)) if isinstance(value, (tuple, list)) else 0


class History:
    """An assign changes no parameter, so all are shelved where the parameters were made."""

    def __init__(self, method: Method, start: Start, edits: tuple[Edit, ...]) -> None:
        self._method = method
        self._first = method.initial(start.centres)
        self._first_labels = None if start.labels is None else frozen(start.labels)
        self._parameters: _Shelf[Parameters] = _Shelf(CACHE_BYTES)
        self._labels: _Shelf[Ints] = _Shelf(CACHE_BYTES)
        self._assignments: _Shelf[Assignment] = _Shelf(CACHE_BYTES // 4)
        self.branch(edits, 0)

    def branch(self, edits: tuple[Edit, ...], first: int) -> None:
        """Take other edits, which change the steps from position `first` on."""
        for edit in edits:
            check_edit(edit, self._method.data)
        self.edits = tuple(sorted(edits, key=lambda edit: edit.position))
        for shelf in (self._parameters, self._labels, self._assignments):
            shelf.forget_from(first)

    def phase(self, position: int) -> Phase:
        return phase_at(position, self.edits)

    def ids(self, position: int) -> tuple[int, ...]:
        earlier = [edit.ids for edit in self.edits if edit.position <= position]
        return earlier[-1] if earlier else tuple(range(len(self._first.centres)))

    def kept_parameters(self, position: int) -> Parameters | None:
        origin = self._origin(position)
        return self._parameters.get(origin) if origin else self._first

    def parameters(self, position: int) -> Parameters:
        missing = []
        while (parameters := self.kept_parameters(position)) is None:
            missing.append(self._origin(position))
            position = missing[-1] - 1
        for origin in reversed(missing):
            is_edit = self.phase(origin) == "edit"
            parameters = self._edit(origin) if is_edit else self.update(origin).parameters
        return parameters

    def assign(self, position: int) -> Assignment:
        """The assignment under the parameters at a position."""
        origin = self._origin(position)
        if (found := self._assignments.get(origin)) is None:
            found = self._assignments.put(origin, self._method.assign(self.parameters(origin)))
            self._labels.put(origin, frozen(found.labels))
        return found

    def update(self, position: int) -> Update:
        update = self._method.update(self.parameters(position - 1), self.assign(position - 1))
        self._parameters.put(position, update.parameters)
        return update

    def labels(self, position: int) -> Ints | None:
        if position == 0:
            return self._first_labels
        assigned = position - (self.phase(position) == "update")
        kept = self._labels.get(self._origin(assigned))
        return self.assign(assigned).labels if kept is None else kept

    def _origin(self, position: int) -> int:
        return position - (self.phase(position) == "assign")

    def _edit(self, position: int) -> Parameters:
        edit = next(edit for edit in self.edits if edit.position == position)
        old, old_ids = self.parameters(position - 1), self.ids(position - 1)
        origins = [old_ids.index(number) if number in old_ids else None for number in edit.ids]
        data, wanted = self._method.data, np.array(edit.centres)
        centres = data.scaled(wanted)
        for cluster, origin in enumerate(origins):
            if origin is not None:  # A value left alone must not be rounded by the change of units.
                same = wanted[cluster] == data.own_units(old.centres[origin])
                centres[cluster, same] = old.centres[origin, same]
        return self._parameters.put(position, self._method.edited(old, centres, origins))


def check_edit(edit: Edit, data: Sample) -> None:
    k, d = len(edit.ids), len(data.columns)
    if (
        edit.position < 1
        or not 1 <= k == len(set(edit.ids)) == len(edit.centres)
        or not all(0 <= number < limits.CLUSTERS for number in edit.ids)
        or any(len(centre) != d for centre in edit.centres)
        or not (np.abs(edit.centres) <= limits.MAGNITUDE).all()
    ):
        raise InputError(
            N_("An edit needs at least one centre, each with its own number and {d:,} values."), d=d
        )
    data.check_clusters(k)
