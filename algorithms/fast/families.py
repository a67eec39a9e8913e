"""A mixture's log-densities and M-step, for one chunk of rows at a time.

`Family` runs the plain functions. The others are quicker ways to the same numbers.
"""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Rows
from centroidlab.algorithms.base.chunks import row_chunks
from centroidlab.algorithms.data.sample import Sample

MOST_CANCELLING = 1e4
"""How much larger than their sum some terms may be. It costs four of float64's sixteen digits."""

Logs = Callable[[slice], Floats]
"""From a chunk to its (k, m) log-densities."""


class Plain(NamedTuple):
    """A method's own textbook functions."""

    log_densities: Callable[..., Floats]
    m_step: Callable[[Rows, Floats], tuple[Floats, ...]]


class Fit(NamedTuple):
    """The M-step of some rows. Where a cluster has no share of them, its values are 0."""

    sizes: Floats
    means: Floats
    covariances: Floats | None = None

    def of(self, clusters: slice) -> "Fit":
        spreads = None if self.covariances is None else self.covariances[clusters]
        return Fit(self.sizes[clusters], self.means[clusters], spreads)

    def pooled(self, other: "Fit") -> "Fit":
        """The M-step of both sets of rows, by Chan's formula: the spread within them plus that
        between.
        """
        sizes = self.sizes + other.sizes
        means = over((self.means.T * self.sizes + other.means.T * other.sizes).T, sizes)
        if self.covariances is None or other.covariances is None:
            return Fit(sizes, means)
        a, b = over(self.sizes, sizes), over(other.sizes, sizes)
        between = squares(self.means - other.means, self.covariances.ndim == 3)
        spreads = self.covariances.T * a + other.covariances.T * b + between.T * (a * b)
        return Fit(sizes, means, spreads.T)


def over(sums: Floats, sizes: Floats) -> Floats:
    """Each cluster's sums over its size, which may be 0."""
    return np.asarray((sums.T / (sizes + (sizes == 0))).T)


def squares(rows: Floats, is_matrix: bool) -> Floats:
    """Each row's outer product with itself, or only the diagonal of that."""
    return rows[:, :, None] * rows[:, None, :] if is_matrix else rows * rows


def whitened(covariances: Floats) -> tuple[Floats, Floats]:
    """Each Gaussian's log-density at its mean, and L⁻¹ of its Cholesky factor L (or else 1 / σ)."""
    if covariances.ndim == 2:
        roots = np.sqrt(covariances)
        whiteners = 1 / roots
    else:
        factors = np.linalg.cholesky(covariances)
        roots = factors.diagonal(axis1=1, axis2=2)
        # With 1s on the diagonal, columns in very different units cannot upset the inverse.
        whiteners = np.linalg.inv(factors / roots[:, :, None]) / roots[:, None, :]
    return -np.log(roots).sum(axis=1) - roots.shape[1] * np.log(2 * np.pi) / 2, whiteners


def varying(data: Sample) -> Any:
    """An index of the columns that are not constant. The others have no Gaussian density."""
    varies = data.moments[1] > 1e-290
    return slice(None) if varies.all() else np.flatnonzero(varies)


