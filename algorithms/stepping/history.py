"""A run's snapshots: kept while there is room, and computed again if not.

Every step is a pure function of the one before, so what comes back is the same to the bit.
"""

from dataclasses import is_dataclass, replace
from typing import Any

import numpy as np
from cachetools import LRUCache

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import frozen
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.base.settings import Edit
from centroidlab.algorithms.core.method import Method
from centroidlab.algorithms.core.steps import Snapshot

CACHE_BYTES = 128 * 2**20
"""The size of each of the two caches. Consecutive steps share arrays, so about half is really used.
"""


def _bytes(value: Any) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    if is_dataclass(value):
        value = list(vars(value).values())
    is_nested = isinstance(value, tuple | list) and value and not isinstance(value[0], int)
    return sum(map(_bytes, value)) if is_nested else 0


def _size(snapshot: Snapshot) -> int:
    """However large they are, a few snapshots always fit."""
    size = _bytes(snapshot.parameters) + max(_bytes(snapshot.labels), _bytes(snapshot.work))
    return min(size, CACHE_BYTES // 4)


class History:
    def __init__(self, method: Method, first: Snapshot, edits: tuple[Edit, ...]) -> None:
        self._method, self._first = method, first
        self._whole: LRUCache[int, Snapshot] = LRUCache(CACHE_BYTES, _size)
        self._bare: LRUCache[int, Snapshot] = LRUCache(CACHE_BYTES, _size)
        """Without their labels, which lets far more of them fit."""
        self._keep(first)
        self.branch(edits, 1)

    def branch(self, edits: tuple[Edit, ...], first: int) -> None:
        """Take other edits, which change the steps from position `first` on."""
        for edit in edits:
            check_edit(edit, self._method)
        self.edits = {edit.position: edit for edit in sorted(edits, key=lambda e: e.position)}
        for cache in (self._whole, self._bare):
            for position in [position for position in cache if position >= first]:
                del cache[position]

    def kept(self, position: int) -> Snapshot | None:
        """What is at hand of a position without computing: enough for the next step."""
        return (self._whole.get(position) or self._bare.get(position)) if position else self._first

    def at(self, position: int) -> Snapshot:
        if (now := self._whole.get(position) if position else self._first) is not None:
            return now
        earlier = position - 1
        while (now := self.kept(earlier)) is None:
            earlier -= 1
        while now.position < position:
            checkpoint()
            edit = self.edits.get(now.position + 1)
            made = self._method.edited(now, edit) if edit else self._method.next(now)
            now = self._keep(replace(made, position=now.position + 1))
        return now

    def _keep(self, now: Snapshot) -> Snapshot:
        if now.labels is not None:
            frozen(now.labels)
        self._whole[now.position] = now
        if self._method.parameters_suffice:
            self._bare[now.position] = Snapshot(
                now.phase, now.ids, now.parameters, position=now.position
            )
        return now


def check_edit(edit: Edit, method: Method) -> None:
    data = method.data
    k, d = len(edit.ids), len(data.columns)
    if (
        edit.position < 1
        or not 1 <= k == len(set(edit.ids)) == len(edit.centres)
        or not all(0 <= number < limits.CLUSTERS for number in edit.ids)
        or any(len(centre) != d for centre in edit.centres)
        or not (np.abs(edit.centres) <= limits.MAGNITUDE).all()
    ):
        raise InputError(
            N_("An edit needs a centre or more, each with its own number and of length {d:,}."), d=d
        )
    data.check_clusters(k)
    own = {option.name for option in method.options}
    if edit.weights and "start_weights" not in own:
        raise InputError(N_("This method has no weights to set."))
    if edit.variances and "start_variances" not in own:
        raise InputError(N_("This method has no variances to set."))
