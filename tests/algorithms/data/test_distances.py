import numpy as np
import pytest
from scipy.spatial.distance import cdist

from centroidlab.algorithms import InputError, Run
from centroidlab.algorithms.data.distances import (
    DISTANCES,
    between_rows,
    check_centres,
    check_rows,
    correlation,
    cosine,
)

SCIPY = {name: name for name in DISTANCES} | {"manhattan": "cityblock"}


@pytest.mark.parametrize("name", DISTANCES)
@pytest.mark.parametrize("dtype", [np.float64, np.uint8])
def test_each_distance_is_scipys_and_the_same_both_ways(name, dtype):
    x = np.random.default_rng(0).uniform(0, 255, (30, 12)).astype(dtype)
    found = between_rows(Run(x).data, name)(slice(0, 7), slice(None))
    assert found == pytest.approx(cdist(x[:7], x, SCIPY[name]), rel=1e-12, abs=1e-14)
    assert np.array_equal(found, DISTANCES[name](x, x[:7]).T)
    assert not found.diagonal().any()


def test_rows_of_one_direction_or_shape_are_at_exactly_no_distance():
    row = np.array([[0.1, 0.7, 0.3]])
    assert cosine(row, row * [[3], [1e-170], [1e130]]).tolist() == [[0, 0, 0]]
    assert correlation(np.array([[1.0, 2, 4]]), np.array([[1, 2, 4]]) + 1.7e9).tolist() == [[0]]


@pytest.mark.parametrize(
    ("name", "row", "scale", "cause"),
    [
        ("cosine", [0, 0], "none", "row 2: its clustered values are all 0"),
        ("cosine", [0.2, 0.4], "standard", "row 2: its clustered values are all 0"),
        ("correlation", [5, 5], "none", "row 2: its clustered values are all equal"),
    ],
)
def test_a_row_with_no_distance_is_named(name, row, scale, cause):
    data = Run([[0.1, 0.7], row, [0.3, 0.1]], scale=scale).data
    check_rows(data, "manhattan")
    with pytest.raises(InputError, match=cause):
        check_rows(data, name)


def test_a_centre_with_no_direction_is_named_by_its_number():
    data = Run([[1, 2], [3, 1], [2, 5]]).data
    with pytest.raises(InputError, match="undefined for centroid 7"):
        check_centres(data, "cosine", np.array([[1, 1], [1e-17, 0]]), (4, 7))