class Family:
    def __init__(self, data: Sample, plain: Plain, is_matrix: bool | None = None) -> None:
        """`is_matrix` is the shape of the covariances, or None if there are none."""
        self.x, self.counts, self._plain, self._is_matrix = (
            data.x,
            data.weights,
            plain,
            bool(is_matrix),
        )
        self.width = len(data.columns) * (len(data.columns) if is_matrix else 1)
        """Values in one cluster's parameters, roughly."""
        self._live: Any = slice(None)
        if is_matrix is not None:
            self._live, self._middle = varying(data), data.moments[0]

    def chunks(self, k: int) -> list[slice]:
        """Wide rows still come 1,024 at a time, to repay factoring the covariances each time."""
        return row_chunks(len(self.x), max(k, min(self.x.shape[1], 128)))

    def prepared(self, *parameters: Any) -> Logs:
        """Work out once what all the chunks share, and return the function for one chunk."""
        return lambda chunk: self.plain_logs(self.rows(chunk), *parameters)

    def m_step(self, chunk: slice, shares: Floats) -> Fit:
        with np.errstate(invalid="ignore"):  # An empty cluster's mean is 0 / 0.
            fitted = self._plain.m_step(self.rows(chunk), shares.T)[1:]
        return Fit(shares.sum(axis=1), *map(np.nan_to_num, fitted))

    def joined(self, families: list[Any], k: int) -> Self | None:
        """One family that serves k clusters of each of these, if there can be one."""
        return self if all(family is self for family in families) else None

    def suiting(self, covariances: Any) -> "Family":
        return self

    def rows(self, chunk: slice, cluster: int = 0) -> Rows:
        return self.x[chunk, self._live]

    def plain_logs(self, x: Rows, *parameters: Floats) -> Floats:
        return np.ascontiguousarray(self._plain.log_densities(x, *parameters).T)

    def without_constants(self, means: Floats, covariances: Floats | None) -> tuple[Floats, ...]:
        if covariances is None:
            return (means,)
        spreads = covariances[:, self._live]
        return means[:, self._live], spreads[..., self._live] if self._is_matrix else spreads

    def with_constants(self, fit: Fit) -> Fit:
        if isinstance(live := self._live, slice):
            return fit
        means = np.tile(self._middle, (len(fit.means), 1))
        spreads = np.zeros(means.shape + means.shape[1:] * self._is_matrix)
        means[:, live] = fit.means
        spreads[(..., live[:, None], live) if self._is_matrix else (..., live)] = fit.covariances
        return Fit(fit.sizes, means, spreads)


