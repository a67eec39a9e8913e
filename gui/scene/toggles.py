"""The parts of a picture that can be switched on and off, and where each applies."""

from collections.abc import Callable
from typing import NamedTuple

from centroidlab.algorithms.base.problems import N_
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.points import MARKER_ROWS


class Toggle(NamedTuple):
    """Its key in `TOGGLES` is a field of `View`."""

    title: str
    shortcut: str
    applies: Callable[[Frame], bool]


def _plots(frame: Frame) -> bool:
    return bool(frame.planes)


def _has_centres(frame: Frame) -> bool:
    return _plots(frame) and frame.state.centres is not None


def _has_regions(frame: Frame) -> bool:
    return any(plane.has_regions for plane in frame.planes)


def _has_ellipses(frame: Frame) -> bool:
    return any(plane.has_components for plane in frame.planes)


def _is_flat(frame: Frame) -> bool:
    return _plots(frame) and not frame.planes[0].ground.is_histogram


TOGGLES = {
    "regions": Toggle(N_("Regions"), "R", _has_regions),
    "trails": Toggle(N_("Trails"), "T", _has_centres),
    "links": Toggle(
        N_("Links to the centroids"), "L", lambda f: _has_centres(f) and len(f.data) <= MARKER_ROWS
    ),
    "ellipses": Toggle(N_("Ellipses at 1σ and 2σ, or curves"), "E", _has_ellipses),
    "contours": Toggle(N_("Density contours"), "D", lambda f: _has_ellipses(f) and _is_flat(f)),
    "unsure": Toggle(N_("How unsure each point is"), "U", _has_centres),
    "misassigned": Toggle(N_("Misassigned points"), "M", lambda f: _plots(f) and f.shows_classes),
    "equal_scale": Toggle(N_("The same scale on both axes"), "", _is_flat),
    "changes": Toggle(N_("What the last update changed"), "X", lambda f: f.picture == "tiles"),
    "recipe": Toggle(N_("The algorithm and its formulas"), "A", lambda f: bool(f.method.recipe)),
    "code": Toggle(N_("The algorithm as Python"), "Y", lambda f: bool(f.method.recipe)),
}
