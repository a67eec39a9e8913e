"""What a method asks a plot to draw beside its rows and centres, in the scaled units."""

from enum import IntEnum
from typing import NamedTuple

from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.data.sample import Sample


class Regions(NamedTuple):
    """The Voronoi cells of the centres, by the distance in force. They show only where exact."""


class Gaussians(NamedTuple):
    """One around each centre: ellipses and contours, or curves over a histogram."""

    weights: Floats
    covariances: Floats
    """(k, d, d), or (k, d) for the diagonal alone."""
    are_round: bool = False
    """A hand edit must leave each a circle."""


class Hulls(NamedTuple):
    """An outline around each cluster's rows."""


class Link(NamedTuple):
    """The distance that decides a step, with its value."""

    ends: Floats
    """(m, 2, d)"""
    text: str
    joins_rows: bool = True
    """If not, it joins two means, and is dashed."""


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
    note: str = ""
    """Written beside the first, on any axes."""


class Segments(NamedTuple):
    ends: Floats
    """(m, 2, d)"""


class Links(NamedTuple):
    """A graph, drawn faintly under the rows."""

    pairs: Ints
    """(m, 2) rows"""


class Role(IntEnum):
    CORE, BORDER, NOISE, WAITING = range(4)


ROLE_NAMES = {
    Role.CORE: N_("core"),
    Role.BORDER: N_("border"),
    Role.NOISE: N_("noise"),
    Role.WAITING: N_("not yet visited"),
}


class Roles(NamedTuple):
    """Each row is drawn by its `Role`: full, hollow, as a cross, or small."""

    roles: Ints


class Embedding(NamedTuple):
    """The rows stand in another space at this step. The plot glides there, and back."""

    rows: Sample
    centres: Floats
    """(k, columns of `rows`)"""


Mark = Links | Roles | Embedding | Regions | Gaussians | Masses | Discs | Segments | Hulls | Link
