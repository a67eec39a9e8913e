"""Squared Euclidean distances in float64. These define what "nearest" and "farthest" mean."""

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints, Rows
from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.data.sample import Sample


def squared_distances(rows: Rows, centres: Floats) -> Floats:
    """The plain formula, along the last axis; the other axes broadcast."""
    differences = rows - centres
    differences *= differences
    return np.asarray(np.add.reduce(differences, axis=-1))


def distances_to(data: Sample, centres: Floats, labels: Ints | None = None) -> Floats:
    """(n,) from each row to one (d,) centre, or to its own among (k, d) centres."""

    def part(chunk: slice) -> Floats:
        own = centres if labels is None else centres.take(labels[chunk], axis=0)
        return squared_distances(data.x[chunk], own)

    return np.concatenate(list(in_order(part, data.chunks())))
