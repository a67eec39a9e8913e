"""The problems are fair and different, and their answers are those of an independent oracle."""

import csv
import io
from fractions import Fraction
from math import comb

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import norm
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from centroidlab.algorithms import InputError
from centroidlab.resources.homework.class_list import ClassList
from centroidlab.resources.homework.kind import Problem
from centroidlab.resources.homework.output import key_csv, variant_record
from centroidlab.resources.homework.variants import KINDS, Homework
from centroidlab.resources.report.sentences import error_text

METRICS = {"euclidean": "euclidean", "manhattan": "cityblock"}


def made(students=20, **given):
    """Each variant's JSON, with its line of key.csv."""
    students = ClassList(students, []) if isinstance(students, list) else students
    homework = Homework(given, students)
    variants = list(homework.variants())
    lines = csv.DictReader(io.StringIO(key_csv(homework.kind, variants).decode("utf-8-sig")))
    records = [variant_record(homework.kind, variant) for variant in variants]
    assert all(0 <= value <= 20 for each in records for value in np.ravel(each["points"]))
    return list(zip(records, lines, strict=True))


def written(value, decimals=2):
    """As any student would round it: the test fails on a value that could go either way."""
    assert abs(float(value * 10**decimals % 1) - 0.5) > 0.04
    return f"{float(value):.{decimals}f}"


def letters(is_member):
    return ", ".join(chr(65 + row) for row in np.flatnonzero(is_member))


@pytest.mark.parametrize(
    "given", [{}, {"k": 2, "iterations": 4, "rows": 10}, {"k": 4, "distance": "manhattan"}]
)
def test_kmeans_agrees_with_exact_fractions_and_has_no_tie_or_empty_cluster(given):
    power = 1 if "distance" in given else 2
    for record, line in made(**given):
        x = np.array(record["points"], object) * Fraction(1)
        centres, history = np.array(record["start"]).astype(int).astype(object), []
        assert (len(x), len(centres)) == (given.get("rows", 8), given.get("k", 3))
        while len(history) < 2 or history[-1] != history[-2]:
            costs = (abs(x[:, None] - centres) ** power).sum(axis=2)
            assert all(row.count(min(row)) == 1 for row in costs.tolist())
            assert all(map(written, costs.ravel()))
            labels = costs.argmin(axis=1)
            assert len(set(labels)) == len(centres)
            centres = np.array([x[labels == j].mean(axis=0) for j in range(len(centres))])
            history.append(labels.tolist())
        assert len(history) == record["iterations"] == given.get("iterations", 3)
        assert record["labels"] == history[-1]
        np.testing.assert_allclose(record["centres"], centres.astype(float))
        for j, centre in enumerate(centres):
            assert [line[f"cluster {j}: {axis}"] for axis in "xy"] == list(map(written, centre))
            assert line[f"cluster {j}: members"] == letters(labels == j)


@pytest.mark.parametrize(
    "given", [{}, {"k": 3}, {"fixed": "centres"}, {"start_variances": [[4], [4]]}]
)
def test_a_round_of_em_agrees_with_scipy_even_from_rounded_responsibilities(given):
    for record, line in made(8, algorithm="gaussian", **given):
        x, start = np.array(record["points"]), np.ravel(record["start"])
        joint = record["start_weights"] * norm.pdf(x, start, np.sqrt(record["start_variances"]))
        exact = joint / joint.sum(axis=1, keepdims=True)
        assert all(written(share, 4) != "1.0000" for share in exact.ravel())
        for shares in (exact.round(4), exact):
            sizes = shares.sum(axis=0)
            means = start if "fixed" in given else (shares * x).sum(axis=0) / sizes
            variances = (shares * (x - means) ** 2).sum(axis=0) / sizes
            for symbol, values in {"π": sizes / len(x), "μ": means, "σ²": variances}.items():
                for j, value in enumerate(values):
                    assert line[f"cluster {j}: new {symbol}"] == f"{value:.2f}"
        np.testing.assert_allclose(np.ravel(record["centres"]), means)
        np.testing.assert_allclose(record["variances"], variances)
        assert all(map(written, [*means, *variances]))
        assert record["iterations"] == 1


@pytest.mark.parametrize("trials", [10, 6])
def test_the_two_coins_agree_with_exact_fractions(trials):
    for record, line in made(algorithm="binomial", trials=trials):
        heads = np.ravel(record["points"]).tolist()
        chances = [Fraction(str(p)) for (p,) in record["start"]]
        joint = np.array(
            [[comb(trials, h) * p**h * (1 - p) ** (trials - h) for p in chances] for h in heads]
        )
        for j, shares in enumerate((joint / joint.sum(axis=1, keepdims=True)).T):
            chance = shares @ heads / (trials * shares.sum())
            assert line[f"cluster {j}: new p"] == written(chance)
            assert line[f"cluster {j}: new π"] == written(shares.sum() / len(heads))
            assert record["centres"][j] == pytest.approx([float(chance)])


