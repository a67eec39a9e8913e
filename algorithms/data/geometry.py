"""Shapes in the plane of a plot: Voronoi cells, and the outlines of Gaussians."""

import math

import numpy as np

from centroidlab.algorithms.base.arrays import Floats

Point = tuple[float, float]

MANY_CENTRES = 100
"""Above this, it is worth loading SciPy to find their cells."""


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
