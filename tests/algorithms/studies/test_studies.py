"""Restarts, sweeps of k and feature pairs are ordinary runs, judged as scikit-learn judges."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import silhouette_samples
from sklearn.mixture import GaussianMixture

from centroidlab.algorithms import (
    Dataset,
    InputError,
    Run,
    criterion_picks,
    distinct_optima,
    feature_pairs,
    pair_settings,
    restarts,
    sweep_k,
)
from centroidlab.algorithms.base.chunks import Cancelled, watched
from centroidlab.algorithms.evaluation import silhouette
from centroidlab.algorithms.gaussian import COVARIANCE
from centroidlab.resources import load

from ..runs import weighted
from ..textbook import blobs


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("iris", {}),
        ("iris", {"start": "partition", "iterations": 8}),
        ("iris", {"start": "noise", "k": 5, "empty": "keep"}),
        ("iris", {"algorithm": "gaussian", "start": "kmeans", "tolerance": 1e-3}),
        ("blobs", {"start": "points"}),
    ],
)
def test_each_restart_is_the_run_that_its_settings_give(name, settings):
    results = list(restarts(load(name), runs=40, seed=7, **settings))
    assert [result.settings.seed for result in results] == list(range(7, 47))
    for result in results:
        run = Run(load(name), result.settings)
        assert_array_equal(run.data.x, Run(load(name), seed=7).data.x)
        end = run.finish()
        assert (result.objective, result.stop) == (pytest.approx(end.objective, 1e-9), end.stop)
        assert result.iterations == end.iteration
        assert list(result.notices) == [each for step in run.steps for each in step.notices]
        assert_allclose(result.parameters.centres, end.scaled_centres, rtol=1e-9)
        assert_array_equal(result.scores.table, end.scores.table)


def test_iris_has_its_well_known_optima():
    optima = distinct_optima(restarts(load("iris"), start="points", runs=100))
    assert [round(o.best.objective, 3) for o in optima[:3]] == [78.851, 78.856, 142.754]
    assert sum(optimum.count for optimum in optima) == 100


def test_em_runs_that_stop_near_one_top_count_as_one_optimum():
    results = list(restarts(load("faithful"), algorithm="gaussian", k=2, runs=8))
    best = distinct_optima(results)[0]
    assert len({result.objective for result in results}) > 1
    assert (best.best.objective, best.count) == (max(r.objective for r in results), 8)


def test_a_failed_run_does_not_lose_the_others():
    results = list(restarts(load("iris"), algorithm="gaussian", k=7, floor=0, runs=12))
    failed = [result for result in results if result.error]
    assert 0 < len(failed) < 12
    assert (failed[0].objective, failed[0].parameters) == (None, None)
    assert sum(optimum.count for optimum in distinct_optima(results)) == 12 - len(failed)


@pytest.mark.parametrize(("name", "rows"), [("iris", None), ("mnist", 1700)])
def test_silhouettes_agree_with_scikit_learn(name, rows):
    data = load(name, rows=rows)
    one, *others = sweep_k(data, k_max=4, runs=2)
    assert (one.settings.k, one.silhouette, one.bic) == (1, None, None)
    for result in others:
        run = Run(data, result.settings)
        expected = silhouette_samples(run.data.x.astype(float), run.finish().labels)
        assert_array_equal(result.silhouette_rows, np.arange(len(run.data)))
        assert_array_equal(result.silhouette_labels, run.state.labels)
        assert_allclose(result.silhouettes, expected, atol=1e-7)
        assert result.silhouette == pytest.approx(expected.mean())


def test_several_labellings_share_one_pass():
    x = blobs(900, 3, 4)
    labellings = [np.arange(900) % 5 * 2, np.zeros(900, int), (x[:, 0] > 0).astype(int)]
    found = silhouette.SilhouetteRows(Run(x + 1e6).data, 0).measure(labellings)
    assert found[1] is None
    for index in (0, 2):
        assert_allclose(found[index].values, silhouette_samples(x, labellings[index]), atol=1e-7)


def test_a_weighted_silhouette_counts_every_copy():
    x, weights = blobs(60, 2, 3), np.arange(60) % 4 + 1
    (result,) = sweep_k(weighted(x, weights), k_min=3, k_max=3)
    copies = silhouette_samples(x.repeat(weights, 0), result.silhouette_labels.repeat(weights))
    assert result.silhouette == pytest.approx(copies.mean())


def test_many_rows_are_sampled_for_the_silhouette(monkeypatch):
    monkeypatch.setattr(silhouette, "MOST_ROWS", 100)
    x = blobs(500, 2, 3)
    (result,) = sweep_k(x, k_min=3, k_max=3)
    assert len(set(result.silhouette_rows)) == 100
    expected = silhouette_samples(x[result.silhouette_rows], result.silhouette_labels)
    assert_allclose(result.silhouettes, expected, atol=1e-7)


def test_the_silhouette_is_undefined_when_every_row_is_alone():
    results = list(sweep_k([0, 1, 5], k_max=4))
    assert [r.silhouette for r in results] == [None, pytest.approx((0.8 + 0.75) / 3), None, None]
    assert [r.error is None for r in results] == [True, True, True, False]
    assert criterion_picks(results) == {"elbow": 2, "silhouette": 2}
    assert criterion_picks([]) == {}


@pytest.mark.parametrize("kind", COVARIANCE.choices)
def test_bic_and_aic_agree_with_scikit_learn(kind):
    x = load("iris").values
    (result,) = sweep_k(x, algorithm="gaussian", covariance=kind, k_min=2, k_max=2, floor=0)
    peer = GaussianMixture(2, covariance_type=kind, reg_covar=0, tol=1e-9, random_state=0).fit(x)
    assert (result.bic, result.aic) == pytest.approx((peer.bic(x), peer.aic(x)), abs=1e-2)


def test_a_collapsed_fit_does_not_win():
    data = load("iris", algorithm="gaussian", start="points", k=6)
    (result,) = sweep_k(data, k_min=6, k_max=6, runs=12)
    tries = list(restarts(data, runs=12))
    assert max(tries, key=lambda r: r.objective).collapsed
    assert result.objective == max(r.objective for r in tries if not r.collapsed)


def test_every_criterion_finds_well_separated_clusters():
    x = np.vstack([np.random.default_rng(j).normal(9 * np.eye(4)[j], 1, (80, 4)) for j in range(4)])
    picks = criterion_picks(sweep_k(x, algorithm="gaussian", covariance="tied", k_max=7, runs=2))
    assert picks["elbow"] == picks["silhouette"] == picks["bic"] == 4 <= picks["aic"]


@pytest.mark.parametrize(
    ("source", "k_max", "k"), [("blobs", 8, 5), ("blobs", 15, 5), ("iris", 10, 3)]
)
def test_the_first_great_fall_does_not_decide_the_elbow(source, k_max, k):
    assert criterion_picks(sweep_k(load(source), k_max=k_max))["elbow"] == k


def test_a_sweep_replaces_a_start_that_fixes_k():
    results = sweep_k(load("iris"), start="class-means", k_max=2)
    assert [(r.settings.k, r.settings.start) for r in results] == [(1, "kmeans++"), (2, "kmeans++")]


def test_the_petals_beat_all_four_columns():
    results = list(feature_pairs(load("iris"), start="class-means"))
    assert [len(result.settings.columns) for result in results] == [2] * 6 + [4]
    best = max(results, key=lambda result: result.scores.accuracy)
    assert best.settings.columns == ("petal length (cm)", "petal width (cm)")
    assert [round(r.scores.accuracy, 2) for r in (best, results[-1])] == [0.96, 0.89]


def test_every_pair_takes_the_rows_that_are_complete_in_all_the_columns():
    x = blobs(60, 3, 3)
    gappy = replace(Dataset.of(x), values=np.where(np.eye(60, 3), np.nan, x))
    for result in feature_pairs(gappy):
        again = Run(gappy, result.settings)
        assert_array_equal(again.data.rows, np.arange(3, 60))
        assert again.finish().objective == result.objective


def test_pairs_take_their_own_columns_of_given_centres():
    data = load("iris", columns=[0, 1, 3], start=[[1, 2, 3]])
    starts = [chosen.start_centres[0] for chosen in pair_settings(data, data.defaults)]
    assert starts == [(1, 2), (1, 3), (2, 3), (1, 2, 3)]
    assert len(list(feature_pairs(load("faithful")))) == 1


@pytest.mark.parametrize(
    ("study", "name", "keywords", "message"),
    [
        (restarts, "iris", {"runs": 0}, "runs must be"),
        (restarts, "iris", {"seed": 2**63 - 1}, "seed must be"),
        (restarts, "iris", {"algorithm": "bernoulli"}, "0s and 1s"),
        (sweep_k, "iris", {"k_min": 4, "k_max": 3}, "k-max must be"),
        (sweep_k, "iris", {"k_max": 200}, "only 149"),
        (feature_pairs, "mnist", {}, "Choose from 2 to 16 columns"),
        (feature_pairs, "iris", {"columns": [0]}, "Choose from 2 to 16 columns"),
    ],
)
def test_bad_ranges_are_refused_at_the_call(study, name, keywords, message):
    with pytest.raises(InputError, match=message):
        study(load(name), **keywords)


@pytest.mark.parametrize("study", [restarts, sweep_k, feature_pairs])
def test_progress_only_rises_and_a_study_can_be_cancelled(study):
    heard, results = [], study(load("iris"))

    def watcher(fraction):
        heard.append(fraction)
        if fraction > 0.5:
            raise Cancelled

    with watched(watcher), pytest.raises(Cancelled):
        list(results)
    assert heard == sorted(heard)


def test_the_thread_count_changes_no_result(monkeypatch):
    found = []
    for threads in "13":
        monkeypatch.setenv("CENTROIDLAB_THREADS", threads)
        results = sweep_k(load("mnist", rows=1600), k_min=3, k_max=4, runs=2)
        found.append([(r.objective, r.silhouettes.tobytes()) for r in results])
    assert found[0] == found[1]


def test_given_weights_and_variances_hold_only_where_they_fit():
    given = {"algorithm": "gaussian", "start_weights": [1, 1, 2], "iterations": 3}
    given["start_variances"] = [[1, 2, 3, 4]] * 3
    fits = list(sweep_k(load("iris"), k_min=2, k_max=4, runs=2, **given))
    assert [fit.settings.start_weights for fit in fits] == [None, (1, 1, 2), None]
    pairs = list(feature_pairs(load("iris"), **given))
    assert pairs[0].settings.start_variances is None
    assert not any(result.error for result in fits + pairs)
