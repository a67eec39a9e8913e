"""Normal densities and their moments, with full or diagonal covariances.

Multiplied out, a log-density is a weighted sum of the terms 1, x and x xᵀ, and the M-step needs
the sums of just those terms. So each half of an iteration is one matrix product.

Multiplying out cancels for a component that is narrow beside its distance from the origin.
Those are computed directly, from the differences x - μ.
"""

from abc import abstractmethod
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from centroidlab.algorithms.base.arrays import Flags, Floats, Ints, Rows
from centroidlab.algorithms.fast.densities import Density
from centroidlab.algorithms.fast.sparse import GreyPixels, Sparse

LOG_TWO_PI = float(np.log(2 * np.pi))
MOST_CANCELLING = 1e4
"""How much larger than their sum the terms may be. It costs four of float64's sixteen digits."""


class Features(NamedTuple):
    rows: Rows
    terms: Any
    """(t, m), or None where every component is computed directly."""


class Normal(Density):
    """A column whose variance is 0 is constant, and is left out."""

    def __init__(
        self, origin: Floats, means: Floats, peaks: Floats, exponents: Floats, direct: Flags
    ) -> None:
        """`peaks` are the log-densities at the means; `exponents` multiply the terms."""
        self._origin, self._means, self._peaks = origin, means, peaks
        self._direct, self._expanded = np.flatnonzero(direct).tolist(), 1.0 - direct
        self._coefficients = np.where(direct[:, None], 0, exponents)
        self._coefficients[:, 0] += peaks

    @abstractmethod
    def _terms(self, rows: Rows) -> Floats:
        """(t, m): 1, then x about the origin, then its products."""

    @abstractmethod
    def _exponent(self, cluster: int, differences: Floats) -> Floats:
        """(m,) from the (d, m) differences x - μ."""

    @abstractmethod
    def _products(self, weighted: Floats, differences: Floats) -> Floats:
        """The sums of products, in the order that `_terms` has them."""

    def features(self, rows: Rows | Sparse) -> Features:
        rows = rows.rows if isinstance(rows, Sparse) else rows
        return Features(rows, self._terms(rows) if self._expanded.any() else None)

    def log_density(self, features: Features) -> Floats:
        rows, terms = features
        shape = len(self._means), len(rows)
        logs = np.empty(shape) if terms is None else self._times(terms)
        for j in self._direct:
            with np.errstate(over="ignore"):  # Far enough away, the density is 0.
                logs[j] = self._peaks[j] + self._exponent(j, self._about(self._means[j], rows))
        return logs

    def moments(self, features: Features, shares: Floats) -> tuple[Floats, ...]:
        rows, terms = features
        shape = self._coefficients.shape
        sums = np.zeros(shape) if terms is None else self._sums(terms, shares)
        for j in self._direct:
            differences = self._about(self._means[j], rows)
            weighted = differences * shares[j]
            sums[j, 1:] = np.append(weighted.sum(axis=1), self._products(weighted, differences))
        return (sums,)

    def gathered(self, moments: tuple[Floats, ...]) -> tuple[Floats, ...]:
        """Each component's pivot, and about it the sums of x and of its products."""
        k, d = self._means.shape
        pivots = np.tile(self._origin, (k, 1))
        pivots[self._direct] = self._means[self._direct]
        return pivots, moments[0][:, 1 : d + 1], moments[0][:, d + 1 :]

    def _times(self, terms: Any) -> Floats:
        return np.asarray(self._coefficients @ terms)

    def _sums(self, terms: Any, shares: Floats) -> Floats:
        return np.asarray(shares @ terms.T)

    @staticmethod
    def _about(point: Floats, rows: Rows, out: Floats | None = None) -> Floats:
        """(d, m). NumPy is quickest along long lines, so few columns are laid out as rows."""
        if out is not None and not point.any():
            out[:] = rows.T
            return out
        return np.subtract(rows.T, point[:, None], out=out, order="C" if len(point) < 64 else "K")


@cache
def _pairs(d: int) -> tuple[Ints, Ints]:
    """Each pair of columns, once."""
    first, second = np.triu_indices(d)
    return first, second


