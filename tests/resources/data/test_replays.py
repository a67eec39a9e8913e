"""The ordinary engine gives what the two reference experiments printed."""

import json
from pathlib import Path

import pytest

from centroidlab.algorithms import Run
from centroidlab.resources import load
from centroidlab.resources.data.replays import REPLAYS

PRINTED = json.loads((Path(__file__).parent / "replays-printed.json").read_text())


def traced(run):
    run.finish()
    return [step for step in run.steps if step.is_traced]


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("replay-kmeans-20", 429),
        ("replay-kmeans-all", 431),
        ("replay-em-20", 363),
        ("replay-em-all", 503),
    ],
)
def test_digit_tables_match_cell_for_cell(name, right):
    scores = Run(load(name)).finish().scores
    assert scores.table.tolist() == PRINTED[name]["table"]
    assert scores.right.sum() == right


@pytest.mark.parametrize("name", ["replay-kmeans-20", "replay-kmeans-all"])
def test_kmeans_objectives_match(name):
    objectives = [int(step.objective) for step in traced(Run(load(name)))]
    objectives += objectives[-1:] * (20 - len(objectives))
    assert objectives == PRINTED[name]["objective"]


@pytest.mark.parametrize("name", [name for name in REPLAYS if "iris" in name])
def test_iris_traces_match_line_for_line(name):
    lines = [
        [round(step.scores.majority_accuracy, 4), round(step.scores.majority_f_value, 4)]
        for step in traced(Run(load(name)))
    ]
    assert lines[:-1] == PRINTED[name]["trace"]


@pytest.mark.parametrize(
    ("name", "changes", "right"),
    [
        ("replay-em-20", {"underflow": False}, 384),
        ("replay-em-20", {"floor": None}, 474),
        ("replay-em-20", {"underflow": False, "floor": None}, 479),
        ("replay-em-20", {"underflow": False, "floor": None, "divide_start": False}, 479),
        ("replay-kmeans-all", {"algorithm": "bernoulli"}, 515),
    ],
)
def test_em_wins_once_its_arithmetic_is_mended(name, changes, right):
    assert Run(load(name), **changes).finish().scores.right.sum() == right


def test_the_original_em_reports_its_impossible_digits():
    state = Run(load("replay-em-20")).finish()
    assert [n.code for n in state.notices] == ["impossible", "climbing"]
    assert state.notices[0].values == {"count": 200}
    assert state.sizes[0] == 214


@pytest.mark.parametrize("name", ["replay-kmeans-noise", "replay-em-noise"])
def test_noise_replays_are_near_the_printed_purity_of_about_half(name):
    assert 0.4 < Run(load(name)).finish().scores.purity < 0.65
