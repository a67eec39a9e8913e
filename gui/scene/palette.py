"""The colours of clusters and classes. A number keeps its colour in every view."""

from collections.abc import Iterable
from colorsys import hls_to_rgb

import numpy as np
from numpy.typing import NDArray

Colours = NDArray[np.uint8]
"""(m, 3) red, green and blue."""

# The first six are Okabe and Ito's, which colour-blind viewers can tell apart.
_CLUSTERS = "0072b2 e69f00 009e73 cc79a7 56b4e9 d55e00 7e5fb0 8c6d31 999933 667085"
# Paul Tol's muted scheme, so that a class is never mistaken for a cluster.
_CLASSES = "882255 44aa99 5d4fb3 c9b458 cc6677 117733 74b9dd aa4499 999933 8a7560"
UNASSIGNED = (150, 158, 172)


def cluster_colours(numbers: Iterable[int]) -> Colours:
    return _colours(_CLUSTERS, numbers)


def class_colours(count: int) -> Colours:
    """One for each class, then grey for rows of no known class."""
    return np.vstack([_colours(_CLASSES, range(count)), UNASSIGNED]).astype(np.uint8)


def _colours(first: str, numbers: Iterable[int]) -> Colours:
    named = first.split()

    def colour(number: int) -> tuple[int, ...]:
        if number < len(named):
            return tuple(bytes.fromhex(named[number]))
        # Steps of the golden angle keep neighbours far apart in hue.
        hue, lightness = number * 0.381966 % 1, (0.40, 0.52, 0.62)[number % 3]
        return tuple(round(255 * part) for part in hls_to_rgb(hue, lightness, 0.55))

    return np.array([colour(number) for number in numbers], dtype=np.uint8).reshape(-1, 3)
