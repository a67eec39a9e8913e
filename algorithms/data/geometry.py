"""Shapes in the plane of a plot: Voronoi cells, and the outlines of Gaussians."""

import math
from itertools import pairwise, product

import numpy as np

from centroidlab.algorithms.base.arrays import Floats

Point = tuple[float, float]

MANY_CENTRES = 100
"""Above this, it is worth loading SciPy to find their cells."""


MOST_MANHATTAN_CELLS = 24
"""More would take too long to draw."""


def regions(
    distance: str, centres: Floats, low: Point, high: Point, zero: Floats
) -> list[list[Point]]:
    """Voronoi cells by any distance but correlation. `zero` is where both values are 0."""
    if distance == "manhattan":
        return manhattan_cells(centres, low, high)
    if distance == "cosine":  # Centres at one length from zero are nearest where their angle is.
        lengths = np.maximum(np.linalg.norm(centres - zero, axis=1, keepdims=True), 1e-300)
        centres = zero + (centres - zero) / lengths
    return voronoi_cells(centres, low, high)


def voronoi_cells(centres: Floats, low: Point, high: Point) -> list[list[Point]]:
    """For each of (k, 2) centres, the part of a rectangle that is nearest to it."""
    corners = [low, (high[0], low[1]), high, (low[0], high[1])]
    if len(centres) > MANY_CENTRES:
        return _cells_by_qhull(centres, np.array(corners))
    gaps = np.hypot(*(centres[:, None] - centres).T).tolist()
    points, cells = centres.tolist(), []
    for j, centre in enumerate(points):
        cell, reach = corners, math.inf
        for gap, other in sorted(zip(gaps[j], range(len(points)), strict=True)):
            if gap > 2 * reach:
                break  # This centre and all farther ones are too far away to cut the cell.
            if gap > 0:
                cell = _nearer_part(cell, centre, points[other])
                reach = max([math.dist(centre, corner) for corner in cell], default=0)
            elif other < j:
                cell = []  # The lowest index wins a tie.
        cells.append(cell)
    return cells


def _cells_by_qhull(centres: Floats, corners: Floats) -> list[list[Point]]:
    from scipy.spatial import Voronoi

    distinct, first = np.unique(centres, axis=0, return_index=True)  # The lowest index wins a tie.
    # Four more centres close every cell, and are too far off to take any of the rectangle.
    far = 4 * abs(np.vstack([distinct, corners])).max()
    diagram = Voronoi(np.vstack([distinct, [(far, far), (far, -far), (-far, far), (-far, -far)]]))
    vertices, middle = [(x, y) for x, y in diagram.vertices.tolist()], corners.mean(axis=0)
    is_outside = ((diagram.vertices < corners[0]) | (diagram.vertices > corners[2])).any(axis=1)
    outside = set(np.flatnonzero(is_outside).tolist())
    # Each side of the rectangle is the bisector of its middle and the middle's mirror image.
    mirrors = (corners + np.roll(corners, 1, axis=0) - middle).tolist()
    cells: list[list[Point]] = [[] for _ in centres]
    for j, place in zip(first.tolist(), diagram.point_region.tolist(), strict=False):
        cells[j] = [vertices[i] for i in diagram.regions[place]]
        for mirror in () if outside.isdisjoint(diagram.regions[place]) else mirrors:
            cells[j] = _nearer_part(cells[j], middle.tolist(), mirror)
    return cells


def _nearer_part(polygon: list[Point], centre: Point, other: Point) -> list[Point]:
    """Cut a convex polygon along the bisector of two centres, and keep `centre`'s side."""
    dx, dy = other[0] - centre[0], other[1] - centre[1]
    mx, my = centre[0] + dx / 2, centre[1] + dy / 2
    beyond = [(x - mx) * dx + (y - my) * dy for x, y in polygon]
    return _cut(polygon, beyond)