@pytest.mark.parametrize(
    ("method", "distance"),
    [("ward", "euclidean"), ("average", "euclidean"), ("single", "manhattan")],
)
def test_the_tree_is_scipys_whatever_the_order_of_the_points(method, distance):
    for record, line in made(12, algorithm="hierarchical", linkage=method, distance=distance, k=3):
        x = np.array(record["points"])
        tree = linkage(x, method, METRICS[distance])
        np.testing.assert_allclose(record["merges"], tree)
        np.testing.assert_allclose(linkage(x[::-1], method, METRICS[distance])[:, 2:], tree[:, 2:])
        assert np.diff(tree[:, 2]).min() > 0.04
        assert [line[f"merge {m + 1}: height"] for m in range(5)] == list(map(written, tree[:, 2]))
        assert adjusted_rand_score(record["labels"], fcluster(tree, 3, "maxclust")) == 1


@pytest.mark.parametrize(
    ("eps", "least", "distance"),
    [(2.5, 4, "euclidean"), (2, 3, "euclidean"), (2.5, 3, "manhattan")],
)
def test_dbscan_is_scikit_learns_with_no_point_on_an_edge_or_torn_between_two(eps, least, distance):
    oracle = DBSCAN(eps, min_samples=least, metric=distance)
    for record, line in made(12, algorithm="dbscan", eps=eps, min_points=least, distance=distance):
        x = np.array(record["points"])
        labels, core = oracle.fit_predict(x), np.isin(range(12), oracle.core_sample_indices_)
        assert (record["labels"], record["core"]) == (labels.tolist(), core.tolist())
        assert set(labels) == {-1, 0, 1}
        assert (~core & (labels >= 0)).any()
        assert line["cluster noise: members"] == letters(labels == -1)
        assert line["cluster 1: core"] == letters(core & (labels == 1))
        assert abs(pdist(x, METRICS[distance]) - eps).min() > 0.04
        near = squareform(pdist(x, METRICS[distance])) <= eps
        assert all(len(set(labels[row & core])) <= 1 for row in near)


def test_a_problem_that_is_only_moved_mirrored_or_renamed_counts_as_the_same():
    homework = Homework({}, 2)
    first, second = (variant.problem for variant in homework.variants())
    disguised = Problem(11 - first.points[::-1, ::-1], first.settings)
    essence = homework.kind.essence
    assert essence(disguised) == essence(first) != essence(second)


def test_no_two_variants_are_alike_even_where_there_are_few_to_choose_from():
    found = made(150, algorithm="binomial", rows=4, trials=5)
    alike = {(*sorted(np.ravel(r["points"])), *sorted(np.ravel(r["start"]))) for r, _line in found}
    assert len(alike) == 150


def test_a_student_who_draws_a_taken_problem_gets_another_and_the_lecturer_is_told():
    names = ClassList([f"s{number}" for number in range(400)], [])
    homework = Homework({"algorithm": "binomial", "rows": 4, "trials": 5}, names)
    assert len({homework.kind.essence(each.problem) for each in homework.variants()}) == 400
    assert "drew the problem of someone higher in the list" in homework.notes[0]


@pytest.mark.parametrize("algorithm", KINDS)
def test_a_variant_follows_from_the_name_and_the_seed_alone(algorithm):
    def points(names, seed=7):
        return {r["name"]: r["points"] for r, _line in made(names, algorithm=algorithm, seed=seed)}

    few, more = points(["Ann", "山田 太郎"]), points(["Bo", "山田　太郎", "Cy", "ANN"])
    assert [few["Ann"], few["山田 太郎"]] == [more["ANN"], more["山田　太郎"]]
    assert points(["Ann"], seed=8)["Ann"] != few["Ann"]


@pytest.mark.parametrize("algorithm", KINDS)
def test_the_sheet_is_made_without_taking_a_step(algorithm):
    homework = Homework({"algorithm": algorithm}, 1)
    problem = next(homework.variants()).problem
    homework.kind.task(problem), homework.kind.given(problem)
    assert len(problem.run) == 1


def test_the_blank_tables_do_not_tell_how_many_iterations_there_are():
    three, four = (KINDS["kmeans"]({"iterations": count}).blanks() for count in (3, 4))
    assert [list(table.lines()) for table in three] == [list(table.lines()) for table in four]


def test_a_name_is_no_formula_in_the_table_for_marking():
    found = made(["=1+1", "@x", "Lee, Ann", "<b>Bo</b>"])
    assert [line["name"] for _record, line in found] == ["'=1+1", "'@x", "Lee, Ann", "<b>Bo</b>"]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"algorithm": "spectral"}, "no homework for “spectral”"),
        ({"k": 9}, "-k must be a whole number from 2 to 4"),
        ({"rows": "all"}, "--rows must be"),
        ({"iterations": 2}, "--iterations must be"),
        ({"k": 4, "rows": 5}, "too few problems"),
        ({"scale": "standard"}, "cannot follow --scale"),
        ({"distance": "cosine"}, "euclidean, manhattan"),
        ({"algorithm": "gaussian", "hard": True}, "cannot follow --hard"),
        ({"algorithm": "gaussian", "start_weights": [1, 2, 3]}, "one weight for each"),
        ({"algorithm": "gaussian", "start_variances": [[1e9], [1e9]]}, "too few problems"),
        ({"algorithm": "hierarchical", "linkage": "ward", "distance": "manhattan"}, "Euclidean"),
        ({"algorithm": "dbscan", "eps": 40}, "(--eps) such as"),
    ],
)
def test_what_cannot_be_met_is_refused_before_any_variant_is_made(given, cause):
    with pytest.raises(InputError) as refusal:
        Homework(given, 300)
    assert cause in error_text(refusal.value)
