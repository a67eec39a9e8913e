"""A state seen along two axes. Coordinates here put the data within -1 to 1 on each axis."""

from dataclasses import dataclass, replace
from functools import cached_property
from importlib import import_module
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms import Run, Sample, State
from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.core.marks import (
    Gaussians,
    Hulls,
    Link,
    Mark,
    Masses,
    Regions,
    Segments,
)
from centroidlab.algorithms.data.geometry import (
    MANY_CENTRES,
    MOST_MANHATTAN_CELLS,
    density_contours,
    projected_covariances,
    weighted_densities,
)
from centroidlab.algorithms.data.projection import Axis, column_axis, principal_axes
from centroidlab.gui.scene.hulls import corner_rows
from centroidlab.resources.experiment.experiment import View

MATRIX_COLUMNS = 6
FLATTEST = 10
"""Data this many times wider than tall, or the reverse, would be a line at equal scales."""
FEW_ROWS = 40
"""Up to this many rows of one column stand on a number line. More make a histogram."""

Key = str | int


@dataclass(frozen=True, eq=False)
class Ground:
    """The part of a plot that stays the same from step to step."""

    data: Sample
    axes: tuple[Axis, ...]
    """Two, or one for a histogram or a number line."""

    @cached_property
    def sizes(self) -> Floats:
        """(2,) the length, in the algorithm's units, of 1 on each axis."""
        sizes = [float(np.nan_to_num(abs(axis.values)).max()) for axis in self.axes]
        return np.array([size or max(sizes) or 1.0 for size in (sizes[0], sizes[-1])])

    @cached_property
    def xy(self) -> NDArray[np.float32]:
        """(2, n). A row that lacks a value is put far out of sight."""
        xy = np.zeros((2, len(self.data)), dtype=np.float32)
        for i, axis in enumerate(self.axes):
            xy[i] = np.nan_to_num(axis.values / self.sizes[i], nan=1e9)
        return xy

    @cached_property
    def bounds(self) -> Floats:
        """(2, 2) the lowest and the highest corner of the data."""
        seen = np.where(self.xy < 2, self.xy, 0)
        corners = np.array([seen.min(axis=1), seen.max(axis=1)], dtype=np.float64)
        if self.is_histogram:
            corners[:, 0] = corners[:, 0] if self.is_few else self.edges[[0, -1]]
            corners[:, 1] = 0, 1 if self.is_few else self.tallest_bar
        return np.where(corners[0] < corners[1], corners, [[-1.0], [1.0]])

    @property
    def is_histogram(self) -> bool:
        return len(self.axes) == 1

    @property
    def is_few(self) -> bool:
        """One column of so few rows that each is shown, with no bars."""
        return self.is_histogram and len(self.data) <= FEW_ROWS and self.data.weights is None

    @cached_property
    def depths(self) -> Floats:
        """(n,) on a number line, equal rows are stacked: how far down each is, at most 4."""
        depths = np.tril(self.xy[0] == self.xy[0, :, None], -1).sum(axis=1)
        return np.asarray(depths * 4 / max(depths.max(), 4))

    @cached_property
    def edges(self) -> Floats:
        """The histogram's bins. A short range of whole numbers has one for each."""
        low, high = float(self.xy[0].min()), float(self.xy[0].max())
        own, one = self.axes[0].values * self.axes[0].unit, 1 / (self.sizes[0] * self.axes[0].unit)
        if 0 < high - low < 60 * one and np.allclose(own - own[0], np.round(own - own[0]), 0):
            return np.linspace(low - one / 2, high + one / 2, round((high - low) / one) + 2)
        count = int(np.clip(1.6 * np.sqrt(len(self.data)), 8, 60))
        return np.linspace(low, high, count + 1) if low < high else np.array([-0.1, 0.1])

    @cached_property
    def tallest_bar(self) -> float:
        return float(np.histogram(self.xy[0], self.edges, weights=self.data.weights)[0].max())

    @property
    def is_whole(self) -> bool:
        """The axes span all the clustered columns, so distances in the plot are the real ones."""
        return self.is_clustered and len(self.axes) == len(self.data.columns)

    @property
    def is_clustered(self) -> bool:
        return all(axis.direction is not None for axis in self.axes)

    @property
    def would_flatten(self) -> bool:
        spans = np.ptp(self.bounds, axis=0) * self.sizes
        return bool(spans.max() > FLATTEST * spans.min())

    def place(self, centres: Floats, labels: Ints | None = None) -> Floats:
        """(k, 2). On a column that is not clustered, a centre stands at its members' mean."""
        placed = np.zeros((len(centres), 2))
        for i, axis in enumerate(self.axes):
            if axis.direction is not None:
                placed[:, i] = axis.coordinates(centres) / self.sizes[i]
            elif labels is not None:
                known = (self.xy[i] < 2) & (labels >= 0) & (len(centres) > 0)
                sums = np.bincount(labels[known], self.xy[i, known], len(centres))
                placed[:, i] = sums / np.maximum(np.bincount(labels[known], None, len(centres)), 1)
        return np.clip(placed, -1e4, 1e4)

    @cached_property
    def zero(self) -> Floats:
        """(2,) where every clustered value is 0."""
        return np.asarray(self.place(np.zeros((1, len(self.data.columns))))[0])

    def spreads(self, covariances: Floats) -> Floats:
        """(k, axes, axes) covariances as the plot shows them."""
        directions = np.array([axis.direction for axis in self.axes])
        return projected_covariances(covariances, directions / self.sizes[: len(directions), None])

    def moved(self, centre: Floats, to: tuple[float, float]) -> Floats:
        """A (d,) centre slid along the axes until it shows at `to`, and changed in no other way."""
        for axis, size, target in zip(self.axes, self.sizes, to, strict=False):
            if axis.direction is not None:
                centre = centre + (target * size - axis.coordinates(centre)) * axis.direction
        return centre


