"""Hierarchical clustering, against SciPy and against hand calculations."""

import json

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

from centroidlab.algorithms import Dataset, InputError, Run
from centroidlab.algorithms.data.matrix import from_distances
from centroidlab.algorithms.fast import choice
from centroidlab.algorithms.working.linkages import LINKAGES
from centroidlab.main import main
from centroidlab.resources import load

every_linkage = pytest.mark.parametrize("linkage", LINKAGES)


def points(n, d=3):
    return np.random.default_rng(n).normal(size=(n, d))


def run_of(data, **settings):
    return Run(data, algorithm="hierarchical", **settings)


def assert_same_tree(run, right):
    state = run.finish()
    assert state.facts["merges"] == pytest.approx(right, rel=1e-8)
    cut = hierarchy.fcluster(right, run.settings.k, "maxclust")
    assert adjusted_rand_score(cut, state.labels) == 1


@every_linkage
@pytest.mark.parametrize("shape", [(3, 1), (40, 3), (700, 2), (650, 40)])
def test_the_tree_is_scipys(linkage, shape):
    x = points(*shape) + 100
    assert_same_tree(run_of(x, linkage=linkage, k=2), hierarchy.linkage(x, linkage))


def test_wards_tree_of_many_rows_is_scipys():
    x = points(2100, 4) + 1e4
    assert_same_tree(run_of(x, k=5), hierarchy.linkage(x, "ward"))


@pytest.mark.parametrize("linkage", ["single", None])
@pytest.mark.parametrize("distance", ["manhattan", "cosine", "correlation"])
@pytest.mark.parametrize("n", [30, 620])
def test_other_distances_take_average_linkage_unless_told(linkage, distance, n):
    x = points(n, 5)
    right = hierarchy.linkage(x, linkage or "average", distance.replace("manhattan", "cityblock"))
    assert_same_tree(run_of(x, linkage=linkage, distance=distance, k=4), right)


@every_linkage
def test_a_matrix_is_clustered_by_its_own_distances(linkage):
    distances = pdist(points(25, 8))
    run = run_of(from_distances(squareform(distances)), linkage=linkage)
    assert_same_tree(run, hierarchy.linkage(distances, linkage))


@every_linkage
@pytest.mark.parametrize("n", [12, 2050])
def test_a_row_with_a_weight_is_so_many_rows(linkage, n):
    x, weights = points(n), 1 + (np.arange(n) % 7 == 0) * 2
    run = run_of(Dataset("weighted", x, tuple("xyz"), weights=weights), linkage=linkage)
    right = hierarchy.linkage(np.repeat(x, weights, axis=0), linkage)[1 - n :, 2]
    assert run.state.facts["merges"][:, 2] == pytest.approx(right)


@every_linkage
@pytest.mark.parametrize("n", [50, 2100])
def test_rows_that_repeat_and_tie_make_a_valid_tree(linkage, n):
    x = np.random.default_rng(0).integers(4, size=(n, 2))
    state = run_of(x, linkage=linkage, k=len(np.unique(x, axis=0))).finish()
    assert hierarchy.is_valid_linkage(np.array(state.facts["merges"]))
    assert adjusted_rand_score(x @ [4, 1], state.labels) == 1


@every_linkage
@pytest.mark.parametrize("as_matrix", [False, True])
def test_the_table_holds_each_merges_height(linkage, as_matrix):
    x = points(12)
    method = run_of(
        from_distances(squareform(pdist(x))) if as_matrix else x, linkage=linkage
    ).method
    heights = [method.linker.gap(method.tree, *pair).distance for pair in method.tree.children]
    assert heights == pytest.approx(hierarchy.linkage(x, linkage)[:, 2])


def test_a_merge_is_two_steps_and_the_larger_cluster_keeps_its_number():
    run = run_of(points(30), k=2)
    run.finish()
    assert [step.phase for step in run.steps] == ["start", *["find", "merge"] * 28]
    for position in range(2, len(run), 2):
        before, after = run.at(position - 1), run.at(position)
        (lost,) = set(before.labels[before.labels != after.labels])
        (kept,) = set(after.labels[before.labels == lost])
        assert before.sizes[kept] >= before.sizes[lost]


def test_a_tie_goes_to_the_lowest_rows_and_is_said():
    run = run_of([5.1, 5.2, 0.1, 0.2], k=1)  # In binary, the second pair is a little nearer.
    assert "1 and 2 tie" in run.method.sentence(run.steps, run.step().snapshot)
    assert [notice.code for notice in run.step().notices] == ["tie"]
    assert not run.iterate().notices


def test_iterate_and_play_stride_over_iris():
    run, clicks, played = run_of(load("iris")), 0, [0]
    while run.state.stop is None:
        clicks += run.iterate().phase == "merge"
    while played[-1] < len(run) - 1:
        played.append(run.timeline.played_after(played[-1]))
    assert (len(run), clicks, len(played)) == (295, 15, 31)


def test_many_rows_take_few_steps():
    run = run_of(points(900), linkage="single", k=3)
    assert len(run.finish().ids) == 3
    assert len(run) < 50


@pytest.mark.parametrize("n", [1, 3, 250])
def test_as_many_clusters_as_rows_needs_no_merge(n):
    run = run_of(points(n), k=n)
    assert sorted(run.finish().labels) == list(range(n))
    assert "nothing merges" in run.method.sentence(run.steps, run.state.snapshot)
    assert run.method.worksheet(run.state.snapshot)


def test_too_many_rows_are_refused_before_any_work(monkeypatch):
    monkeypatch.delattr(choice, "has_large_tree")
    with pytest.raises(InputError, match="--rows 20000"):
        run_of(points(20_001))


def test_ward_refuses_other_distances():
    with pytest.raises(InputError, match="needs Euclidean"):
        run_of(points(9), linkage="ward", distance="manhattan")


def test_the_worksheet_gives_wards_working_and_the_rise_in_squared_error():
    run = run_of([2, 11, 5, 1, 7], k=1)
    _table, merges, new = run.method.worksheet(run.iterate().snapshot)
    assert merges.line(0) == ["1", "1", "4", "2", "1", "0.5", ""]
    assert new.line(1) == ["3", "√(2·2·1 / 3) × 3.5", "4.0415"]


def test_json_has_the_whole_tree_or_null(capsys):
    assert (
        main(
            [
                "run",
                "--points=1, 2, 4",
                "--algorithm=hierarchical",
                "--linkage=single",
                "-k2",
                "--json",
            ]
        )
        == 0
    )
    assert json.loads(capsys.readouterr().out)["merges"] == [[0, 1, 1, 2], [2, 3, 2, 3]]
    assert main(["run", "iris", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["merges"] is None
