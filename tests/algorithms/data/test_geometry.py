"""The shapes that plots draw, and the axes that they draw along."""

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.decomposition import PCA

from centroidlab.algorithms import Run
from centroidlab.algorithms.data import geometry
from centroidlab.algorithms.data.projection import principal_axes

SPREAD = np.array([[[4.0, 1.2], [1.2, 1.0]]])


def test_voronoi_cells_tile_the_box_and_every_corner_is_nearest_its_centre():
    centres = np.random.default_rng(0).uniform(0, 1, (40, 2))
    cells = geometry.voronoi_cells(centres, (0, 0), (1, 1))
    assert sum(ConvexHull(cell).volume for cell in cells) == pytest.approx(1)
    for j, cell in enumerate(cells):
        gaps = np.linalg.norm(np.array(cell)[:, None] - centres, axis=2)
        assert np.allclose(gaps[:, j], gaps.min(axis=1))


def test_of_two_equal_centres_the_first_takes_the_region():
    assert list(map(len, geometry.voronoi_cells(np.ones((2, 2)), (0, 0), (2, 2)))) == [4, 0]


def test_an_ellipse_is_one_standard_deviation_out():
    (outline,) = geometry.ellipses(SPREAD)
    assert np.allclose(np.einsum("ij,jk,ik->i", outline, np.linalg.inv(SPREAD[0]), outline), 1)


def test_densities_and_contours_agree_with_scipy():
    normal, mean = multivariate_normal([1, 2], SPREAD[0]), np.array([[1.0, 2]])
    lines = geometry.density_contours(np.ones(1), mean, SPREAD)
    assert np.allclose(
        geometry.weighted_densities(lines[0], np.ones(1), mean, SPREAD), normal.pdf(lines[0])
    )
    # For one Gaussian in the plane, the density at a contour is the peak times the mass outside.
    outside = [normal.pdf(line).mean() / normal.pdf([1, 2]) for line in lines]
    assert np.allclose(outside, [0.01, 0.08, 0.2, 0.4, 0.6, 0.8], atol=0.005)


@pytest.mark.parametrize("columns", [5, 2100])
def test_principal_axes_agree_with_scikit_learn(columns):
    x = np.random.default_rng(1).normal(size=(40, columns)) * np.r_[30, 20, np.ones(columns - 2)]
    pca, axes = PCA(2, svd_solver="full").fit(x), principal_axes(Run(x).data)
    assert np.allclose([abs(axis.values) for axis in axes], abs(pca.transform(x).T), atol=1e-3)
    assert np.allclose([axis.explained for axis in axes], pca.explained_variance_ratio_)


def holds(cell, points):
    """The even-odd rule: a ray from a point inside crosses the outline an odd number of times."""
    (x, y), inside = points.T, np.zeros(len(points), bool)
    for (ax, ay), (bx, by) in zip(cell, [*cell[1:], *cell[:1]], strict=True):
        if ay != by:
            inside ^= ((ay > y) != (by > y)) & (x < ax + (y - ay) * (bx - ax) / (by - ay))
    return inside


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize(("distance", "metric"), [("manhattan", "cityblock"), ("cosine", "cosine")])
def test_a_region_holds_just_the_points_nearest_its_centre(distance, metric, seed):
    rng, zero = np.random.default_rng(seed), np.array([1.3, -0.4])
    centres, points = rng.uniform(-5, 5, (1 + seed, 2)), rng.uniform(-4, 4, (3000, 2))
    if seed % 2:  # On a grid, Manhattan distances tie over whole areas.
        centres = np.unique(centres.round(), axis=0)
    gaps = cdist(points - zero, centres - zero, metric)
    is_nearest = gaps <= gaps.min(axis=1, keepdims=True) + 1e-12
    cells = geometry.regions(distance, centres, (-4, -4), (4, 4), zero)
    found = np.column_stack([holds(cell, points) for cell in cells])
    assert np.array_equal(found, is_nearest & (is_nearest.sum(axis=1, keepdims=True) == 1))
