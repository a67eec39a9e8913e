"""Axes to plot along: a column of the data, or a principal component of the clustered ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms.base.arrays import Floats, Rows, total
from centroidlab.algorithms.base.chunks import in_order, one_blas_thread, slices
from centroidlab.algorithms.data.sample import Sample

WIDEST_COVARIANCE = 2000
"""With more columns than this, the covariance matrix is applied but never formed."""


@dataclass(frozen=True, eq=False)
class Axis:
    """Coordinates are in the algorithm's units, from `origin`, so they stay small."""

    key: str | int
    """A column's name, or a component's index."""
    values: NDArray[np.float64]
    """(n,) each row's coordinate; NaN where a column that is not clustered has no value."""
    direction: Floats | None
    """(d,) a unit vector; None for a column that is not clustered."""
    origin: Floats
    """(d,)"""
    offset: float = 0.0
    unit: float = 1.0
    """A tick at coordinate v reads v * unit + offset."""
    explained: float | None = None
    """A component's share of the variance."""

    def coordinates(self, points: Rows) -> Floats:
        """(m,) the coordinates of (m, d) points, such as centres."""
        assert self.direction is not None
        return np.asarray((points - self.origin) @ self.direction)


def column_axis(data: Sample, name: str, scale: str) -> Axis:
    """A column that is not clustered is scaled by the same rule as those that are."""
    mean = data.moments[0]
    if name in data.columns:
        j = data.columns.index(name)
        direction = np.zeros(len(mean))
        direction[j] = 1
        offset = float(data.own_units(mean)[j])
        return Axis(name, data.x[:, j] - mean[j], direction, mean, offset, float(data.unit[j]))
    own = data.dataset.values[data.rows, data.dataset.columns.index(name)].astype(np.float64)
    own[abs(own) > 1e140] = np.nan
    known = own[~np.isnan(own)] if not np.isnan(own).all() else np.zeros(1)
    unit = {"standard": known.std(), "range": np.ptp(known)}.get(scale) or 1.0
    return Axis(name, (own - known.mean()) / unit, None, mean, float(known.mean()), float(unit))


@one_blas_thread
def principal_axes(data: Sample) -> tuple[Axis, Axis]:
    """The two directions of greatest variance. The sample needs two columns or more."""
    mean, variances = data.moments
    size = float(np.sqrt(variances.max())) or 1.0  # Keeps the squares within range.
    strengths, directions = _leading(data, mean, size)
    # Either sign is right. Fixing one keeps the picture from flipping between runs.
    directions = directions * np.sign(directions[abs(directions).argmax(axis=0), [0, 1]])
    parts = in_order(lambda chunk: (data.x[chunk] - mean) @ directions, data.chunks())
    values = np.concatenate(list(parts))
    shares = np.maximum(strengths, 0) / (float((variances / size**2).sum()) or 1.0)
    first, second = (
        Axis(i, values[:, i].copy(), directions[:, i].copy(), mean, explained=float(shares[i]))
        for i in range(2)
    )
    return first, second


def _leading(data: Sample, mean: Floats, size: float) -> tuple[Floats, Floats]:
    """The two largest eigenvalues of the covariance of x / size, and their vectors."""
    d = len(mean)
    chunks = slices(len(data), max(2**20 // d, 64))

    def centred(chunk: slice) -> Floats:
        rows: Floats = data.x[chunk] - mean
        rows *= 1 / size if data.weights is None else np.sqrt(data.weights[chunk, None]) / size
        return rows

    def scatter(chunk: slice, vector: Floats | None = None) -> Floats:
        rows = centred(chunk)
        return rows.T @ rows if vector is None else rows.T @ (rows @ vector)

    if d <= WIDEST_COVARIANCE or not data.moments[1].any():
        values, vectors = np.linalg.eigh(total(in_order(scatter, chunks)))
    else:
        from scipy.sparse.linalg import LinearOperator, eigsh

        def times(vector: Floats) -> Floats:
            return total(in_order(lambda chunk: scatter(chunk, vector), chunks))

        start = np.random.default_rng(0).normal(size=d)
        operator: Any = LinearOperator  # Its type stubs differ from one SciPy to the next.
        values, vectors = eigsh(operator((d, d), times, dtype=float), 2, v0=start, tol=1e-6)
    return values[:-3:-1] / data.total, vectors[:, :-3:-1]
