"""Normal densities and their moments, with full or diagonal covariances.

Both take rows that the caller has centred, and return moments about each component's own mean,
so that a tight cluster far from the rest keeps its digits.
"""

from collections.abc import Callable

import numpy as np

from centroidlab.algorithms.arrays import Floats, Rows
from centroidlab.algorithms.em import Density

LOG_TWO_PI = float(np.log(2 * np.pi))

Centring = Callable[[Rows], Floats]


class FullNormal(Density):
    """With Σ = L Lᵀ, the exponent is -|L⁻¹(x - μ)|² / 2."""

    def __init__(self, centre: Centring, means: Floats, covariances: Floats) -> None:
        self._centre, self._means = centre, means[:, :, None]
        # Factoring the correlations keeps columns of very different sizes from mattering.
        spreads = np.sqrt(np.diagonal(covariances, axis1=1, axis2=2))
        factors = np.linalg.cholesky(covariances / spreads[:, :, None] / spreads[:, None, :])
        self._whiten = np.linalg.inv(factors) / spreads[:, None, :] * np.sqrt(0.5)
        log_root = np.log(np.diagonal(factors, axis1=1, axis2=2) * spreads).sum(axis=1)
        self._peak = (-log_root - means.shape[1] * LOG_TWO_PI / 2)[:, None]

    def features(self, rows: Rows) -> Floats:
        """(k, d, m): x - μ"""
        return np.ascontiguousarray(self._centre(rows).T) - self._means

    def log_density(self, features: Floats) -> Floats:
        white = self._whiten @ features
        squares = np.einsum("kdm,kdm->km", white, white)
        return np.asarray(np.subtract(self._peak, squares, out=squares))

    def moments(self, features: Floats, shares: Floats) -> tuple[Floats, ...]:
        weighted = features * shares[:, None, :]
        return weighted.sum(axis=2), weighted @ features.transpose(0, 2, 1)


class DiagonalNormal(Density):
    """(x - μ)² = x² - 2xμ + μ² turns each step into matrix products.

    That cancels for a component that is narrow beside its distance from the origin, so those
    few are computed from differences.
    """

    def __init__(self, centre: Centring, means: Floats, variances: Floats) -> None:
        self._centre, self._means = centre, means
        self._half_precisions = -0.5 / variances
        self._pulls = means / variances
        self._peak = -(np.log(variances) + LOG_TWO_PI).sum(axis=1, keepdims=True) / 2
        remoteness = means * self._pulls
        self._at_origin = self._peak - remoteness.sum(axis=1, keepdims=True) / 2
        self._narrow = np.flatnonzero((remoteness > 1e4).any(axis=1))

    def features(self, rows: Rows) -> tuple[Floats, Floats]:
        x = self._centre(rows)
        return x, x * x

    def log_density(self, features: tuple[Floats, Floats]) -> Floats:
        x, squares = features
        logs: Floats = self._pulls @ x.T + self._half_precisions @ squares.T + self._at_origin
        for j in self._narrow:
            logs[j] = (x - self._means[j]) ** 2 @ self._half_precisions[j] + self._peak[j]
        return logs

    def moments(self, features: tuple[Floats, Floats], shares: Floats) -> tuple[Floats, ...]:
        x, squares = features
        sums = shares @ x
        first = sums - shares.sum(axis=1, keepdims=True) * self._means
        second = shares @ squares - self._means * (sums + first)
        for j in self._narrow:
            differences = x - self._means[j]
            first[j], second[j] = shares[j] @ differences, shares[j] @ differences**2
        return first, second
