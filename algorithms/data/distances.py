"""Distances, in float64. These define what "nearest" and "farthest" mean.

Each takes (n, d) and (m, d) rows, and gives the (n, m) distances between them.
"""

from collections.abc import Callable, Sequence

import numpy as np

from centroidlab.algorithms.base.arrays import Flags, Floats, Ints, Rows, Some
from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.base.options import OneOf, Term
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.data.sample import Sample


def euclidean(x: Rows, y: Rows) -> Floats:
    """The length of the straight line."""
    return np.sqrt(squared(x, y))


def squared(x: Rows, y: Rows) -> Floats:
    """The square of that length, which is what a mean makes least."""
    return _sums(np.square, x, y)


def manhattan(x: Rows, y: Rows) -> Floats:
    """The sum of the differences, taken without their sign."""
    return _sums(np.abs, x, y)


def cosine(x: Rows, y: Rows) -> Floats:
    """1 − cos θ, where θ is the angle between two rows: from 0 to 2.

    For rows of length 1 that is half their squared distance, a form that keeps small angles exact.
    """
    found = squared(unit_length(x), unit_length(y)) / 2
    return np.where(found < 1e-28, 0.0, found)  # Parallel rows differ by rounding alone.


def correlation(x: Rows, y: Rows) -> Floats:
    """1 − Pearson's r, which is the cosine distance once each row's own mean is taken off."""
    return cosine(centred(x), centred(y))


def unit_length(x: Rows) -> Floats:
    x = x / abs(x).max(axis=1, keepdims=True)  # So that the squares of tiny values are not 0.
    return np.asarray(x / np.linalg.norm(x, axis=1, keepdims=True))


def centred(x: Rows) -> Floats:
    x = x - x[:, :1].astype(float)  # A large offset would cost the mean its last digits.
    return np.asarray(x - x.mean(axis=1, keepdims=True))


def directions(x: Rows, distance: str) -> Floats:
    """The rows of length 1 whose angles give the cosine or the correlation distance."""
    return unit_length(centred(x) if distance == "correlation" else x)


def _sums(size: Callable[[Floats], Floats], x: Rows, y: Rows) -> Floats:
    """(n, m) Σ size(difference). The loop is over the fewer rows."""
    if len(x) < len(y):
        return _sums(size, y, x).T
    return np.column_stack([size(x - row).sum(axis=1) for row in np.asarray(y, float)])


DISTANCES: dict[str, Callable[[Rows, Rows], Floats]] = {
    "euclidean": euclidean,
    "manhattan": manhattan,
    "cosine": cosine,
    "correlation": correlation,
}
MEASURES = DISTANCES | {"squared": squared}
DISTANCE = OneOf(
    "distance",
    N_("Distance"),
    N_("How the distance between two rows is measured."),
    default="euclidean",
    choices={
        "euclidean": Term(N_("Euclidean"), N_("The length of the straight line.")),
        "manhattan": Term(N_("Manhattan"), N_("The sum of the differences in each column.")),
        "cosine": Term(N_("Cosine"), N_("1 − the cosine of the angle. Only direction counts.")),
        "correlation": Term(N_("Correlation"), N_("1 − Pearson's r. Only a row's shape counts.")),
    },
    rare=True,
)
"""A method that lists this among its options has its rows checked, and reads `self.distance`."""

Between = Callable[[Some, Some], Floats]
"""The distances from some of the data's rows to some others. It need not know their values."""


def between_rows(data: Sample, distance: str) -> Between:
    """By the plain functions. For all the pairs of many rows, `fast/pairs.py` is quicker."""
    if (table := data.distances) is not None:
        return lambda these, those: table[these][:, those].copy()
    return lambda these, those: DISTANCES[distance](data.x[these], data.x[those])


# Where a distance is undefined

_BAD_ROW = {
    "cosine": N_(
        "Cosine distance is undefined for row {name}: its clustered values are all 0, so it has "
        "no direction. Choose another distance or scale, or leave that row out."
    ),
    "correlation": N_(
        "Correlation distance is undefined for row {name}: its clustered values are all equal. "
        "Choose another distance or more columns, or leave that row out."
    ),
}
_BAD_CENTRE = {
    "cosine": N_(
        "Cosine distance is undefined for centroid {name}: its values would all be 0, so it has "
        "no direction. Choose another start or distance."
    ),
    "correlation": N_(
        "Correlation distance is undefined for centroid {name}: its values would all be equal. "
        "Choose another start or distance."
    ),
}


def check_rows(data: Sample, distance: str) -> None:
    """Refuse data with a row from which the distance cannot be measured."""
    rounding = 0 if data.chosen_by["scale"] == "none" else 1e-13 * data.magnitude
    for chunk in data.chunks() if distance in _BAD_ROW else ():
        if (bad := _is_undefined(data.x[chunk], distance, rounding)).any():
            name = data.row_name(chunk.start + int(bad.argmax()))
            raise InputError(_BAD_ROW[distance], name=name)


def check_centres(data: Sample, distance: str, centres: Floats, ids: Sequence[int]) -> None:
    """The same for (k, d) centres. A mean that is 0 but for rounding has no direction either."""
    if distance in _BAD_CENTRE:
        bad = _is_undefined(centres, distance, 1e-13 * data.magnitude)
        if bad.any():
            raise InputError(_BAD_CENTRE[distance], name=ids[int(bad.argmax())])


def _is_undefined(x: Rows, distance: str, rounding: float) -> Flags:
    size = abs(x).max(axis=1) if distance == "cosine" else np.ptp(x, axis=1)
    return np.asarray(size <= rounding)


# Squared Euclidean distances, which K-means and its starts use unless told otherwise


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
