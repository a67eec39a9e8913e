"""A mixture of Gaussians.

`x` is (n, d), `weights` (k,), `means` (k, d), `covariances` (k, d, d), `responsibilities` (n, k).
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Floats, Rows
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.centroids import Update
from centroidlab.algorithms.core.cards import Card, Moment
from centroidlab.algorithms.core.forms import Code, Line
from centroidlab.algorithms.core.marks import Gaussians, Mark
from centroidlab.algorithms.core.method import register
from centroidlab.algorithms.core.mixture_options import (
    COVARIANCE,
    FIXED,
    FLOOR,
    HARD,
    START_VARIANCES,
    START_WEIGHTS,
    TOLERANCE,
    check_variance_rows,
    given_covariance,
)
from centroidlab.algorithms.core.steps import Phase, Snapshot
from centroidlab.algorithms.core.totals import Totals
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.em import (
    E_STEP,
    STOP_LINE,
    Components,
    Mixture,
    log_joint,
    normalise,
)
from centroidlab.algorithms.fast.choice import tuned_gaussian
from centroidlab.algorithms.fast.families import Plain
from centroidlab.algorithms.working.mixture_cards import kmeans_card
from centroidlab.algorithms.working.mixture_notices import collapses


def log_densities(x: Rows, means: Floats, covariances: Floats) -> Floats:
    """(n, k) log N(x | μ, Σ).

    With the Cholesky factor, Σ = L Lᵀ, the exponent is -|z|² / 2 for z = L⁻¹(x - μ).
    """
    logs = []
    for mean, factor in zip(means, np.linalg.cholesky(covariances), strict=True):
        z = (x - mean) @ np.linalg.inv(factor).T
        log_determinant = 2 * np.log(factor.diagonal()).sum()
        logs.append(-((z**2).sum(axis=1) + log_determinant + len(mean) * np.log(2 * np.pi)) / 2)
    return np.column_stack(logs)


def e_step(x: Rows, weights: Floats, means: Floats, covariances: Floats) -> Floats:
    """The responsibilities: each weight × density, over their sum for that point."""
    return normalise(log_joint(weights, log_densities(x, means, covariances)))


def m_step(x: Rows, responsibilities: Floats) -> tuple[Floats, Floats, Floats]:
    """Each cluster's weight, mean and covariance, with every point counted by its share."""
    sizes = responsibilities.sum(axis=0)
    means = responsibilities.T @ x / sizes[:, None]
    covariances = [
        (shares * (x - mean).T) @ (x - mean) / size
        for shares, mean, size in zip(responsibilities.T, means, sizes, strict=True)
    ]
    return sizes / len(x), means, np.array(covariances)


# The same three for `diag` and `spherical`, where (k, d) variances stand for the covariances.


def log_densities_diagonal(x: Rows, means: Floats, variances: Floats) -> Floats:
    logs = [
        -((x - mean) ** 2 @ (1 / variance) + np.log(2 * np.pi * variance).sum()) / 2
        for mean, variance in zip(means, variances, strict=True)
    ]
    return np.column_stack(logs)


def e_step_diagonal(x: Rows, weights: Floats, means: Floats, variances: Floats) -> Floats:
    return normalise(log_joint(weights, log_densities_diagonal(x, means, variances)))


def m_step_diagonal(x: Rows, responsibilities: Floats) -> tuple[Floats, Floats, Floats]:
    sizes = responsibilities.sum(axis=0)
    means = responsibilities.T @ x / sizes[:, None]
    squares = [r @ (x - mean) ** 2 for r, mean in zip(responsibilities.T, means, strict=True)]
    return sizes / len(x), means, np.array(squares) / sizes[:, None]


@dataclass(frozen=True, eq=False)
class Normals(Components):
    covariances: Floats
    """(k, d, d), or (k, d) where only the diagonal is used. 0 for a constant column."""