@dataclass(frozen=True, eq=False)
class Plane:
    ground: Ground
    centres: Floats
    """(k, 2), or (0, 2) for a method that has none."""
    trails: Floats
    """(t, 2) the places where centres stood before: by cluster, and the earliest first."""
    trail_owners: Ints
    """(t,) cluster indices"""
    bars: Floats | None
    """(groups, bins) a histogram's counts, by cluster."""

    distance: str = "euclidean"
    """The distance in force, where these axes can show it."""

    # The method's marks, where these axes can show them truly:
    has_regions: bool = False
    weights: Floats | None = None
    spreads: Floats | None = None
    """(k, axes, axes) the covariance of a Gaussian around each centre."""
    lines: tuple[Floats, ...] = ()
    """Each (m, 2): contours and segments."""

    hulls: dict[int, Ints] | None = None
    """By a cluster's index, the rows at the corners of its hull."""
    link: Link | None = None
    """With its ends on these axes."""

    # With one column:
    counts: Floats | None = None
    masses: Floats | None = None
    """(k, m) weight × probability at the (m,) `counts`, as a density along the axis."""
    height: float = 1.0
    """On the plot, of a density of 1."""
    before: "Plane | None" = None
    """The components before this step, if it changed them."""

    @property
    def has_components(self) -> bool:
        return self.spreads is not None or self.masses is not None


