"""The four functions that students write: their inputs for testing, and what counts as right."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from centroidlab.algorithms import gaussian, kmeans
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.problems import N_

Values = Sequence[Any]
"""Arguments or results: arrays, or the description of a result that is no array."""

TOLERANCE = 1e-4
"""As a share of a column's spread, so that a large column hides no error in a small one."""
ROUNDING = 2e-6
"""As a share of a value's size. That allows float32, and any order of summing."""
SHARE_TOLERANCE = 1e-3
"""For a responsibility, which a regulariser in the E-step moves a little."""
LARGEST_REGULARISER = 1e-3
"""What an M-step may add to the diagonal of the covariances."""


class Case(NamedTuple):
    arguments: Values
    trap: str = ""
    """The mistake that it is there to find. Empty for an ordinary case."""


@dataclass(frozen=True)
class Task:
    name: str
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    reference: Callable[..., Any]
    cases: Callable[[], Iterator[Case]]
    """The smallest first, and the traps last."""
    brief: str

    def expected(self, arguments: Values) -> Values:
        return as_values(self.reference(*arguments))

    def wrong_outputs(self, arguments: Values, actual: Values) -> list[int]:
        """Which of the outputs differ from the reference's."""
        expected = self.expected(arguments)
        if len(actual) != len(expected):
            return list(range(len(expected)))
        return [
            place
            for place, (name, got) in enumerate(zip(self.outputs, actual, strict=True))
            if not fits(got, expected[place])
            or wrong_rows(name, arguments, got, expected[place]).any()
        ]


def as_values(returned: Any) -> Values:
    return returned if isinstance(returned, tuple) else (returned,)


def fits(actual: Any, expected: Floats) -> bool:
    """Whether the shape is right. With one column, `np.cov` drops axes, and that is let by."""
    shapes = expected.shape, expected.squeeze().shape
    return isinstance(actual, np.ndarray) and actual.shape in shapes


@np.errstate(all="ignore")
def wrong_rows(output: str, arguments: Values, actual: Floats, expected: Floats) -> Any:
    """For each point or cluster of an output that fits, whether it is wrong. NaN always is."""
    actual = actual.reshape(expected.shape)
    if output == "labels":  # A tie may go to any of the nearest centres.
        distances = kmeans.squared_distances(*arguments)
        is_nearest = distances <= distances.min(axis=1, keepdims=True) * (1 + 1e-6)
        return ~(is_nearest & (actual[:, None] == np.arange(distances.shape[1]))).any(axis=1)
    errors, x = actual - expected, arguments[0]
    allowed: Any = SHARE_TOLERANCE if output == "responsibilities" else TOLERANCE
    if output in ("centres", "means"):
        allowed = TOLERANCE * np.ptp(x, axis=0) + ROUNDING * abs(expected)
    if output == "covariances":
        allowed = TOLERANCE * np.outer(x.std(axis=0), x.std(axis=0)) + ROUNDING * abs(expected)
        added = np.median(errors.diagonal(axis1=1, axis2=2)).clip(0, LARGEST_REGULARISER)
        errors = errors - added * np.eye(errors.shape[1])
    return ~(abs(errors) <= allowed + 1e-12).reshape(len(errors), -1).all(axis=1)


def _floats(*tables: Any) -> list[Floats]:
    return [np.array(table, dtype=float) for table in tables]


def _drawn() -> Iterator[tuple[np.random.Generator, Floats, int]]:
    """Points with one decimal, and a k. As n, d and k all differ, no axis can stand for another."""
    for n, d, k in ((4, 1, 3), (5, 2, 3), (7, 3, 2), (12, 2, 4), (40, 4, 3)):
        rng = np.random.default_rng([n, d, k])
        yield rng, rng.uniform(-2, 3, (n, d)).round(1), k


def _assign_cases() -> Iterator[Case]:
    yield Case(_floats([[1], [4], [9]], [[2], [7]]))
    yield Case(_floats([[0, 0], [1, 5], [6, 1]], [[3, 3], [5, 0]]))
    yield Case(_floats([[0], [2], [4]], [[1], [3]]))  # A tie.
    for rng, x, k in _drawn():
        yield Case([x, rng.uniform(-2, 3, (k, x.shape[1])).round(1)])
    yield Case(_floats([[0.01], [0.04], [0.09]], [[0.08], [0.02]]))
    yield Case(_floats([[-9e5], [4e5], [9e6]], [[3e6], [-2e6]]), "large-distances")


