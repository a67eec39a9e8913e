"""Scores against hand calculations, brute force and scikit-learn."""

from itertools import permutations

import numpy as np
import pytest
from sklearn import metrics

from centroidlab.algorithms import Run
from centroidlab.algorithms.evaluation.scores import Scores, best_matching
from centroidlab.resources import load

from ..runs import assigns


def test_every_score_of_a_small_table():
    scores = Scores(np.array([[5, 4, 0], [1, 0, 3]]))
    assert scores.matching.tolist() == [0, 2]
    assert (scores.members.tolist(), scores.right.tolist()) == ([9, 4], [5, 3])
    assert scores.accuracy == scores.purity == 8 / 13
    assert scores.f_value == pytest.approx((10 / 15 + 0 + 6 / 7) / 3)
    assert scores.majority_accuracy == 12 / 13
    pairs = [(5 / 6, 6 / 10), (1, 4 / 9), (1, 3 / 4)]
    harmonic = [2 * a * b / (a + b) for a, b in pairs]
    assert scores.majority_f_value == pytest.approx(np.prod(harmonic) ** (1 / 3))


@pytest.mark.parametrize(("k", "classes"), [(1, 1), (1, 3), (3, 1), (2, 2), (3, 3), (5, 3), (4, 6)])
def test_scores_agree_with_brute_force_and_scikit_learn(k, classes):
    rng = np.random.default_rng(k)
    for _ in range(5):
        labels, truth = rng.integers(k, size=40), rng.permutation(40) % classes
        table = np.zeros((k, classes), dtype=int)
        np.add.at(table, (labels, truth), 1)
        scores, size = Scores(table), max(k, classes)
        square = np.pad(table, [(0, size - k), (0, size - classes)])
        best = max(np.trace(square[list(order)]) for order in permutations(range(size)))
        assert scores.accuracy == best / 40
        assert sum(table[j, c] for j, c in enumerate(best_matching(table)) if c >= 0) == best
        guessed = scores.matching[labels]
        f_value = metrics.f1_score(truth, guessed, labels=range(classes), average="macro")
        assert scores.f_value == pytest.approx(f_value)
        assert scores.ari == pytest.approx(metrics.adjusted_rand_score(truth, labels))
        assert scores.nmi == pytest.approx(metrics.normalized_mutual_info_score(truth, labels))


def test_ari_holds_for_millions_of_rows():
    scores = Scores(np.array([[9, 1], [1, 9]]) * 1_000_000)
    assert scores.ari == pytest.approx(0.64, abs=1e-6)


def test_the_table_follows_the_labels_at_every_assign():
    run = Run(load("mnist"), start="partition")
    for state in assigns(run):
        assert (state.scores.table == metrics.confusion_matrix(state.labels, run.data.truth)).all()


def test_without_labels_the_scores_are_absent():
    assert Run(load("iris"), label="").finish().scores is None


def test_classes_are_sorted_and_unlabelled_rows_are_not_scored():
    run = Run([0, 1, 2, 10, 11], labels=["b", "b", "", "a", "a"], start=[[0], [10]])
    state = run.finish()
    assert run.data.classes == ("a", "b")
    assert state.scores.table.tolist() == [[0, 2], [2, 0]]
    assert (state.sizes.tolist(), state.scores.accuracy) == ([3, 2], 1)
