"""The outline of each cluster on a plot."""

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms.base.arrays import Ints

FEW = 20
"""Among more clusters than this, a row that is alone is grey and has no outline."""
MOST = 60
"""Only so many of the largest clusters get one."""

_TURNS = np.linspace(0, 2 * np.pi, 96, endpoint=False)
COMPASS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])


def corner_rows(xy: NDArray[np.float32], labels: Ints) -> dict[int, Ints]:
    """By cluster, the rows that reach farthest in some direction: its convex hull, near enough."""
    sizes = np.bincount(labels[labels >= 0])
    found = {}
    for cluster in np.argsort(-sizes, kind="stable")[:MOST].tolist():
        if sizes[cluster] > (len(sizes) > FEW):
            rows = np.flatnonzero(labels == cluster)
            found[cluster] = np.unique(rows[(COMPASS @ xy[:, rows]).argmax(axis=1)])
    return found
