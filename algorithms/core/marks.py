"""What a method asks a plot to draw beside its rows and centres, in the scaled units."""

from typing import NamedTuple

from centroidlab.algorithms.base.arrays import Floats


class Regions(NamedTuple):
    """The Voronoi cells of the centres. They show only where the axes are all the columns."""


class Gaussians(NamedTuple):
    """One around each centre: ellipses and contours, or curves over a histogram."""

    weights: Floats
    covariances: Floats
    """(k, d, d), or (k, d) for the diagonal alone."""
    are_round: bool = False
    """A hand edit must leave each a circle."""


class Masses(NamedTuple):
    """Distributions over whole numbers, drawn as bars where there is one column."""

    counts: Floats
    """(m,) evenly spaced, and at least two."""
    masses: Floats
    """(k, m) weight × probability."""


class Discs(NamedTuple):
    """Balls of one radius. They show only where the axes are all the columns."""

    centres: Floats
    radius: float


class Segments(NamedTuple):
    ends: Floats
    """(m, 2, d)"""


Mark = Regions | Gaussians | Masses | Discs | Segments
