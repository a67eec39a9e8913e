"""The plain functions of `gaussian.py` and `bernoulli.py`, which this folder cannot import."""

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Rows
from centroidlab.algorithms.fast.families import Plain


def _full(x: Rows, means: Floats, covariances: Floats) -> Floats:
    """(n, k) log N(x | μ, Σ).

    With the Cholesky factor, Σ = L Lᵀ, the exponent is -|z|² / 2 for z = L⁻¹(x - μ).
    """
    logs = []
    for mean, factor in zip(means, np.linalg.cholesky(covariances), strict=True):
        z = (x - mean) @ np.linalg.inv(factor).T
        log_determinant = 2 * np.log(factor.diagonal()).sum()
        logs.append(-((z**2).sum(axis=1) + log_determinant + len(mean) * np.log(2 * np.pi)) / 2)
    return np.column_stack(logs)


def _full_fit(x: Rows, responsibilities: Floats) -> tuple[Floats, Floats, Floats]:
    """Each cluster's weight, mean and covariance, with every point counted by its share."""
    sizes = responsibilities.sum(axis=0)
    means = responsibilities.T @ x / sizes[:, None]
    covariances = [
        (shares * (x - mean).T) @ (x - mean) / size
        for shares, mean, size in zip(responsibilities.T, means, sizes, strict=True)
    ]
    return sizes / len(x), means, np.array(covariances)


def _diagonal(x: Rows, means: Floats, variances: Floats) -> Floats:
    logs = [
        -((x - mean) ** 2 @ (1 / variance) + np.log(2 * np.pi * variance).sum()) / 2
        for mean, variance in zip(means, variances, strict=True)
    ]
    return np.column_stack(logs)


def _diagonal_fit(x: Rows, responsibilities: Floats) -> tuple[Floats, Floats, Floats]:
    sizes = responsibilities.sum(axis=0)
    means = responsibilities.T @ x / sizes[:, None]
    squares = [r @ (x - mean) ** 2 for r, mean in zip(responsibilities.T, means, strict=True)]
    return sizes / len(x), means, np.array(squares) / sizes[:, None]


def _bernoulli(x: Rows, chances: Floats) -> Floats:
    """(n, k) Σ x log μ + (1 - x) log(1 - μ)."""
    never, always = chances == 0, chances == 1  # 0 × log 0 must count as 0, so these stand aside.
    on, off = np.log(chances + never), np.log1p(always - chances)
    logs = x @ (on - off).T + off.sum(axis=1)
    if never.any() or always.any():
        logs[(x == 1) @ never.T | (x == 0) @ always.T] = -np.inf
    return np.asarray(logs)


def _bernoulli_fit(x: Rows, responsibilities: Floats) -> tuple[Floats, Floats]:
    """Each cluster's weight and chances, with every row counted by its share."""
    sizes = responsibilities.sum(axis=0)
    return sizes / len(x), responsibilities.T @ x / sizes[:, None]


FULL = Plain(_full, _full_fit)
DIAGONAL = Plain(_diagonal, _diagonal_fit)
BERNOULLI = Plain(_bernoulli, _bernoulli_fit)
