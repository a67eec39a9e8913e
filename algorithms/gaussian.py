"""A mixture of Gaussians, with full, tied, diagonal or spherical covariances."""

from typing import Any

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.core.method import Line, Parameters, Update
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.em import STOP_LINE, Density, Mixture
from centroidlab.algorithms.fast.normal import DiagonalNormal, FullNormal, TiedNormal
from centroidlab.algorithms.fast.sparse import GreyPixels, Sparse

FAMILIES: dict[str, type[FullNormal | DiagonalNormal]] = {
    "full": FullNormal,
    "tied": TiedNormal,
    "diag": DiagonalNormal,
    "spherical": DiagonalNormal,
}
COLLAPSED = 1e-6
"""A component has collapsed when its variance in some direction is this share of the data's."""


class Gaussian(Mixture):
    title = N_("EM · Gaussian mixture")
    update_story = N_("Each cluster took the weight, mean and spread of its share of the {rows}.")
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
    options = ("covariance", "tolerance", "floor")
    usual_start = "kmeans"

    def __init__(self, data: Sample, settings: Settings) -> None:
        super().__init__(data, settings)
        self._is_matrix = settings.covariance in ("full", "tied")
        self._family = FAMILIES[str(settings.covariance)]
        mean, variances = data.moments
        self._live = variances > 1e-290  # A constant column has no density, and variance 0.
        self._variances = variances * self._live
        if settings.covariance == "spherical":
            self._variances = self._pooled(self._variances)
        # Many pixels hardly vary, so in images each gets a floor from all pixels together.
        scale = variances.mean() * self._live if data.image_shape else self._variances
        self._floor = (settings.floor or 0.0) * scale
        # Bytes lie near enough to 0 as they are, and blank pixels then stay 0.
        self._origin = np.zeros_like(mean) if data.x.dtype == np.uint8 else mean

    @classmethod
    def defaults(cls, data: Sample) -> dict[str, Any]:
        if data.image_shape:
            return {"covariance": "diag", "floor": 0.1}
        return {"covariance": "full", "floor": 1e-6}

    def initial(self, centres: Floats) -> Parameters:
        k = len(centres)
        self._check_memory(k)
        spread = self._diagonal(self._variances + self._floor)
        return Parameters(centres, np.full(k, 1 / k), np.array([spread] * k))

    def prepare(self, parameters: Parameters) -> Density:
        assert parameters.covariances is not None
        family, covariances = self._family, parameters.covariances
        if family is TiedNormal and (covariances != covariances[0]).any():
            family = FullNormal  # An empty or hand-made component has a covariance of its own.
        with np.errstate(over="ignore"):  # A component that remote is computed directly.
            return family(self._origin, parameters.centres, covariances)

    def maximise(self, old: Parameters, sizes: Floats, moments: tuple[Floats, ...]) -> Update:
        pivots, sums, products = moments
        moves, live = sums / sizes[:, None], self._live
        if self._is_matrix:
            spreads = products / sizes[:, None, None] - moves[:, :, None] * moves[:, None, :]
            spreads *= np.outer(live, live)
        else:
            spreads = np.maximum(products / sizes[:, None] - moves**2, 0) * live
        if self.settings.covariance == "tied":
            spreads[:] = np.tensordot(sizes, spreads, axes=1) / self.data.total
        elif self.settings.covariance == "spherical":
            spreads = self._pooled(spreads)
        centres = np.where(live, pivots + moves, self.data.moments[0])
        fit = Parameters(centres, None, spreads + self._diagonal(self._floor))
        return Update(fit, None, self._collapses(spreads))

    def _collapses(self, spreads: Floats) -> tuple[Notice, ...]:
        """Find components whose variance, in some direction, only the floor keeps above 0."""
        floor, live = self.settings.floor or 0.0, self._live
        if not live.any() or (self.data.image_shape and floor > 1e-12):
            return ()  # In images that is every component: some pixel is blank in all its rows.
        if self._is_matrix:
            unit = np.sqrt(self._variances[live])
            relative = spreads[:, live][:, :, live] / np.outer(unit, unit)
            narrowest = np.linalg.eigvalsh(relative)[:, 0]
        else:
            narrowest = (spreads[:, live] / self._variances[live]).min(axis=1)
        if (narrowest + floor).min() < 1e-13:
            raise InputError(
                N_(
                    "A component collapsed to no width, where its density is infinite. "
                    "Raise the floor (it is {floor:g}) to go on."
                ),
                floor=floor,
            )
        collapsed = tuple(np.flatnonzero(narrowest < COLLAPSED).tolist())
        return (Notice("collapsed", {"clusters": collapsed}),) if collapsed else ()

    def free_parameters(self, k: int) -> int:
        d = int(self._live.sum())
        matrix = d * (d + 1) // 2
        spread = {"full": k * matrix, "tied": matrix, "diag": k * d, "spherical": k}
        return spread[str(self.settings.covariance)] + k * d + k - 1

    def generate(self, parameters: Parameters, cluster: int, count: int, seed: int) -> Floats:
        assert parameters.covariances is not None
        spread, live = parameters.covariances[cluster], self._live
        noise = np.random.default_rng([seed, cluster]).normal(size=(count, live.sum()))
        rows = np.tile(parameters.centres[cluster], (count, 1))
        if self._is_matrix:
            rows[:, live] += noise @ np.linalg.cholesky(spread[live][:, live]).T
        else:
            rows[:, live] += noise * np.sqrt(spread[live])
        return rows

    def width(self, k: int) -> int:
        return self._family.width(k, len(self.data.columns))

    def sparse_form(self, k: int) -> type[Sparse] | None:
        return GreyPixels if not self._is_matrix and GreyPixels.suits(self.data.x, k) else None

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
        mean = variances.sum(axis=-1, keepdims=True) / max(self._live.sum(), 1)
        return np.asarray(self._live * mean)
