"""A mixture of Gaussians, with full, tied, diagonal or spherical covariances."""

from typing import Any

import numpy as np

from centroidlab.algorithms import limits
from centroidlab.algorithms.algorithm import Line, Parameters, Update
from centroidlab.algorithms.arrays import Floats, Rows
from centroidlab.algorithms.em import STOP_LINE, Density, Mixture
from centroidlab.algorithms.normal import DiagonalNormal, FullNormal
from centroidlab.algorithms.problems import N_, InputError, Notice
from centroidlab.algorithms.sample import Sample
from centroidlab.algorithms.settings import Settings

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
        self._check_memory(settings.k or 1)
        mean, variances = data.moments
        self._live = np.flatnonzero(variances > 0)  # A constant column has no density.
        self._origin, self._variances = mean[self._live], variances[self._live]
        if settings.covariance == "spherical":
            self._variances = self._pooled(self._variances)
        # Many pixels hardly vary, so in images each gets a floor from all pixels together.
        scale = variances.mean() if data.image_shape else self._variances
        self._floor = np.full(len(self._live), settings.floor) * scale

    @classmethod
    def defaults(cls, data: Sample) -> dict[str, Any]:
        if data.image_shape:
            return {"covariance": "diag", "floor": 0.1}
        return {"covariance": "full", "floor": 1e-6}

    def initial(self, centres: Floats) -> Parameters:
        k = len(centres)
        spread = self._diagonal(self._variances + self._floor)
        return Parameters(centres, np.full(k, 1 / k), self._widened(np.array([spread] * k)))

    def prepare(self, parameters: Parameters) -> Density:
        assert parameters.covariances is not None
        means = self._centred(parameters.centres)
        covariances = parameters.covariances[self._live_entries()]
        family = FullNormal if self._is_matrix else DiagonalNormal
        return family(self._centred, means, covariances)

    def maximise(self, old: Parameters, sizes: Floats, moments: tuple[Floats, ...]) -> Update:
        # The moments are about the old means, so the first gives each mean's move.
        moves, squares = moments[0] / sizes[:, None], moments[1]
        if self._is_matrix:
            spreads = squares / sizes[:, None, None] - moves[:, :, None] * moves[:, None, :]
            spreads = (spreads + spreads.transpose(0, 2, 1)) / 2
        else:
            spreads = np.maximum(squares / sizes[:, None] - moves**2, 0)
        if self.settings.covariance == "tied":
            spreads[:] = np.tensordot(sizes, spreads, axes=1) / self.data.total
        elif self.settings.covariance == "spherical":
            spreads = self._pooled(spreads)

        centres = np.tile(self.data.moments[0], (len(sizes), 1))
        centres[:, self._live] = old.centres[:, self._live] + moves
        notices = self._collapses(spreads)
        spreads += self._diagonal(self._floor)
        return Update(Parameters(centres, None, self._widened(spreads)), None, notices)

    def _collapses(self, spreads: Floats) -> tuple[Notice, ...]:
        """Find components whose variance, in some direction, only the floor keeps above 0."""
        floor = self.settings.floor or 0.0
        if not len(self._live) or (self.data.image_shape and floor > 1e-12):
            return ()  # In images that is every component: some pixel is blank in all its rows.
        if self._is_matrix:
            unit = np.sqrt(self._variances)
            narrowest = np.linalg.eigvalsh(spreads / unit / unit[:, None])[:, 0]
        else:
            narrowest = (spreads / self._variances).min(axis=1)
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
        d = len(self._live)
        matrix = d * (d + 1) // 2
        spread = {"full": k * matrix, "tied": matrix, "diag": k * d, "spherical": k}
        return spread[str(self.settings.covariance)] + k * d + k - 1

    def generate(self, parameters: Parameters, cluster: int, count: int, seed: int) -> Floats:
        assert parameters.covariances is not None
        spread = parameters.covariances[self._live_entries()][cluster]
        noise = np.random.default_rng([seed, cluster]).normal(size=(count, len(self._live)))
        rows = np.tile(parameters.centres[cluster], (count, 1))
        rows[:, self._live] += (
            noise @ np.linalg.cholesky(spread).T if self._is_matrix else noise * np.sqrt(spread)
        )
        return rows

    def width(self, k: int) -> int:
        d = len(self.data.columns)
        return k * d if self._is_matrix else max(k, d)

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

    def _centred(self, rows: Rows) -> Floats:
        live = rows if len(self._live) == rows.shape[1] else rows.take(self._live, axis=1)
        return np.asarray(live - self._origin)

    def _diagonal(self, variances: Floats) -> Floats:
        return np.diag(variances) if self._is_matrix else variances

    @staticmethod
    def _pooled(variances: Floats) -> Floats:
        """Every column gets the columns' mean variance."""
        mean = variances.sum(axis=-1, keepdims=True) / max(variances.shape[-1], 1)
        return np.asarray(np.ones_like(variances) * mean)

    def _live_entries(self) -> tuple[Any, ...]:
        live = self._live
        return (slice(None), live[:, None], live) if self._is_matrix else (slice(None), live)

    def _widened(self, spreads: Floats) -> Floats:
        """Covariances over all columns, with 0 for the constant ones."""
        whole = np.zeros((len(spreads), *[self.data.x.shape[1]] * (spreads.ndim - 1)))
        whole[self._live_entries()] = spreads
        return whole