class FullNormal(Normal):
    """With Σ = L Lᵀ, the exponent is -|L⁻¹(x - μ)|² / 2."""

    def __init__(self, origin: Floats, means: Floats, covariances: Floats) -> None:
        k, d = means.shape
        variances = np.diagonal(covariances, axis1=1, axis2=2)
        live = variances[0] > 0
        spreads = np.sqrt(np.where(live, variances, 1))
        # Factoring the correlations keeps columns of very different sizes from mattering.
        correlations = covariances / spreads[:, :, None] / spreads[:, None, :] + np.diag(~live)
        factors = np.linalg.cholesky(correlations)
        self._whiten = np.linalg.inv(factors) * (live / spreads)[:, None, :]
        log_root = np.log(np.diagonal(factors, axis1=1, axis2=2) * spreads).sum(axis=1)

        centred, (first, second) = means - origin, _pairs(d)
        precisions = self._whiten.transpose(0, 2, 1) @ self._whiten
        pulls, reach = np.einsum("kij,kj->ki", precisions, centred), abs(centred) + spreads
        at_origin = -np.einsum("ki,ki->k", pulls, centred) / 2
        products = precisions[:, first, second] * np.where(first == second, -0.5, -1)
        cancelling = np.einsum("ki,kij,kj->k", reach, abs(precisions), reach)
        super().__init__(
            origin,
            means,
            peaks=-log_root - live.sum() * LOG_TWO_PI / 2,
            exponents=np.column_stack([at_origin, pulls, products]),
            direct=~(cancelling <= MOST_CANCELLING * d) | (not self._expanding_pays(k, d)),
        )

    @staticmethod
    def _expanding_pays(k: int, d: int) -> bool:
        """The terms grow with d², and only many components repay making them."""
        return d <= min(5 * k, 40)

    @classmethod
    def width(cls, k: int, d: int) -> int:
        return max(k, d * (d + 3) // 4 if cls._expanding_pays(k, d) else min(d, 128))

    def _terms(self, rows: Rows) -> Floats:
        terms, d = np.empty((self._coefficients.shape[1], len(rows))), rows.shape[1]
        terms[0] = 1
        x, filled = self._about(self._origin, rows, out=terms[1 : d + 1]), d + 1
        for i in range(d):
            np.multiply(x[i], x[i:], out=terms[filled : filled + d - i])
            filled += d - i
        return terms

    def _exponent(self, cluster: int, differences: Floats) -> Floats:
        white = self._whiten[cluster] @ differences
        return np.asarray(np.einsum("dm,dm->m", white, white) / -2)

    def _products(self, weighted: Floats, differences: Floats) -> Floats:
        return np.asarray((weighted @ differences.T)[_pairs(len(weighted))])

    def gathered(self, moments: tuple[Floats, ...]) -> tuple[Floats, ...]:
        pivots, sums, products = super().gathered(moments)
        k, d = sums.shape
        matrices, (first, second) = np.empty((k, d, d)), _pairs(d)
        matrices[:, first, second] = matrices[:, second, first] = products
        return pivots, sums, matrices


class TiedNormal(FullNormal):
    """All components have one covariance, so a row's products are needed once, not k times."""

    @staticmethod
    def _expanding_pays(k: int, d: int) -> bool:
        return True

    @classmethod
    def width(cls, k: int, d: int) -> int:
        return max(k, d)

    def _terms(self, rows: Rows) -> Floats:
        """Only x: `_times` and `_sums` make the rest."""
        return self._about(self._origin, rows)

    def _times(self, terms: Floats) -> Floats:
        logs: Floats = self._coefficients[:, 1 : len(terms) + 1] @ terms
        logs += self._coefficients[:, :1]
        logs += self._exponent(0, terms)
        return logs

    def _sums(self, terms: Floats, shares: Floats) -> Floats:
        """The M-step pools the products, so each component is given a part by its size."""
        sizes = shares.sum(axis=1)
        masses = self._expanded @ shares
        parts, pooled = sizes / (masses.sum() or 1), self._products(terms * masses, terms)
        return np.column_stack([sizes, shares @ terms.T, np.outer(parts, pooled)])


class DiagonalNormal(Normal):
    """The exponent is -Σ (x - μ)² / 2σ²."""

    def __init__(self, origin: Floats, means: Floats, variances: Floats) -> None:
        live = variances[0] > 0
        variances = np.where(live, variances, 1)
        self._halves = live / variances / -2
        centred = means - origin
        at_origin = np.einsum("ki,ki,ki->k", centred, self._halves, centred)
        super().__init__(
            origin,
            means,
            peaks=-(np.log(variances).sum(axis=1) + live.sum() * LOG_TWO_PI) / 2,
            exponents=np.column_stack([at_origin, -2 * centred * self._halves, self._halves]),
            direct=-2 * at_origin > MOST_CANCELLING * min(len(live), 10),
        )

    @classmethod
    def width(cls, k: int, d: int) -> int:
        return max(k, d)

    def _terms(self, rows: Rows) -> Floats:
        m, d = rows.shape
        terms = np.empty((1 + 2 * d, m), order="C" if d < 64 else "F")
        terms[0] = 1
        np.square(self._about(self._origin, rows, out=terms[1 : d + 1]), out=terms[d + 1 :])
        return terms

    def features(self, rows: Rows | Sparse) -> Features:
        """Bytes have their origin at 0, so a blank pixel has no terms."""
        if isinstance(rows, GreyPixels):
            return Features(rows.rows, rows.powers())
        return super().features(rows)

    def _times(self, terms: Any) -> Floats:
        if not isinstance(terms, tuple):
            return super()._times(terms)
        linear, square = np.hsplit(self._coefficients[:, 1:], 2)
        return np.asarray(
            self._coefficients[:, :1] + terms[0].times(linear) + terms[1].times(square)
        )

    def _sums(self, terms: Any, shares: Floats) -> Floats:
        if not isinstance(terms, tuple):
            return super()._sums(terms, shares)
        return np.column_stack([shares.sum(axis=1), *(power.sums(shares) for power in terms)])

    def _exponent(self, cluster: int, differences: Floats) -> Floats:
        return np.asarray(self._halves[cluster] @ differences**2)

    def _products(self, weighted: Floats, differences: Floats) -> Floats:
        return np.asarray(np.einsum("dm,dm->d", weighted, differences))
