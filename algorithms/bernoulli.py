"""A mixture of Bernoulli distributions: each cluster has a chance of a 1 in each column."""

from functools import cached_property
from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Rows
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.core.method import Line, Parameters, Update
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.em import STOP_LINE, Density, Mixture
from centroidlab.algorithms.fast.sparse import PackedBits, Sparse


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


class Bernoulli(Mixture):
    title = N_("EM · Bernoulli mixture")
    recipe = (
        Line("start", N_("Choose k means, with equal weights"), r"\mu_j,\quad \pi_j = 1/k"),
        Line(
            "assign",
            N_("E-step: share each point among the clusters"),
            r"r_{ij} \propto \pi_j \prod_d \mu_{jd}^{x_{id}} (1 - \mu_{jd})^{1 - x_{id}}",
        ),
        STOP_LINE,
        Line(
            "update",
            N_("M-step: fit each cluster to its share, and repeat"),
            r"\pi_j = \frac{\sum_i r_{ij}}{n},\quad "
            r"\mu_j = \frac{\sum_i r_{ij}\, x_i}{\sum_i r_{ij}}",
        ),
    )
    options = ("tolerance", "floor", "underflow", "divide_start")
    needs_binary = True

    def __init__(self, data: Sample, settings: Settings) -> None:
        super().__init__(data, settings)
        self._floor = settings.floor or 0.0
        if self._floor >= 0.5:
            raise InputError(N_("In Bernoulli EM the floor is a probability, below 0.5."))

    @classmethod
    def defaults(cls, data: Sample) -> dict[str, Any]:
        return {"floor": 1e-10}

    def initial(self, centres: Floats) -> Parameters:
        return Parameters(self._floored(centres), np.full(len(centres), 1 / len(centres)))

    def prepare(self, parameters: Parameters) -> Density:
        return BernoulliDensity(parameters.centres)

    def maximise(self, old: Parameters, sizes: Floats, moments: tuple[Floats, ...]) -> Update:
        return Update(Parameters(self._floored(moments[0] / sizes[:, None])))

    def _floored(self, chances: Floats) -> Floats:
        return np.clip(chances, self._floor, 1 - self._floor)

    def free_parameters(self, k: int) -> int:
        return k * len(self.data.columns) + k - 1

    def generate(self, parameters: Parameters, cluster: int, count: int, seed: int) -> Floats:
        chances = parameters.centres[cluster]
        draws = np.random.default_rng([seed, cluster]).random((count, len(chances)))
        return np.asarray(draws < chances, dtype=np.float64)

    def width(self, k: int) -> int:
        return max(k, len(self.data.columns))

    def sparse_form(self, k: int) -> type[Sparse] | None:
        return PackedBits if PackedBits.suits(self.data.x, k) else None
