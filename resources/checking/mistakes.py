"""The known wrong versions of each function, and what to tell a student whose code matches one.

Each generator takes a function's arguments, and yields every mistake with what it would return.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from centroidlab.algorithms import gaussian, kmeans
from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.em import harden, normalise


class Mistake(NamedTuple):
    name: str
    hint: str
    """What to look at. It never gives the code."""


DIVIDE_BY_N = Mistake(
    "divide-by-n",
    N_("It divides by the number of all points. How much of the data belongs to one cluster?"),
)
SIGMA = Mistake(
    "sigma-for-variance",
    N_("It mixes up the standard deviation σ and the variance σ². Which does a covariance hold?"),
)
NO_WEIGHTS = Mistake(
    "no-weights", N_("It leaves out the weights π. A larger cluster should claim more of a point.")
)
SHARES_SUM = Mistake(
    "not-normalised",
    N_("A point's responsibilities do not add up to 1. Look at what you divide by, and its axis."),
)
WEIGHTS_SUM = Mistake("not-normalised", N_("The weights do not add up to 1."))
NOT_DIVIDED = Mistake("not-normalised", N_("It gives a sum where a mean is wanted."))
TRANSPOSED = Mistake(
    "transposed", N_("Rows and columns have changed places. Look at each array's shape and axes.")
)
FARTHEST = Mistake("farthest", N_("It picks the farthest centre, not the nearest."))
DISTANCE = Mistake(
    "wrong-distance",
    N_("Its distance is not the Euclidean one. Look at what is squared, and what is added up."),
)
FROM_ONE = Mistake("counts-from-one", N_("It numbers the clusters from 1. They start at 0."))
NOT_LABELS = Mistake("not-labels", N_("It returns distances. Which centre has the least?"))
EARLY = Mistake(
    "returns-early", N_("Only the first result is worked out. Is the return inside the loop?")
)
NOT_RESET = Mistake(
    "not-reset",
    N_("A sum or a count carries over from one cluster to the next. Where is it set to 0?"),
)
NOT_MOVED = Mistake("not-moved", N_("The centres come back just as they were given."))
MEDIAN = Mistake("median", N_("It takes the median, not the mean."))
AXIS = Mistake("wrong-axis", N_("It averages the columns together. Each has a mean of its own."))
WHOLE = Mistake("whole-numbers", N_("The decimals are cut off. Look for an array of integers."))
DETERMINANT = Mistake(
    "wrong-density", N_("The density is off. Look at the determinant in front of the exponential.")
)
EXPONENT = Mistake(
    "wrong-density", N_("The density is off. Look at the exponent: its sign, its ½ and Σ⁻¹.")
)
DIAGONAL = Mistake(
    "diagonal-only", N_("It uses only the diagonal of a covariance. Columns also vary together.")
)
PADDED = Mistake(
    "underflow",
    N_("It adds a small number to the sum, but densities can be smaller. Look up log-sum-exp."),
)
LOGS = Mistake("logarithms", N_("It returns the logarithms of the responsibilities."))
HARD = Mistake("hard", N_("It gives each point wholly to one cluster. EM shares it among them."))
UNWEIGHTED = Mistake(
    "unweighted", N_("In the covariances, each point should count by its responsibility, once.")
)
UNBIASED = Mistake(
    "n-minus-one",
    N_("It corrects the covariances for bias, as np.cov does. Maximum likelihood does not."),
)
UNCENTRED = Mistake(
    "not-centred", N_("A covariance should be taken about its own cluster's new mean.")
)
INNER = Mistake(
    "inner-product",
    N_("Each covariance has one number in all its cells. It needs an outer product, not an inner."),
)
ORDER = Mistake("wrong-order", N_("The results are right, but in another order."))

# These are not told by a wrong version's values.
TRAPS = {
    "empty-cluster": N_("It goes wrong when a cluster has no points. That centre should stay put."),
    "large-distances": N_(
        "It goes wrong when every distance is large. Does the search for the least one begin at "
        "a number that is too small?"
    ),
    "underflow": N_(
        "It goes wrong for a point far from every cluster, whose densities all round to 0. "
        "Their logarithms do not: look up log-sum-exp."
    ),
}
CHANGES_INPUT = Mistake(
    "changes-input", N_("It changes its argument {name}, which the caller still needs.")
)
SHAPE = Mistake("wrong-shape", N_("What it returns does not have the shape that is asked for."))
NOTHING = Mistake("no-return", N_("It returns None. Is a return missing?"))
UNKNOWN = Mistake(
    "unknown", N_("This is no mistake that is known here. Work the input below through by hand.")
)

Versions = Iterator[tuple[Mistake, Any]]


def _assign(x: Floats, centres: Floats) -> Versions:
    squares, gaps = kmeans.squared_distances(x, centres), x[:, None] - centres
    yield FARTHEST, squares.argmax(axis=1)
    yield TRANSPOSED, squares.argmin(axis=0)
    yield FROM_ONE, squares.argmin(axis=1) + 1
    yield EARLY, squares.argmin(axis=1)[:1]
    yield EARLY, squares.argmin(axis=1) * (np.arange(len(x)) == 0)
    for distances in (squares, squares**0.5):
        yield NOT_LABELS, distances
        yield NOT_LABELS, distances.min(axis=1)
    for distances in (
        abs(gaps).sum(axis=2),
        abs(gaps).max(axis=2),
        gaps.sum(axis=2),
        abs(gaps.sum(axis=2)),
        abs(gaps[:, :, 0]),
        (gaps[:, :, :2] ** 2).sum(axis=2),
    ):
        yield DISTANCE, distances.argmin(axis=1)


def _update(x: Floats, labels: Ints, centres: Floats) -> Versions:
    means, clusters = kmeans.update(x, labels, centres), [x[labels == j] for j in np.unique(labels)]
    sums = np.array([members.sum(axis=0) for members in clusters])
    yield DIVIDE_BY_N, sums / len(x)
    yield NOT_DIVIDED, sums
    yield TRANSPOSED, means.T
    yield NOT_MOVED, centres
    for rest in (centres[1:], 0 * centres[1:], centres[:0]):
        yield EARLY, np.vstack([means[:1], rest])
    counts = np.bincount(labels)[:, None]
    yield NOT_RESET, sums / counts.cumsum(axis=0)
    yield NOT_RESET, sums.cumsum(axis=0) / counts
    yield NOT_RESET, sums.cumsum(axis=0) / counts.cumsum(axis=0)
    yield MEDIAN, np.array([np.median(members, axis=0) for members in clusters])
    yield AXIS, means.mean(axis=1)
    yield AXIS, means.mean(axis=1, keepdims=True) * np.ones_like(means)
    yield WHOLE, np.trunc(means)
    yield WHOLE, np.floor(means)


def _e_step(x: Floats, weights: Floats, means: Floats, covariances: Floats) -> Versions:
    def logs(inverted: Any, determinant_power: float = 1) -> Floats:
        """log(weight × density) up to a constant, with `inverted` in the place of Σ⁻¹."""
        gaps = x[:, None] - means
        squares = np.einsum("nki,kij,nkj->nk", gaps, inverted, gaps)
        sizes = determinant_power * np.linalg.slogdet(covariances)[1]
        return np.asarray(np.log(weights) - (squares + sizes) / 2)

    inverse, factors = np.linalg.inv(covariances), np.linalg.cholesky(covariances)
    densities = np.exp(gaussian.log_densities(x, means, covariances))
    joint, right = weights * densities, normalise(logs(inverse))
    values, vectors = np.linalg.eigh(inverse)
    inverse_root = vectors * values[:, None] ** 0.5 @ vectors.transpose(0, 2, 1)
    diagonals = covariances * np.eye(x.shape[1])
    yield NO_WEIGHTS, densities / densities.sum(axis=1, keepdims=True)
    yield NO_WEIGHTS, densities / joint.sum(axis=1, keepdims=True)
    yield TRANSPOSED, right.T
    yield TRANSPOSED, normalise(logs(np.linalg.inv(factors.transpose(0, 2, 1) @ factors)))
    yield LOGS, np.log(right)
    yield HARD, harden(logs(inverse))
    yield DIAGONAL, gaussian.e_step(x, weights, means, diagonals)
    for inverted, power in ((inverse @ inverse, 2), (inverse_root, 0.5)):
        yield SIGMA, normalise(logs(inverted, power))
        yield SIGMA, normalise(logs(inverted))
    yield SIGMA, normalise(logs(inverse, 2))
    for power in (0, -1):
        yield DETERMINANT, normalise(logs(inverse, power))
    for inverted in (2 * inverse, -inverse, covariances):
        yield EXPONENT, normalise(logs(inverted))
    for small in (1e-7, 1e-6, 1e-5):
        yield PADDED, joint / (joint.sum(axis=1, keepdims=True) + small)


def _m_step(x: Floats, r: Floats) -> Versions:
    def scatter(centres: Floats, shares: Floats = r) -> Floats:
        gaps = x[:, None] - centres
        return np.asarray(np.einsum("nk,nki,nkj->kij", shares, gaps, gaps))

    weights, means, covariances = gaussian.m_step(x, r)
    n, sizes = len(x), r.sum(axis=0)[:, None, None]
    shrunk = r.T @ x / n
    for centres, about in ((means, means), (shrunk, shrunk), (shrunk, means)):
        yield DIVIDE_BY_N, (weights, centres, scatter(about) / n)
        if centres is shrunk:
            yield DIVIDE_BY_N, (weights, centres, scatter(about) / sizes)
    yield WEIGHTS_SUM, (weights * n, means, covariances)
    yield NOT_DIVIDED, (weights, means, scatter(means))
    yield NOT_DIVIDED, (weights, r.T @ x, scatter(r.T @ x) / sizes)
    yield SIGMA, (weights, means, np.sqrt(covariances))
    yield TRANSPOSED, (weights, means.T, covariances)
    for centres in (means, means.T):
        yield TRANSPOSED, (weights, centres, covariances.T)
    for shares in (np.ones_like(r), r**2):
        yield UNWEIGHTED, (weights, means, scatter(means, shares) / sizes)
    yield UNWEIGHTED, (weights, means, scatter(means, np.ones_like(r)) / n)
    for less in (1, (r**2).sum(axis=0)[:, None, None] / sizes):
        yield UNBIASED, (weights, means, scatter(means) / (sizes - less))
    for centres in (0 * means, 0 * means + x.mean(axis=0)):
        yield UNCENTRED, (weights, means, scatter(centres) / sizes)
    yield DIAGONAL, (weights, means, covariances * np.eye(x.shape[1]))
    yield DIAGONAL, (weights, means, covariances.diagonal(axis1=1, axis2=2))
    traces = covariances.trace(axis1=1, axis2=2)
    yield INNER, (weights, means, traces[:, None, None] * np.ones_like(covariances))
    yield ORDER, (means, covariances, weights)
    yield ORDER, (means, weights, covariances)
    yield ORDER, (weights, covariances, means)


WRONG_VERSIONS: dict[str, Callable[..., Versions]] = {
    "assign": _assign,
    "update": _update,
    "e_step": _e_step,
    "m_step": _m_step,
}
