"""The algorithms as a textbook prints them, with no thought for speed. They are the oracles."""

import numpy as np
from scipy.linalg import solve_triangular
from scipy.special import logsumexp


def blobs(n, d, k, spread=1.0, seed=0):
    rng = np.random.default_rng(seed)
    return rng.uniform(-10, 10, (k, d))[rng.integers(k, size=n)] + spread * rng.normal(size=(n, d))


def distances(x, centres):
    """(n, k) squared, from float64 differences."""
    return np.column_stack([((x - centre) ** 2).sum(axis=1) for centre in centres])


def kmeans(x, centres):
    """Yields the centres, labels and squared error at each assign."""
    labels = None
    while True:
        table = distances(x, centres)
        before, labels = labels, table.argmin(axis=1)
        yield centres, labels, table.min(axis=1).sum()
        if np.array_equal(before, labels):
            return
        centres = np.array([x[labels == j].mean(axis=0) for j in range(len(centres))])


def e_step(log_joint):
    """(n, k) log(weight × density) → responsibilities and the log-likelihood."""
    likelihood = logsumexp(log_joint, axis=1, keepdims=True)
    return np.exp(log_joint - likelihood), likelihood.sum()


def bernoulli_em(x, means, floor=1e-10):
    """Yields the means, responsibilities and log-likelihood at each E-step, without end."""
    weights = np.full(len(means), 1 / len(means))
    while True:
        means = np.clip(means, floor, 1 - floor)
        logs = np.column_stack([np.log(np.where(x, mean, 1 - mean)).sum(axis=1) for mean in means])
        shares, likelihood = e_step(logs + np.log(weights))
        yield means, shares, likelihood
        weights, means = shares.mean(axis=0), shares.T @ x / shares.sum(axis=0)[:, None]


def log_normal(x, mean, covariance):
    root = np.linalg.cholesky(covariance)
    white = solve_triangular(root, (x - mean).T, lower=True)
    return -(white**2).sum(axis=0) / 2 - np.log(np.diag(root) * np.sqrt(2 * np.pi)).sum()


def gaussian_em(x, means, kind, floor=1e-6):
    """Yields the means, responsibilities and log-likelihood at each E-step, without end."""
    k, d = means.shape
    variances = np.full(d, x.var(axis=0).mean()) if kind == "spherical" else x.var(axis=0)
    weights, spreads = np.full(k, 1 / k), np.array([np.diag(variances)] * k)
    while True:
        spreads = spreads + np.diag(floor * variances)
        logs = np.column_stack([log_normal(x, means[j], spreads[j]) for j in range(k)])
        shares, likelihood = e_step(logs + np.log(weights))
        yield means, shares, likelihood
        weights = shares.mean(axis=0)
        means = np.array([np.average(x, axis=0, weights=share) for share in shares.T])
        spreads = np.array([np.cov(x.T, aweights=s, bias=True).reshape(d, d) for s in shares.T])
        if kind == "tied":
            spreads[:] = np.tensordot(weights, spreads, axes=1)
        elif kind == "diag":
            spreads *= np.eye(d)
        elif kind == "spherical":
            spreads = np.array([np.eye(d) * np.trace(spread) / d for spread in spreads])
