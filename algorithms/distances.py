"""Squared Euclidean distances in float64. These define what "nearest" and "farthest" mean."""

import numpy as np

from centroidlab.algorithms.arrays import Floats, Ints, Rows
from centroidlab.algorithms.chunks import in_order
from centroidlab.algorithms.sample import Sample


def squared_distances(rows: Rows, centres: Floats) -> Floats:
    """The plain formula, along the last axis; the other axes broadcast."""
    differences = rows - centres
    differences *= differences
    return np.asarray(differences.sum(axis=-1))


def distances_to(data: Sample, centres: Floats, labels: Ints | None = None) -> Floats:
    """(n,) from each row to one (d,) centre, or to its own among (k, d) centres."""

    def part(chunk: slice) -> Floats:
        own = centres if labels is None else centres.take(labels[chunk], axis=0)
        return squared_distances(data.x[chunk], own)

    return np.concatenate(list(in_order(part, data.chunks())))


class Centred:
    """Rows about an origin in their midst, so that one matrix product gives many distances.

    |x - c|² = |x|² - 2 x·c + |c|² is far quicker than differences, but it cancels where a
    distance is small beside |x|. Such entries are computed again by the plain formula.
    """

    def __init__(self, rows: Rows, origin: Floats) -> None:
        self._rows, self._origin = rows, origin
        self._centred = rows - origin
        self._norms = np.einsum("ij,ij->i", self._centred, self._centred)

    def distances(self, centres: Rows) -> Floats:
        """(k, m) squared distances, right to about 1e-10 of their size and 0 for equal rows."""
        centred = centres - self._origin
        found: Floats = (-2 * centred) @ self._centred.T
        found += self._norms
        found += np.einsum("ij,ij->i", centred, centred)[:, None]
        cluster, row = np.divmod(np.flatnonzero(found <= 1e-6 * self._norms), len(self._rows))
        found[cluster, row] = squared_distances(self._rows[row], centres[cluster].astype(float))
        return found
