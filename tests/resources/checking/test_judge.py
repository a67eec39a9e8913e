"""Right code passes however it is written, and wrong code is given its mistake's name."""

import tomllib
from contextlib import closing
from pathlib import Path
from textwrap import indent

import pytest

from centroidlab.resources.checking.judge import judge
from centroidlab.resources.checking.process import Process
from centroidlab.resources.checking.tasks import TASKS

SOLUTIONS = tomllib.loads(Path(__file__).with_name("solutions.toml").read_text("utf-8"))
HELPERS = """
import numpy as np

def logs(x, means, covariances):
    gaps = x[:, None] - means
    squares = np.einsum("nki,kij,nkj->nk", gaps, np.linalg.inv(covariances), gaps)
    return -(squares + np.log(np.linalg.det(2 * np.pi * covariances))) / 2

def shares(logs):
    return np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True))

def sizes_and_means(x, r):
    return r.sum(0), r.T @ x / r.sum(0)[:, None]

def scatter(x, r, means):
    return np.array([(w * (x - m).T) @ (x - m) for w, m in zip(r.T, means)])
"""


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    """One process for all, which loads the file again each time."""
    path = tmp_path_factory.mktemp("student") / "mine.py"
    path.with_name("helpers.py").write_text(HELPERS)

    def judged(function, body):
        inputs = ", ".join(TASKS[function].inputs).replace("responsibilities", "r")
        code = f"from helpers import *\ndef {function}({inputs}):\n{indent(body, '    ')}\n"
        path.write_text(code, encoding="utf-8")
        assert process.load().problem == ""
        return judge(process, TASKS[function])

    with closing(Process(path)) as process:
        yield judged
    assert sorted(each.name for each in path.parent.iterdir()) == ["helpers.py", "mine.py"]


@pytest.mark.parametrize(
    ("function", "mistake", "body"),
    [
        pytest.param(function, mistake, body, id=f"{function}-{mistake}-{number}")
        for function, kinds in SOLUTIONS.items()
        for mistake, bodies in kinds.items()
        for number, body in enumerate(bodies)
    ],
)
def test_a_solution_is_judged_as_it_deserves(judged, function, mistake, body):
    result = judged(function, body)
    assert (result.mistake or "right") == mistake, result.message


def test_the_smallest_failing_input_is_shown_with_both_values_and_the_last_prints(judged):
    body = "print('sizes', len(x)); return [x[labels == j].sum(0) / 3 for j in (0, 1)]"
    assert judged("update", body).example.splitlines() == [
        "Smallest failing input:",
        "  x = [[1], [4], [9]]",
        "  labels = [0, 0, 1]",
        "  centres = [[2], [7]]",
        "Expected:",
        "  centres = [[2.5], [9]]",
        "Yours:",
        "  centres = [[1.66667], [3]]",
        "The last that it printed:",
        "  sizes 3",
    ]


def test_an_error_inside_a_library_points_at_the_students_own_line(judged):
    advice = judged("assign", "y = 1\nreturn np.linalg.inv(x)").advice
    assert advice.startswith("LinAlgError")
    assert advice.endswith("Line 4 (mine.py): return np.linalg.inv(x)")