def manhattan_cells(centres: Floats, low: Point, high: Point) -> list[list[Point]]:
    """The same by Manhattan distance. Two centres can tie over an area, which goes to neither.

    Lines across and up through the centres cut the plane into boxes. Within a box each distance
    is linear, so a cell's part of it is convex. The parts' outer corners then outline the cell.
    """
    if not len(centres):  # Before the start's first pick
        return []
    margin = np.subtract(high, low) / 100  # So that every centre is well inside
    ends = np.minimum(low, centres.min(0) - margin), np.maximum(high, centres.max(0) + margin)
    xs, ys = (np.unique(values).tolist() for values in np.vstack([*ends, centres]).T)
    rounding, points = 1e-9 * max(xs[-1] - xs[0], ys[-1] - ys[0]), centres.tolist()
    distinct = [j for j, point in enumerate(points) if point not in points[:j]]
    corners: list[list[Point]] = [[] for _ in points]
    for (left, right), (bottom, top) in product(pairwise(xs), pairwise(ys)):
        box = [(left, bottom), (right, bottom), (right, top), (left, top)]
        gaps = {j: [_city_block(corner, points[j]) for corner in box] for j in distinct}
        reach = min(map(max, gaps.values())) + rounding
        rivals = [j for j in distinct if min(gaps[j]) <= reach]
        for j in rivals:
            part = box
            for other in filter(j.__ne__, rivals):
                lag = [_city_block(at, points[j]) - _city_block(at, points[other]) for at in part]
                part = _cut(part, lag) if min(lag, default=0) < -rounding else []
            corners[j] += part

    def outline(j: int) -> list[Point]:
        found = np.array(corners[j]).reshape(-1, 2)
        gaps = abs(found[:, None] - centres[distinct]).sum(axis=2)
        is_shared = (gaps <= gaps.min(axis=1, keepdims=True) + rounding).sum(axis=1) > 1
        is_at_edge = (np.minimum(found - ends[0], ends[1] - found) <= rounding).any(axis=1)
        found = found[is_shared | is_at_edge]
        # All of a cell can be seen from its centre, so its corners go round by their angle.
        across, up = (found - centres[j]).T
        return [(x, y) for x, y in found[np.argsort(np.arctan2(up, across))].tolist()]

    return [outline(j) for j in range(len(points))]


def _city_block(a: Point, b: Point) -> float:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def _cut(polygon: list[Point], beyond: list[float]) -> list[Point]:
    """The part of a convex polygon where a linear function, given at its corners, is at most 0."""
    if max(beyond, default=0) <= 0:
        return polygon
    kept = []
    for i, (x, y) in enumerate(polygon):
        (px, py), before, here = polygon[i - 1], beyond[i - 1], beyond[i]
        if (before > 0) != (here > 0):
            t = before / (before - here)
            kept.append((px + t * (x - px), py + t * (y - py)))
        if here <= 0:
            kept.append((x, y))
    return kept


def projected_covariances(covariances: Floats, directions: Floats) -> Floats:
    """(k, a, a) along (a, d) directions, from (k, d, d) matrices or (k, d) diagonals."""
    if covariances.ndim == 2:
        return np.asarray((directions * covariances[:, None, :]) @ directions.T)
    return np.asarray(directions @ covariances @ directions.T)


def ellipses(covariances: Floats, points: int = 64) -> Floats:
    """(k, points, 2) the outlines one standard deviation from the mean of (k, 2, 2) Gaussians."""
    variances, directions = np.linalg.eigh(covariances)
    angles = np.linspace(0, 2 * np.pi, points, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    stretched = circle * np.sqrt(np.maximum(variances, 0))[:, None, :]
    return np.asarray(stretched @ directions.transpose(0, 2, 1))


def weighted_densities(points: Floats, weights: Floats, means: Floats, spreads: Floats) -> Floats:
    """(k, m) weight × density at (m, a) points, for (k, a) means and (k, a, a) covariances."""
    variances, directions = np.linalg.eigh(spreads)
    # A constant column has no width to draw; give it a sliver.
    sigmas = np.sqrt(np.maximum(variances, 1e-12 * (variances.max() or 1.0)))
    found = np.empty((len(means), len(points)))
    for j, (mean, sigma) in enumerate(zip(means, sigmas, strict=True)):
        white = (points - mean) @ (directions[j] / sigma)
        peak = weights[j] / np.prod(np.sqrt(2 * np.pi) * sigma)
        found[j] = peak * np.exp(-np.einsum("ij,ij->i", white, white) / 2)
    return found


def density_contours(weights: Floats, means: Floats, spreads: Floats) -> list[Floats]:
    """Lines of equal density of a mixture in the plane, around set shares of its mass."""
    from contourpy import contour_generator

    reach = 4 * np.sqrt(np.diagonal(spreads, axis1=1, axis2=2))
    xs, ys = np.linspace((means - reach).min(axis=0), (means + reach).max(axis=0), 160).T
    grid = np.stack(np.meshgrid(xs, ys), axis=-1)
    density = weighted_densities(grid.reshape(-1, 2), weights, means, spreads).sum(axis=0)
    if not density.any():
        return []
    falling = np.sort(density)[::-1]
    held = np.cumsum(falling / falling[0])
    levels = falling[np.searchsorted(held, held[-1] * np.array([0.2, 0.4, 0.6, 0.8, 0.92, 0.99]))]
    lines = contour_generator(xs, ys, density.reshape(len(ys), -1), line_type="Separate")
    return [np.asarray(line) for level in np.unique(levels) for line in lines.lines(level)]