@register("gaussian")
class Gaussian(Mixture):
    title = N_("EM · Gaussian mixture")
    options = (COVARIANCE, START_WEIGHTS, START_VARIANCES, FIXED, HARD, TOLERANCE, FLOOR)
    usual_start = "kmeans"
    phases: ClassVar = {
        "assign": E_STEP,
        "update": Phase(
            N_("M-step"),
            N_("Each cluster took the weight, mean and spread of its share of the {rows}."),
        ),
    }
    recipe = (
        Line(
            "start", N_("Choose k means, with equal weights"), r"\mu_j,\; \Sigma_j,\; \pi_j = 1/k"
        ),
        Line(
            "assign",
            N_("E-step: share each point among the clusters"),
            r"r_{ij} = \frac{\pi_j\, N(x_i \mid \mu_j, \Sigma_j)}"
            r"{\sum_l \pi_l\, N(x_i \mid \mu_l, \Sigma_l)}",
        ),
        STOP_LINE,
        Line(
            "update",
            N_("M-step: fit each cluster to its share, and repeat"),
            r"n_j = \sum_i r_{ij},\;\; \pi_j = \frac{n_j}{n},\;\; "
            r"\mu_j = \frac{1}{n_j} \sum_i r_{ij}\, x_i",
        ),
        Line(
            "update",
            "",
            r"\Sigma_j = \frac{1}{n_j} \sum_i r_{ij}\, (x_i - \mu_j)(x_i - \mu_j)^T",
        ),
    )

    def __init__(self, data: Sample, settings: Settings) -> None:
        super().__init__(data, settings)
        self._is_matrix = settings.covariance in ("full", "tied")
        plain = (
            (log_densities, m_step)
            if self._is_matrix
            else (log_densities_diagonal, m_step_diagonal)
        )
        self.tuned = tuned_gaussian(data, settings.k or 1, settings.covariance, Plain(*plain))
        variances = data.moments[1]
        self.varies = variances > 1e-290
        """(d,) for each column. A constant one has no density, so it is left out."""
        self._variances = variances * self.varies
        if settings.covariance == "spherical":
            self._variances = self._pooled(self._variances)
        # Many pixels hardly vary, so in images each gets a floor from all pixels together.
        scale = variances.mean() * self.varies if data.image_shape else self._variances
        self.floors = settings.floor * scale

    @classmethod
    def defaults(cls, data: Sample) -> dict[str, Any]:
        covariance, floor = ("diag", 0.1) if data.image_shape else ("full", 1e-6)
        return super().defaults(data) | {"covariance": covariance, "floor": floor}

    def initial(self, centres: Floats) -> Normals:
        k = len(centres)
        self._check_memory(k)
        spread = self._diagonal(self._variances + self.floors)
        return Normals(centres, np.full(k, 1 / k), np.array([spread] * k))

    def given(self, parameters: Normals, ids: Sequence[int], weights: Any, variances: Any) -> Any:
        """A cluster whose row of variances is empty keeps its own, unless they are tied."""
        parameters = super().given(parameters, ids, weights, variances)
        if variances is None:
            return parameters
        if len(variances) == 1 == len(self.varies):  # With one column, "1, 2" can only be "1; 2".
            variances = [[value] for value in variances[0]] or variances
        check_variance_rows(variances, len(ids))
        spreads, unit = parameters.covariances.copy(), self.data.unit
        rows = {j: row for j, row in enumerate(variances) if len(row)}
        for j, row in rows.items():
            spreads[j] = given_covariance(row, ids[j], unit, self.varies, self._is_matrix)
        if self.settings.covariance == "tied" and len(rows) == 1:
            spreads[:] = spreads[list(rows)]
        return replace(parameters, covariances=spreads)

    def with_centres(self, old: Any, centres: Floats, kept: dict[int, int]) -> Any:
        """Where no M-step will fit them, a new cluster takes the mean of the others' variances."""
        new: Any = super().with_centres(old, centres, kept)
        if "variances" not in self.fixed:
            return new
        usual = old.covariances.mean(axis=0)
        spreads = [old.covariances[kept[j]] if j in kept else usual for j in range(len(centres))]
        return replace(new, covariances=np.array(spreads))

    def code(self) -> Code:
        if self._is_matrix:
            return self.code_of(log_densities, e_step, m_step)
        return self.code_of(log_densities_diagonal, e_step_diagonal, m_step_diagonal)

    @np.errstate(over="ignore")  # Far enough away, the density is 0.
    def log_densities(self, parameters: Normals, x: Rows) -> Floats:
        find = log_densities if self._is_matrix else log_densities_diagonal
        return find(*self._varying(x, parameters))

    @np.errstate(over="ignore")
    def e_step(self, parameters: Normals, x: Rows) -> Floats:
        x, means, spreads = self._varying(x, parameters)
        return (e_step if self._is_matrix else e_step_diagonal)(
            x, parameters.weights, means, spreads
        )

    def m_step(self, responsibilities: Floats) -> tuple[Floats, Floats]:
        return (m_step if self._is_matrix else m_step_diagonal)(self.data.x, responsibilities)[1:]

    def fitted(self, weights: Floats, means: Floats, covariances: Floats) -> Update:
        varies = self.varies
        spreads = covariances * (np.outer(varies, varies) if self._is_matrix else varies)
        if self._is_matrix:  # Rounding must not leave the two halves of a matrix unequal.
            spreads = (spreads + spreads.transpose(0, 2, 1)) / 2
        if self.settings.covariance == "tied":
            spreads[:] = np.tensordot(weights, spreads, axes=1)
        elif self.settings.covariance == "spherical":
            spreads = self._pooled(spreads)
        means = np.where(varies, means, self.data.moments[0])
        floored = spreads + self._diagonal(self.floors)
        return Update(Normals(means, weights, floored), self._collapses(spreads))

    def mean_log_densities(self, parameters: Normals, totals: Totals) -> Floats:
        """-(log |Σ| + tr Σ⁻¹S) / 2, where S is the spread about the mean μ."""
        spreads = totals.about(parameters.centres).covariances
        assert spreads is not None
        own, spreads = self._of_varying(parameters.covariances), self._of_varying(spreads)
        if not self._is_matrix:
            return np.asarray((np.log(own) + spreads / own).sum(axis=1) / -2)
        traces = (np.linalg.inv(own) * spreads).sum(axis=(1, 2))
        return np.asarray((np.linalg.slogdet(own)[1] + traces) / -2)

    def _collapses(self, spreads: Floats) -> tuple[Notice, ...]:
        floor = self.settings.floor
        # Images are exempt: every component has some pixel that is blank in all its rows.
        is_exempt = self.data.image_shape and floor > 1e-12
        if is_exempt or "variances" in self.fixed or not self.varies.any():
            return ()
        return collapses(self._of_varying(spreads), self._variances[self.varies], floor)

    def counted_parameters(self, k: int) -> dict[str, int]:
        d = int(self.varies.sum())
        matrix = d * (d + 1) // 2
        spread = {"full": k * matrix, "tied": matrix, "diag": k * d, "spherical": k}
        return {"weights": k - 1, "centres": k * d, "variances": spread[self.settings.covariance]}

    def generate(
        self, parameters: Normals, cluster: int, count: int, rng: np.random.Generator
    ) -> Floats:
        rows = np.tile(parameters.centres[cluster], (count, 1))
        spread = self._varying(rows, parameters)[2][cluster]
        noise = rng.normal(size=(count, len(spread)))
        is_matrix = self._is_matrix
        rows[:, self.varies] += (
            noise @ np.linalg.cholesky(spread).T if is_matrix else noise * spread**0.5
        )
        return rows

    def facts(self, now: Snapshot) -> dict[str, Any]:
        unit = self.data.unit
        own = now.parameters.covariances * (np.outer(unit, unit) if self._is_matrix else unit**2)
        return super().facts(now) | {"covariances": own}

    def marks(self, now: Snapshot) -> Sequence[Mark]:
        are_round = self.settings.covariance == "spherical"
        return [Gaussians(now.parameters.weights, now.parameters.covariances, are_round)]

    def cards(self, moment: Moment) -> Sequence[Card]:
        return [*super().cards(moment), *kmeans_card(self, moment.now)]

    def column_costs(self, parameters: Normals, x: Floats) -> Floats:
        """For a full covariance, those of its diagonal."""
        spreads = parameters.covariances
        variances = np.diagonal(spreads, axis1=1, axis2=2) if self._is_matrix else spreads
        variances = np.where(self.varies, variances, 1)
        return np.asarray(((x - parameters.centres) ** 2 / variances + np.log(variances)) / 2)

    def _varying(self, x: Rows, parameters: Normals) -> tuple[Rows, Floats, Floats]:
        """The rows, the means and the covariances, without the constant columns."""
        varies, means, spreads = self.varies, parameters.centres, parameters.covariances
        if varies.all():
            return x, means, spreads
        return x[:, varies], means[:, varies], self._of_varying(spreads)

    def _of_varying(self, spreads: Floats) -> Floats:
        if (varies := self.varies).all():
            return spreads
        return spreads[:, varies][:, :, varies] if self._is_matrix else spreads[:, varies]

    def _check_memory(self, k: int) -> None:
        d = self.data.x.shape[1]
        if self._is_matrix and k * d * d > limits.COVARIANCE_CELLS:
            raise InputError(
                N_(
                    "{k:,} covariance matrices of {d:,} × {d:,} would not fit in memory. "
                    "Use the diagonal covariance, or fewer columns or clusters."
                ),
                k=k,
                d=d,
            )

    def _diagonal(self, variances: Floats) -> Floats:
        return np.diag(variances) if self._is_matrix else variances

    def _pooled(self, variances: Floats) -> Floats:
        """Every column that varies gets the mean of their variances."""
        mean = variances.sum(axis=-1, keepdims=True) / max(self.varies.sum(), 1)
        return np.asarray(self.varies * mean)