class Grounds:
    """The axes of one sample, each worked out once."""

    def __init__(self, data: Sample, scale: str) -> None:
        self.data, self._scale = data, scale
        self._axes: dict[Key, Axis] = {}
        self._grounds: dict[tuple[Key, ...], Ground] = {}

    def for_view(self, view: View, picture: str) -> list[Ground]:
        keys: list[tuple[Key, ...]]
        if picture == "matrix":
            keys = [tuple(pair) for pair in combinations(self.data.columns[:MATRIX_COLUMNS], 2)]
        else:
            keys = [self._chosen(view)]
        grounds = {
            k: self._grounds.get(k) or Ground(self.data, tuple(map(self._axis, k))) for k in keys
        }
        self._grounds = grounds
        return list(grounds.values())

    def _chosen(self, view: View) -> tuple[Key, ...]:
        usual, offered = self._usual(), axis_choices(self.data)
        across = view.across if view.across in offered else usual[0]
        up = view.up if view.up in offered else usual[-1]
        assert across is not None
        assert up is not None
        if len(usual) == 1 and up == across:
            return (across,)
        if up == across or isinstance(up, int) != isinstance(across, int):
            # A column and a component are not at right angles, so they make no true plane.
            alike = (key for key in (*usual, *offered) if isinstance(key, type(across)))
            up = next(key for key in alike if key != across)
        return across, up

    def _usual(self) -> tuple[Key, ...]:
        """Few columns are shown by the two that vary most, and many by their components."""
        data = self.data
        if len(data.columns) > 4 or (data.dataset.photo and len(data.columns) > 2):
            return 0, 1
        widest = np.sort(np.argsort(-data.moments[1].round(9), kind="stable")[:2])
        return tuple(data.columns[j] for j in widest)

    def _axis(self, key: Key) -> Axis:
        if key not in self._axes:
            if isinstance(key, str):
                return column_axis(self.data, key, self._scale)
            self._axes.update(enumerate(principal_axes(self.data)))
        return self._axes[key]


def axis_choices(data: Sample) -> list[Key]:
    """Single pixels make useless axes, so images have only their components."""
    components: list[Key] = [0, 1] if len(data.columns) > 1 else []
    if data.image_shape and components:
        return components
    return [*(name for name in data.dataset.columns if name != data.label), *components]


def plane_of(run: Run, state: State, view: View, ground: Ground) -> Plane:
    _ = ground.bounds  # Worked out here, so that the GUI thread finds it ready.
    centres = ground.place(state.scaled_centres, state.snapshot.labels)
    has_trails = view.trails and ground.is_clustered and len(centres) > 0
    trails = _trails(run, state, ground, state.position if has_trails else 0)
    bars = _bars(state, ground) if ground.is_histogram and not ground.is_few else None
    distance = _shown_distance(state.method.distance, ground)
    plane = _with_marks(Plane(ground, centres, *trails, bars, distance), state, view)
    if not ground.is_histogram:
        return plane
    if plane.has_components and state.position and state.phase != "assign":
        earlier = run.at(state.position - 1)
        before = replace(plane, centres=ground.place(earlier.scaled_centres))
        if earlier.ids == state.ids:
            plane = replace(plane, before=_with_marks(before, earlier, view))
    if ground.is_few:
        return _raised(plane, view)
    return replace(plane, height=ground.data.total * (ground.edges[1] - ground.edges[0]))


def _shown_distance(distance: str, ground: Ground) -> str:
    """Manhattan distance runs along the columns, so it cannot be drawn on principal components."""
    if distance != "manhattan":
        return distance
    if ground.is_histogram:
        return "euclidean"  # In one column they are the same.
    return distance if all(isinstance(axis.key, str) for axis in ground.axes) else ""


def _has_exact_regions(plane: Plane) -> bool:
    ground = plane.ground
    if plane.distance == "cosine":  # They fan out from zero, which must be within reach.
        return not ground.is_histogram and bool(abs(ground.zero).max() < 1e4)
    is_few = len(plane.centres) <= MOST_MANHATTAN_CELLS
    return plane.distance == "euclidean" or (plane.distance == "manhattan" and is_few)


def _raised(plane: Plane, view: View) -> Plane:
    """Above a number line, a centre stands on its component, or else under its earlier places."""
    centres, trails, owners = plane.centres.copy(), plane.trails.copy(), plane.trail_owners
    if not (plane.has_components and view.ellipses):
        ages = np.searchsorted(owners, owners, side="right") - np.arange(len(owners))
        centres[:, 1], trails[:, 1] = 0.3, 0.3 + 0.7 * ages / ages.max(initial=4)
        return replace(plane, centres=centres, trails=trails)
    peaks, tallest = _peaks(plane)
    tallest = max(tallest, _peaks(plane.before or plane)[1])
    # A collapsed component leaves the plot by the top, rather than flatten all the others.
    height = 1 / min(tallest, max(15 / np.ptp(plane.ground.bounds[:, 0]), peaks.min()))
    centres[:, 1] = np.clip(peaks * height, 0.1, 1) + 0.05
    return replace(
        plane, centres=centres, trails=trails[:0], trail_owners=owners[:0], height=height
    )


