"""The student's run parts from the reference's at the right step, with the student's values."""

import numpy as np
import pytest

from centroidlab.algorithms import Run
from centroidlab.resources import load
from centroidlab.resources.checking.beside import StoppedRun, compare

X = [[0, 0], [1, 3], [2, 1], [6, 5], [7, 8], [9, 6]]
START = [[0, 0], [9, 6]]
M_STEP = """
import numpy as np
def m_step(x, r):
    means = r.T @ x / r.sum(0)[:, None]
    spreads = np.array([np.cov(x.T, aweights=w, bias=True) for w in r.T])
    return r.mean(0), means, {}
"""


@pytest.fixture
def compared(tmp_path):
    def compared(code, data=X, **settings):
        (tmp_path / "mine.py").write_text(code)
        run = Run(data, **settings)
        verdict = compare(run, tmp_path / "mine.py")
        return verdict, StoppedRun(run, verdict.last, verdict.swap).finish()

    return compared


def test_a_wrong_update_is_drawn_where_it_puts_the_centres(compared):
    code = "def update(x, l, c): return [x[l == j].sum(0) / len(x) for j in range(len(c))]"
    verdict, state = compared(code, start=START)
    assert (state.position, state.phase) == (2, "update")
    assert np.allclose(state.centres, np.array([[3, 4], [22, 19]]) / 6)
    assert "number of all points" in verdict.detail


def test_a_large_column_hides_no_error_in_a_small_one(compared):
    code = "def update(x, l, c): return [x[l == j].mean(0) * [1, 1.01] for j in range(len(c))]"
    verdict, state = compared(code, np.multiply(X, [1e6, 1]), k=2)
    assert (verdict.agrees, state.phase) == (False, "update")


def test_another_way_of_breaking_a_tie_is_no_difference(compared):
    code = "def assign(x, c): return 1 - abs(x - c.T)[:, ::-1].argmin(1)"
    verdict, state = compared(code, [0, 2, 4], start=[[1], [3]])
    assert (verdict.agrees, state.stop) == (True, "converged")


def test_a_regulariser_is_no_difference_but_a_wrong_covariance_is(compared):
    data, settings = load("iris"), {"algorithm": "gaussian"}
    assert compared(M_STEP.format("spreads + 1e-6 * np.eye(4)"), data, **settings)[0].agrees
    _, state = compared(M_STEP.format("spreads / 2"), data, **settings)
    reference = Run(data, **settings)
    assert state.position == reference.reach(2)
    assert np.allclose(2 * state.covariances, reference.at(2).covariances, atol=1e-5)


def test_a_wrong_e_step_is_drawn_with_its_own_shares_and_without_constant_columns(compared):
    code = "def e_step(x, w, m, c): return [[0.25, 0.75]] * len(x) if x.shape[1] == 2 else None"
    verdict, state = compared(code, [[*row, 5] for row in X], algorithm="gaussian", k=2)
    assert state.responsibilities.tolist() == [[0.25, 0.75]] * 6
    assert len(verdict.marked) == 6


@pytest.mark.parametrize(
    ("code", "algorithm", "last"),
    [
        ("def assign(x, c): return [7] * len(x)", "kmeans", 0),
        ("def update(x, l, c): return c * float('nan')", "kmeans", 1),
        (M_STEP.format("-spreads"), "gaussian", 1),
    ],
)
def test_values_that_cannot_be_drawn_stop_the_runs_a_step_earlier(compared, code, algorithm, last):
    verdict, state = compared(code, algorithm=algorithm, start=START)
    assert (verdict.agrees, state.position) == (False, last)
    assert "cannot be drawn" in verdict.detail


def test_another_method_does_not_run_the_code(compared, tmp_path):
    verdict, _ = compared("open('ran', 'w')", algorithm="kmedians", k=2)
    assert "Choose K-means" in verdict.detail
    assert not (tmp_path / "ran").exists()
