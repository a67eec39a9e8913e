"""Densities made ready for many rows at a time."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints, Rows, first_true
from centroidlab.algorithms.fast.sparse import PackedBits, Sparse


class Density(ABC):
    """A family's k densities, made ready for one set of parameters."""

    @abstractmethod
    def features(self, rows: Rows | Sparse) -> Any:
        """The rows in the form that both of the other methods take."""

    @abstractmethod
    def log_density(self, features: Any) -> Floats:
        """(k, m)"""

    @abstractmethod
    def moments(self, features: Any, shares: Floats) -> tuple[Floats, ...]:
        """The sums that the M-step needs, with (k, m) `shares` as the rows' weights."""

    def gathered(self, moments: tuple[Floats, ...]) -> tuple[Floats, ...]:
        """The moments of all chunks together, in the form that the M-step takes: k of each."""
        return moments


def normalise(log_joint: Floats) -> tuple[Floats, Floats, Ints]:
    """(k, m) log(weight × density) → responsibilities, each row's log-likelihood, labels.

    A row that is impossible in every cluster gets no shares, -inf and label 0. The argument is
    used up.
    """
    top = log_joint.max(axis=0)
    labels = first_true(log_joint == top)
    if top.min() == -np.inf:
        impossible = top == -np.inf
        log_joint[:, impossible] = 0
        shares, likelihood, _ = normalise(log_joint)
        shares[:, impossible], likelihood[impossible] = 0, -np.inf
        return shares, likelihood, labels
    log_joint -= top
    shares = _exp(log_joint)
    total = shares.sum(axis=0)
    shares *= 1 / total
    return shares, top + np.log(total), labels


def _exp(logs: Floats) -> Floats:
    """In place. Below -512 exp is several times slower, so there it is exp(x / 2) squared."""
    lowest = logs.min()
    if lowest > -512:
        return np.exp(logs, out=logs)
    logs *= 0.5
    if lowest < -1024:
        logs.clip(-500, 0, out=logs)
    return np.square(np.exp(logs, out=logs), out=logs)


class BernoulliDensity(Density):
    """log p(x) = Σ x log μ + (1 - x) log(1 - μ), arranged as one product with x."""

    def __init__(self, chances: Floats) -> None:
        # Without a floor a chance can be 0 or 1. Its logarithm is kept out of the product.
        self._never, self._always = chances == 0, chances == 1
        self._certain = bool(self._never.any() or self._always.any())
        log_on = np.log(np.where(self._never, 1, chances))
        log_off = np.log1p(-np.where(self._always, 0, chances))
        self._log_odds = log_on - log_off
        self._all_off = log_off.sum(axis=1, keepdims=True)

    @cached_property
    def _table(self) -> Floats:
        return PackedBits.table(self._log_odds)

    def features(self, rows: Rows | Sparse) -> Floats | PackedBits:
        if isinstance(rows, PackedBits) and not self._certain:
            return rows
        return np.asarray(rows.rows if isinstance(rows, Sparse) else rows, dtype=np.float64)

    def log_density(self, features: Floats | PackedBits) -> Floats:
        if isinstance(features, PackedBits):
            return np.asarray(features.times(self._table) + self._all_off)
        logs: Floats = self._log_odds @ features.T + self._all_off
        if self._certain:
            logs[self._never @ features.T + self._always @ (1 - features.T) > 0] = -np.inf
        return logs

    def moments(self, features: Floats | PackedBits, shares: Floats) -> tuple[Floats, ...]:
        return (features.sums(shares) if isinstance(features, PackedBits) else shares @ features,)