def _peaks(plane: Plane) -> tuple[Floats, float]:
    """(k,) each component's greatest density, and about the greatest of their sum."""
    densities, means = plane.masses, plane.centres[:, :1]
    if densities is None:
        assert plane.weights is not None
        assert plane.spreads is not None
        # Where components overlap, their sum peaks between their means.
        places = np.vstack([means, np.linspace(means.min(), means.max(), 65)[:, None]])
        densities = weighted_densities(places, plane.weights, means, plane.spreads)
    return densities.max(axis=1), float(densities.sum(axis=0).max()) or 1.0


def _with_marks(plane: Plane, state: State, view: View) -> Plane:
    for mark in state.method.marks(state.snapshot) if plane.ground.is_clustered else ():
        if isinstance(mark, Hulls) and (labels := state.snapshot.labels) is not None:
            hulls = {} if plane.bars is not None else corner_rows(plane.ground.xy, labels)
            plane = replace(plane, hulls=hulls)
        plane = _with_mark(plane, mark, view)
    return plane


def _with_mark(plane: Plane, mark: Mark, view: View) -> Plane:
    ground, lines = plane.ground, list(plane.lines)
    match mark:
        case Regions():
            if len(plane.centres) > MANY_CENTRES:
                import_module("scipy.spatial")  # Here, so that the GUI thread need not wait.
            return replace(plane, has_regions=ground.is_whole and _has_exact_regions(plane))
        case Link(ends):
            return replace(plane, link=mark._replace(ends=np.array([*map(ground.place, ends)])))
        case Gaussians(weights, covariances):
            spreads = ground.spreads(covariances)
            plane = replace(plane, weights=weights, spreads=spreads)
            if view.contours and not ground.is_histogram:
                lines += density_contours(weights, plane.centres, spreads)
        case Masses(counts, masses) if ground.is_histogram:
            counts = ground.place(counts[:, None])[:, 0]
            return replace(plane, counts=counts, masses=masses * ground.sizes[0])
        case Segments(ends):
            lines += [ground.place(pair) for pair in ends]
    return replace(plane, lines=tuple(lines))


def _trails(run: Run, state: State, ground: Ground, position: int) -> tuple[Floats, Ints]:
    """Back from a position, for as far as the run still has the parameters at hand."""
    moves = [step for step in run.steps[: position + 1] if step.phase != "assign"][:-1]
    centres: list[Floats] = []
    owners: list[int] = []
    alive = {number: j for j, number in enumerate(state.ids)}
    for step in reversed(moves):
        kept = run.kept(step.position)
        if kept is None or (stood := run.method.centres(kept)) is None:
            break
        if step.ids != state.ids:  # A number that was freed and used again starts a new trail.
            alive = {number: j for number, j in alive.items() if number in step.ids}
        centres.append(stood)
        owners += [alive.get(number, -1) for number in step.ids]
    if not centres:
        return np.empty((0, 2)), np.empty(0, dtype=np.intp)
    clusters = np.array(owners)
    order = np.argsort(-clusters, kind="stable")[: np.count_nonzero(clusters >= 0)][::-1]
    return ground.place(np.concatenate(centres))[order], clusters[order]


def _bars(state: State, ground: Ground) -> Floats:
    """In EM a row counts towards each cluster by its responsibility."""
    x, weights, labels = ground.xy[0], ground.data.weights, state.snapshot.labels
    bins = len(ground.edges) - 1
    places = np.clip(np.searchsorted(ground.edges, x, side="right") - 1, 0, bins - 1)
    counted = np.ones(len(x)) if weights is None else weights
    if labels is None:
        shares = [np.ones(len(x))]
    elif state.responsibilities is not None:
        shares = list(state.responsibilities.T)
    else:
        k = len(state.ids) + 1  # The last group is noise.
        cells = labels % k * np.intp(bins) + places
        return np.bincount(cells, counted, k * bins).reshape(k, bins).astype(np.float64)
    return np.array([np.bincount(places, share * counted, bins) for share in shares])
