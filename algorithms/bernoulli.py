"""A mixture of Bernoulli distributions: each cluster has a chance of a 1 in each column.

`x` is (n, d) of 0s and 1s, `weights` (k,), `chances` (k, d), and `responsibilities` (n, k).
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Rows
from centroidlab.algorithms.base.options import Switch
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.centroids import Update
from centroidlab.algorithms.core.forms import Code, Line
from centroidlab.algorithms.core.method import register
from centroidlab.algorithms.core.mixture_options import (
    CHANCE_FLOOR,
    FIXED_CHANCES,
    HARD,
    START_WEIGHTS,
    TOLERANCE,
)
from centroidlab.algorithms.core.steps import Snapshot, Start
from centroidlab.algorithms.core.totals import Totals
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.em import (
    STOP_LINE,
    Components,
    Mixture,
    log_joint,
    normalise,
)
from centroidlab.algorithms.fast.choice import tuned_bernoulli
from centroidlab.algorithms.fast.families import Plain


def log_densities(x: Rows, chances: Floats) -> Floats:
    """(n, k) Σ x log μ + (1 - x) log(1 - μ)."""
    # 0 × log 0 must count as 0, so chances of exactly 0 or 1 are handled apart: their logarithm
    # is taken of 1 instead, and a row that such a chance rules out gets -inf afterwards.
    never, always = chances == 0, chances == 1
    on, off = np.log(chances + never), np.log1p(always - chances)
    logs = x @ (on - off).T + off.sum(axis=1)  # x on + (1 - x) off, in one product
    if never.any() or always.any():
        logs[(x == 1) @ never.T | (x == 0) @ always.T] = -np.inf
    return np.asarray(logs)


def e_step(x: Rows, weights: Floats, chances: Floats) -> Floats:
    """The responsibilities: each weight × probability, over their sum for that row."""
    return normalise(log_joint(weights, log_densities(x, chances)))


def m_step(x: Rows, responsibilities: Floats) -> tuple[Floats, Floats]:
    """Each cluster's weight and chances, with every row counted by its share."""
    sizes = responsibilities.sum(axis=0)
    return sizes / len(x), responsibilities.T @ x / sizes[:, None]


SMALLEST_LOG = -745.13
"""The logarithm below which a float64 becomes 0."""

UNDERFLOW = Switch(
    "underflow",
    N_("Let products underflow"),
    N_("For teaching: a probability too small for float64 counts as 0."),
    when_off=N_("Logarithms"),
    rare=True,
)
DIVIDE_START = Switch(
    "divide_start",
    N_("Divide the start by its sum"),
    N_("For the replays: divide each starting mean by its own sum."),
    rare=True,
)


@register("bernoulli")
class Bernoulli(Mixture):
    title = N_("EM · Bernoulli mixture")
    options = (START_WEIGHTS, FIXED_CHANCES, HARD, TOLERANCE, CHANCE_FLOOR, UNDERFLOW, DIVIDE_START)
    needs_binary = True
    trials = 1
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

    def __init__(self, data: Sample, settings: Settings) -> None:
        super().__init__(data, settings)
        if settings.floor >= 0.5:
            raise InputError(N_("In Bernoulli EM the floor is a probability, below 0.5."))
        self._lowest = SMALLEST_LOG if settings.underflow else -np.inf
        self.tuned = tuned_bernoulli(
            data, settings.k or 1, self._lowest, Plain(log_densities, m_step)
        )

    @classmethod
    def defaults(cls, data: Sample) -> dict[str, Any]:
        return super().defaults(data) | {"floor": 1e-10}

    def first(self, start: Callable[[], Start]) -> Snapshot:
        centres, labels = start()
        if self.settings.divide_start:
            sums = centres.sum(axis=1, keepdims=True)
            centres = centres / np.where(sums > 0, sums, 1)
        return super().first(lambda: Start(centres, labels))

    def initial(self, centres: Floats) -> Components:
        return Components(self._floored(centres), np.full(len(centres), 1 / len(centres)))

    def log_densities(self, parameters: Components, x: Rows) -> Floats:
        return log_densities(x, parameters.centres)

    def costs(self, parameters: Components, x: Rows) -> Floats:
        costs = super().costs(parameters, x)
        return np.where(-costs < self._lowest, np.inf, costs)

    def code(self) -> Code:
        return self.code_of(log_densities, e_step, m_step)

    def e_step(self, parameters: Components, x: Rows) -> Floats:
        if self.settings.underflow:
            return normalise(-self.costs(parameters, x))
        return e_step(x, parameters.weights, parameters.centres)

    def m_step(self, responsibilities: Floats) -> tuple[Floats, None]:
        return m_step(self.data.x, responsibilities)[1], None

    def fitted(self, weights: Floats, means: Floats, covariances: None) -> Update:
        return Update(Components(self._floored(means), weights))

    def mean_log_densities(self, parameters: Components, totals: Totals) -> Floats:
        chances, ones = parameters.centres, totals.means
        on, off = np.log(chances + (chances == 0)), np.log1p((chances == 1) - chances)
        return np.asarray((ones * on + (1 - ones) * off).sum(axis=1))

    def counted_parameters(self, k: int) -> dict[str, int]:
        """A column that never varies has nothing to fit."""
        low, high = self.data.extent
        return {"weights": k - 1, "centres": k * int((low < high).sum())}

    def generate(
        self, parameters: Components, cluster: int, count: int, rng: np.random.Generator
    ) -> Floats:
        chances = parameters.centres[cluster]
        return np.asarray(rng.random((count, len(chances))) < chances, dtype=np.float64)

    def tiles(self, now: Snapshot) -> Floats:
        """A start that was divided by its sum is too faint to see, so it is brightened."""
        chances = super().tiles(now)
        if self.settings.divide_start and now.position < 2:
            return np.asarray(chances / np.maximum(chances.max(axis=1, keepdims=True), 1e-30))
        return chances

    def column_costs(self, parameters: Components, x: Floats) -> Floats:
        chances = np.where(x > 0.5, parameters.centres, 1 - parameters.centres)
        return -np.log(np.maximum(chances, 1e-10))

    def _floored(self, chances: Floats) -> Floats:
        return np.asarray(np.clip(chances, self.settings.floor, 1 - self.settings.floor))
