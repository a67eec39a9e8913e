"""A mixture of binomial distributions: each cluster is a coin, and each value counts its heads.

`x` is (n, d) counts out of `trials`, `weights` (k,), `chances` (k, d), `responsibilities` (n, k).
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Rows
from centroidlab.algorithms.base.options import Whole
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.base.settings import Edit, Settings
from centroidlab.algorithms.centroids import Update
from centroidlab.algorithms.core.forms import Code, Line
from centroidlab.algorithms.core.method import register
from centroidlab.algorithms.core.mixture_options import (
    FIXED_CHANCES,
    HARD,
    START_WEIGHTS,
    TOLERANCE,
)
from centroidlab.algorithms.core.steps import Snapshot, Start
from centroidlab.algorithms.core.totals import Totals
from centroidlab.algorithms.data.counts import check_counts, is_counts
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.em import STOP_LINE, Components, Mixture, log_joint, normalise
from centroidlab.algorithms.fast.choice import tuned_binomial
from centroidlab.algorithms.fast.families import Plain


@lru_cache(8)
def log_coefficients(trials: int) -> Floats:
    """log C(trials, m) for each m: the number of orders in which m heads can come."""
    log_factorials = np.array([math.lgamma(m + 1) for m in range(trials + 1)])
    return np.asarray(log_factorials[-1] - log_factorials - log_factorials[::-1])


def log_ways(x: Rows, trials: int) -> Floats:
    """(n,) Σ log C(trials, x), which is the same for every coin."""
    return np.asarray(log_coefficients(trials)[x.astype(np.intp)].sum(axis=1))


def log_densities(x: Rows, chances: Floats, trials: int) -> Floats:
    """(n, k) Σ log C(trials, x) + x log p + (trials - x) log(1 - p)."""
    heads, tails = x @ np.log(chances).T, (float(trials) - x) @ np.log1p(-chances).T
    return np.asarray(log_ways(x, trials)[:, None] + heads + tails)


def e_step(x: Rows, weights: Floats, chances: Floats, trials: int) -> Floats:
    """The responsibilities: each weight × probability, over their sum for that row."""
    return normalise(log_joint(weights, log_densities(x, chances, trials)))


def m_step(x: Rows, responsibilities: Floats, trials: int) -> tuple[Floats, Floats]:
    """Each coin's weight, and its chance: its share of the heads over its share of the tosses."""
    sizes = responsibilities.sum(axis=0)
    return sizes / len(x), responsibilities.T @ x / (trials * sizes[:, None])


TRIALS = Whole(
    "trials",
    N_("Trials"),
    N_("Each value counts the successes in so many trials. Unless set, the largest count."),
    high=10**6,
)
LEAST_CHANCE = 1e-12
"""Chances stay this far from 0 and 1, where a logarithm would be infinite."""


@register("binomial")
class Binomial(Mixture):
    title = N_("EM · Binomial mixture")
    options = (TRIALS, START_WEIGHTS, FIXED_CHANCES, HARD, TOLERANCE)
    needs_counts = True
    centre_symbol = "p"
    recipe = (
        Line("start", N_("Choose k chances, and their weights"), r"p_j,\quad \pi_j"),
        Line(
            "assign",
            N_("E-step: share each point among the clusters"),
            r"r_{ij} \propto \pi_j\, p_j^{x_i} (1 - p_j)^{m - x_i}",
        ),
        STOP_LINE,
        Line(
            "update",
            N_("M-step: fit each cluster to its share, and repeat"),
            r"\pi_j = \frac{\sum_i r_{ij}}{n},\quad "
            r"p_j = \frac{\sum_i r_{ij}\, x_i}{m \sum_i r_{ij}}",
        ),
    )

    def __init__(self, data: Sample, settings: Settings) -> None:
        super().__init__(data, settings)
        self.trials = settings.trials
        plain = Plain(
            partial(log_densities, trials=self.trials), partial(m_step, trials=self.trials)
        )
        self.tuned = tuned_binomial(data, settings.k or 1, plain, self.trials, log_ways)

    @classmethod
    def check(cls, data: Sample, settings: Settings) -> None:
        check_counts(data, settings.trials)

    @classmethod
    def defaults(cls, data: Sample) -> dict[str, Any]:
        most = int(data.extent[1].max()) if data.derived(is_counts) else 1
        return super().defaults(data) | {"trials": min(max(most, 1), TRIALS.high)}

    def first(self, start: Callable[[], Start]) -> Snapshot:
        centres, labels = start()
        if self.settings.start == "centres":
            _check_chances(centres)
        else:  # A start in counts. One more head and tail (Laplace's rule) keep it from 0 and 1.
            centres = (centres + 1) / (self.trials + 2)
        return super().first(lambda: Start(centres, labels))

    def edited(self, last: Snapshot, edit: Edit) -> Snapshot:
        _check_chances(np.array(edit.centres))
        return super().edited(last, replace(edit, centres=_inside(np.array(edit.centres)).tolist()))

    def initial(self, centres: Floats) -> Components:
        return Components(_inside(centres), np.full(len(centres), 1 / len(centres)))

    def log_densities(self, parameters: Components, x: Rows) -> Floats:
        return log_densities(x, _inside(parameters.centres), self.trials)

    def code(self) -> Code:
        return self.code_of(log_densities, e_step, m_step)

    def e_step(self, parameters: Components, x: Rows) -> Floats:
        return e_step(x, parameters.weights, _inside(parameters.centres), self.trials)

    def m_step(self, responsibilities: Floats) -> tuple[Floats, None]:
        return m_step(self.data.x, responsibilities, self.trials)[1], None

    def fitted(self, weights: Floats, means: Floats, covariances: None) -> Update:
        return Update(Components(_inside(means), weights))

    def mean_log_densities(self, parameters: Components, totals: Totals) -> Floats:
        p, heads = parameters.centres, totals.means
        return np.asarray(
            self.trials * (heads * np.log(p) + (1 - heads) * np.log1p(-p)).sum(axis=1)
        )

    def generate(
        self, parameters: Components, cluster: int, count: int, rng: np.random.Generator
    ) -> Floats:
        chances = parameters.centres[cluster]
        return rng.binomial(self.trials, chances, (count, len(chances))).astype(np.float64)

    def centres(self, now: Snapshot) -> Floats:
        """Among the rows, a coin stands at the count that it expects."""
        return np.asarray(now.parameters.centres * self.trials)

    def own_centres(self, places: Floats) -> Floats:
        return np.asarray((places / self.trials).clip(0, 1))

    def counted_parameters(self, k: int) -> dict[str, int]:
        return {"weights": k - 1, "centres": k * len(self.data.columns)}


def _inside(chances: Floats) -> Floats:
    return np.asarray(chances.clip(LEAST_CHANCE, 1 - LEAST_CHANCE))


def _check_chances(chances: Floats) -> None:
    if outside := chances[(chances < 0) | (chances > 1)].tolist():
        raise InputError(
            N_("A binomial centre is a chance from 0 to 1, not {value:g}."), value=outside[0]
        )