class Terms(Family):
    """Gaussians as an exponential family: a log-density is a weighted sum of 1, x and x xᵀ.

    The M-step needs the sums of just those terms, so each step is one matrix product. The terms
    cancel for a cluster that is narrow beside its distance from the origin, and such a cluster
    is worked out from the differences x - μ.
    """

    _owners: Sequence[Family] = ()
    """In a stack, each cluster's own family."""

    def __init__(self, data: Sample, plain: Plain, is_matrix: bool) -> None:
        super().__init__(data, plain, is_matrix)
        # Pixels are measured from the paper's value, so a blank one has no terms that could cancel.
        self._origin = (data.extent[0] if data.image_shape else data.moments[0])[self._live]
        x = np.ascontiguousarray((self.rows(slice(None)) - self._origin).T)
        self._pairs = np.triu_indices(len(x)) if is_matrix else (slice(None), slice(None))
        self._terms = np.vstack([np.ones(len(data)), x, x[self._pairs[0]] * x[self._pairs[1]]])[
            None
        ]

    def joined(self, families: list[Any], k: int) -> Self | None:
        """Runs on different columns get a stack of their terms."""
        if alone := super().joined(families, k):
            return alone
        if not all(isinstance(family._live, slice) for family in families):
            return None
        stack = copy(self)
        stack._owners = [family for family in families for _ in range(k)]
        stack._terms = np.concatenate([family._terms for family in families])
        stack._origin = np.repeat([family._origin for family in families], k, axis=0)
        return stack

    def rows(self, chunk: slice, cluster: int = 0) -> Rows:
        return self._owners[cluster].rows(chunk) if self._owners else super().rows(chunk)

    def chunks(self, k: int) -> list[slice]:
        return row_chunks(len(self.x), k)

    def prepared(self, *parameters: Any) -> Logs:
        (means, covariances), (first, second) = parameters, self._pairs
        (peaks, whiteners), centred = whitened(covariances), means - self._origin
        if self._is_matrix:
            precisions = whiteners.mT @ whiteners
            pulls = (precisions @ centred[..., None])[..., 0]
            products = precisions[:, first, second] * ((first == second) / 2 - 1)
            reach = centred**2 + covariances.diagonal(axis1=1, axis2=2)
            cancelling = np.vecdot(reach, precisions.diagonal(axis1=1, axis2=2))
        else:
            products, pulls = whiteners**2 / -2, centred / covariances
            cancelling = np.vecdot(centred, pulls)
        factors = np.column_stack([peaks - np.vecdot(centred, pulls) / 2, pulls, products])
        remote = np.flatnonzero(~(cancelling < MOST_CANCELLING)).tolist()
        factors[remote] = 0
        factors = factors.reshape(len(self._terms), -1, factors.shape[1])

        def logs(chunk: slice) -> Floats:
            found: Floats = (factors @ self._terms[..., chunk]).reshape(len(means), -1)
            for j in remote:
                gaps = self._columns(chunk, j, len(means)) - centred[j, :, None]
                white = whiteners[j] @ gaps if self._is_matrix else whiteners[j, :, None] * gaps
                found[j] = peaks[j] - np.square(white, out=white).sum(axis=0) / 2
            return found

        return logs

    def m_step(self, chunk: slice, shares: Floats) -> Fit:
        terms, d, (first, second) = self._terms[..., chunk], self._origin.shape[-1], self._pairs
        sums = (shares.reshape(len(terms), -1, shares.shape[1]) @ terms.mT).reshape(len(shares), -1)
        averages = over(sums, sums[:, 0])
        moves, products = averages[:, 1 : d + 1], averages[:, d + 1 :]
        spreads = variances = products - moves[:, first] * moves[:, second]
        if self._is_matrix:
            entries, spreads = spreads, np.empty((len(sums), d, d))
            spreads[:, first, second] = spreads[:, second, first] = entries
            variances = spreads.diagonal(axis1=1, axis2=2)
        for j in np.flatnonzero((moves**2 / MOST_CANCELLING > variances).any(axis=1)).tolist():
            gaps = self._columns(chunk, j, len(sums)) - moves[j, :, None]
            parts = shares[j] / sums[j, 0]
            spreads[j] = parts * gaps @ gaps.T if self._is_matrix else gaps**2 @ parts
        return Fit(sums[:, 0], self._origin + moves, spreads)

    def _columns(self, chunk: slice, cluster: int, clusters: int) -> Floats:
        """(d, m) the rows that a cluster sees, about the origin."""
        terms: Floats = self._terms[cluster * len(self._terms) // clusters]
        return terms[1 : 1 + self._origin.shape[-1], chunk]


class Chances(Family):
    """Bernoulli's log-density is x · log-odds and a constant, so each step is a matrix product."""

    @cached_property
    def _floats(self) -> Floats:
        return self.x.astype(np.float64)

    def chunks(self, k: int) -> list[slice]:
        return row_chunks(len(self.x), k)

    def times(self, factors: Floats, chunk: slice) -> Floats:
        """(k, m) `factors @ x.T`"""
        return factors @ self._floats[chunk].T

    def sums(self, shares: Floats, chunk: slice) -> Floats:
        """(k, d) `shares @ x`"""
        return shares @ self._floats[chunk]

    def prepared(self, *parameters: Any) -> Logs:
        (chances,) = parameters
        never, always = chances == 0, chances == 1
        off = np.log1p(always - chances)
        log_odds, all_off = np.log(chances + never) - off, off.sum(axis=1, keepdims=True)

        def logs(chunk: slice) -> Floats:
            found = self.times(log_odds, chunk)
            found += all_off
            if never.any() or always.any():  # Count the columns that rule each row out.
                wrong = self.times(1.0 * never - always, chunk) + always.sum(axis=1, keepdims=True)
                found[wrong > 0] = -np.inf
            return found

        return logs

    def m_step(self, chunk: slice, shares: Floats) -> Fit:
        sizes = shares.sum(axis=1)
        return Fit(sizes, over(self.sums(shares, chunk), sizes))
