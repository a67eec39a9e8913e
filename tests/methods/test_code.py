"""The Python on the algorithm card is what really runs."""

import sys

import pytest

from centroidlab.algorithms import Run

POINTS = [[0, 1], [1, 0], [1, 1], [0, 2], [8, 9], [9, 8], [9, 9], [7, 9]]


@pytest.mark.parametrize(
    "settings",
    [
        *({"algorithm": name} for name in ("kmeans", "kmedians", "kmedoids", "fuzzy", "gaussian")),
        *({"algorithm": name} for name in ("bernoulli", "hierarchical", "dbscan")),
        {"algorithm": "kmeans", "distance": "cosine"},
        {"algorithm": "gaussian", "covariance": "diag"},
        {"algorithm": "gaussian", "hard": True},
        {"algorithm": "binomial", "trials": 10},
        {"algorithm": "spectral", "neighbours": 4},
    ],
    ids=str,
)
def test_every_function_shown_is_called_by_a_run(settings):
    called = set()
    points = POINTS
    if settings["algorithm"] == "bernoulli":
        points = [[int(value > 4) for value in row] for row in POINTS]
    sys.setprofile(lambda frame, *_: called.add(frame.f_code))
    try:
        run = Run(points, k=2, **settings)
        run.finish()
    finally:
        sys.setprofile(None)
    code = run.method.code()
    shown = [function for functions in code.values() for function in functions]
    assert len(shown) > 2
    assert [each.__name__ for each in shown if each.__code__ not in called] == []
    assert code.keys() <= {line.phase for line in run.method.recipe}
