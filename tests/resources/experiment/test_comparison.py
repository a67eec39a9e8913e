"""However they are changed, compared runs cluster the same rows."""

import random
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from centroidlab.algorithms import Dataset, Run, Settings
from centroidlab.resources.experiment import comparison
from centroidlab.resources.experiment.choices import overridden
from centroidlab.resources.experiment.experiment import Experiment, Rival, View
from centroidlab.resources.experiment.saved import save
from centroidlab.resources.lessons.figures import Figures
from centroidlab.resources.sources import open_source


def gappy():
    x = np.random.default_rng(0).normal(size=(90, 3))
    dataset = Dataset.of(x, np.tile(list("ABC"), 30))
    return Experiment(replace(dataset, values=np.where(np.eye(90, 3), np.nan, x)), Settings())


def assert_same_rows(experiment):
    first, *others = (
        Run(experiment.dataset, run.settings).data for run in comparison.runs_of(experiment)
    )
    for other in others:
        np.testing.assert_array_equal(*(each.dataset.values[each.rows] for each in (first, other)))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("source", [gappy, partial(open_source, "blobs")])
def test_no_sequence_of_changes_gives_compared_runs_different_rows(source, seed):
    pick, experiment = random.Random(seed).choice, source().viewed(tab="compare")
    choose = comparison.with_pane_choice
    changes = [
        comparison.with_next_seed,
        lambda now: comparison.with_copy(now) if len(now.rivals) < 3 else now,
        lambda now: comparison.without_pane(now, pick(range(4))),
        lambda now: comparison.with_preset(now, pick(["method", "seed", "scale"])),
        lambda now: comparison.opened_in_run_tab(now, pick(comparison.runs_of(now))),
        lambda now: now.viewed(tab=pick(["run", "compare", "compare"]), pane=pick(range(4))),
        lambda now: choose(now, seed=pick(range(9))),
        lambda now: choose(now, rows=pick([30, 60, None])),
        lambda now: choose(now, classes=pick([None, ["A", "B"]])),
        lambda now: choose(now, columns=pick([[0], [1], [0, 1]])),
        lambda now: overridden(now, seed=pick(range(9)), rows=pick([40, 50])),
    ]
    for _change in range(60):
        experiment = pick(changes)(experiment)
        assert_same_rows(experiment)


def test_a_file_whose_runs_drew_different_points_opens_on_the_first_ones(tmp_path):
    saved = replace(open_source("blobs"), rivals=(Rival(Settings(seed=1)),))
    save(saved, tmp_path / "x.clab")
    assert_same_rows(open_source(tmp_path / "x.clab"))


def test_a_lesson_does_not_call_the_largest_k_the_best():
    def silhouette(k_max):
        figures = Figures([open_source("blobs").run()], {}, View(k_max=k_max))
        return figures.quantity("silhouette").text

    assert silhouette(4) == "4 or more (it found no best k)"
    assert silhouette(6) == "5"


@pytest.mark.parametrize("label", [0, "0", "group"])
def test_the_column_of_classes_is_not_offered_for_pairs_however_it_is_named(label):
    dataset = Dataset("table", np.eye(3), ("group", "a", "b"), {})
    assert comparison.pairable_columns(Experiment(dataset, Settings(label=label))) == ["a", "b"]