def _update_cases() -> Iterator[Case]:
    x, centres = _floats([[1], [4], [9]], [[2], [7]])
    yield Case([x, np.array([0, 0, 1]), centres])
    x, centres = _floats([[6, 1], [0, 2], [1, 7]], [[1, 3], [5, 0]])
    yield Case([x, np.array([1, 0, 0]), centres])
    for rng, x, k in _drawn():
        labels = rng.permutation(np.arange(len(x)) % k)
        yield Case([x, labels, rng.uniform(-2, 3, (k, x.shape[1])).round(1)])
    x, centres = _floats([[1, 2], [3, 2], [8, 5], [9, 7]], [[2, 1], [20, 30], [7, 7]])
    yield Case([x, np.array([0, 0, 2, 2]), centres], "empty-cluster")
    yield Case([x, np.array([0, 0, 1, 1]), centres[[0, 2, 1]]], "empty-cluster")


def _e_step_cases() -> Iterator[Case]:
    yield Case(_floats([[0], [1], [3]], [0.3, 0.7], [[0], [3]], [[[2]], [[4]]]))
    tilted = [[[2, 1], [1, 3]], [[4, -1], [-1, 2]]]
    yield Case(_floats([[0, 1], [2, 2], [3, 0]], [0.3, 0.7], [[0, 0], [3, 1]], tilted))
    for rng, x, k in _drawn():
        d, weights = x.shape[1], np.arange(1, k + 1) / sum(range(k + 1))
        factors = rng.uniform(-1.2, 1.2, (k, d, d)).round(1)
        spreads = factors @ factors.transpose(0, 2, 1) + 2 * np.eye(d)
        yield Case([x, weights, rng.uniform(-1, 2, (k, d)).round(1), spreads])
    far = _floats([[1], [2], [100]], [0.3, 0.7], [[0], [3]], [[[2]], [[4]]])
    yield Case(far, "underflow")
    far = _floats([[0, 1], [2, 2], [90, 1]], [0.3, 0.7], [[0, 0], [0, 3]], [2 * np.eye(2)] * 2)
    yield Case(far, "underflow")


def _m_step_cases() -> Iterator[Case]:
    yield Case(_floats([[0], [2], [7]], [[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]]))
    yield Case(_floats([[0, 1], [2, 5], [7, 3]], [[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]]))
    for rng, x, k in _drawn():
        yield Case([3 * x, (1 + rng.multinomial(20 - k, rng.dirichlet([1] * k, len(x)))) / 20])


ASSIGN = Task(
    "assign",
    ("x", "centres"),
    ("labels",),
    kmeans.assign,
    _assign_cases,
    N_(
        "Give each point to its nearest centre, by Euclidean distance.\n\n"
        "x is (n, d) and centres is (k, d). Return (n,) labels, from 0 to k - 1."
    ),
)
UPDATE = Task(
    "update",
    ("x", "labels", "centres"),
    ("centres",),
    kmeans.update,
    _update_cases,
    N_(
        "Move each centre to the mean of its points. One with no points stays where it is.\n\n"
        "x is (n, d), labels is (n,) and centres is (k, d). Return the new (k, d) centres."
    ),
)
E_STEP = Task(
    "e_step",
    ("x", "weights", "means", "covariances"),
    ("responsibilities",),
    gaussian.e_step,
    _e_step_cases,
    N_(
        "Share each point among the clusters, even a point that is very far from them all.\n\n"
        "x is (n, d), weights is (k,), means is (k, d) and covariances is (k, d, d).\n"
        "Return the (n, k) responsibilities."
    ),
)
M_STEP = Task(
    "m_step",
    ("x", "responsibilities"),
    ("weights", "means", "covariances"),
    gaussian.m_step,
    _m_step_cases,
    N_(
        "Fit each cluster to its share of the points, by maximum likelihood.\n\n"
        "x is (n, d) and responsibilities is (n, k).\n"
        "Return the (k,) weights, the (k, d) means and the (k, d, d) covariances."
    ),
)
TASKS_OF = {"kmeans": (ASSIGN, UPDATE), "gaussian": (E_STEP, M_STEP)}
TASKS = {task.name: task for pair in TASKS_OF.values() for task in pair}
