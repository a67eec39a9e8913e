"""K-means with other distances, K-medians, K-medoids and fuzzy c-means, against oracles."""

import re
import subprocess
import sys
from decimal import Decimal
from itertools import pairwise, product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.metrics import silhouette_score

from centroidlab.algorithms import (
    METHODS,
    InputError,
    Run,
    distinct_optima,
    feature_pairs,
    kmedians,
    kmedoids,
    restarts,
    sweep_k,
)
from centroidlab.algorithms.data.matrix import from_distances
from centroidlab.algorithms.fast import choice, pairs
from centroidlab.algorithms.starts import picks
from centroidlab.main import main
from centroidlab.resources import load
from centroidlab.resources.report.sentences import stop_text
from centroidlab.resources.sources import open_source

from .runs import assigns, bits, codes, weighted

SCIPY = {"euclidean": "euclidean", "manhattan": "cityblock"} | {
    name: name for name in ("cosine", "correlation")
}
OTHERS = ["manhattan", "cosine", "correlation"]
HAN = [[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]]
PAM = [[2, 6], [3, 4], [3, 8], [4, 7], [6, 2], [6, 4], [7, 3], [7, 4], [8, 5], [7, 6]]
SIX = [[3, 3], [4, 10], [9, 6], [14, 8], [18, 11], [21, 7]]
VARIANTS = [
    *({"distance": name} for name in OTHERS),
    {"algorithm": "kmedians"},
    *({"algorithm": "kmedoids", "distance": name} for name in SCIPY),
    {"algorithm": "fuzzy"},
    {"algorithm": "fuzzy", "fuzziness": 1.3},
]
every_variant = pytest.mark.parametrize(
    "variant", VARIANTS, ids=lambda v: "-".join(map(str, v.values()))
)


def cloud(n=90, d=4, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n, d)) + 2 * rng.normal(size=(4, d))[rng.integers(4, size=n)]


def test_methods_are_listed_family_by_family():
    assert list(METHODS)[:6] == ["kmeans", "kmedians", "kmedoids", "fuzzy", "gaussian", "bernoulli"]


# K-means with another distance


def test_hans_exercise_with_manhattan_distance():
    run = Run(HAN, distance="manhattan", start_rows=[1, 4, 7])
    first, second, third = assigns(run)[:3]
    assert run.method.worksheet(first.snapshot)[0].line(1) == ["2", "2", "5", "5", "6", "4", "2"]
    assert run.method.explain_row(first.snapshot, 1).sums[0].working == "|2 − 2| + |5 − 10|"
    assert second.centres.tolist() == [[2, 10], [6, 6], [1.5, 3.5]]
    assert third.centres.tolist() == [[3, 9.5], [6.5, 5.25], [1.5, 3.5]]


@pytest.mark.parametrize("distance", OTHERS)
def test_a_distance_changes_the_assign_and_the_update_stays_the_mean(distance):
    x = cloud()
    states = assigns(Run(x, k=4, distance=distance, start="points"))
    assert len(states) > 2
    for state, following in pairwise(states):
        found = cdist(x, state.centres, SCIPY[distance])
        assert_array_equal(state.labels, found.argmin(axis=1))
        assert state.objective == pytest.approx(found.min(axis=1).sum(), rel=1e-12)
        assert_allclose(following.centres, [x[state.labels == j].mean(axis=0) for j in range(4)])


def test_a_cycle_stops_the_run_and_is_not_called_convergence():
    run = Run(load("moons"), distance="manhattan", k=5, start="points", seed=19)
    *earlier, last = assigns(run)
    assert (last.stop, codes(last)) == ("cycle", ["cycle"])
    assert stop_text(run.method, last).startswith("Stopped in a cycle")
    assert last.changed > 0
    seen = [state.centres.tobytes() for state in earlier]
    assert last.centres.tobytes() in seen[:-1]
    assert len(set(seen)) == len(seen)  # It stopped at the first return.


def test_centres_set_back_by_hand_are_no_cycle():
    run = Run(HAN, distance="manhattan", start_rows=[1, 4, 7])
    end = run.finish()
    run.edit(run.at(0).centres)
    assert (run.finish().stop, run.state.centres.tolist()) == ("converged", end.centres.tolist())


def test_an_empty_cluster_moves_to_the_row_farthest_by_the_distance_in_force():
    x, start = [[0, 0], [0, 0], [0, 0], [4, 4], [-4, -4], [7, 0], [-7, 0]], [[0, 0], [99, 99]]
    assert assigns(Run(x, start=start))[1].centres[1].tolist() == [7, 0]
    for settings in ({"distance": "manhattan"}, {"algorithm": "kmedians"}):
        assert assigns(Run(x, start=start, **settings))[1].centres[1].tolist() == [4, 4]


def test_an_undefined_row_or_centre_is_refused_and_the_run_stays():
    with pytest.raises(InputError, match="Cosine distance is undefined for row 2"):
        Run([[1, 2], [0, 0], [2, 1]], k=2, distance="cosine")
    with pytest.raises(InputError, match="Correlation distance is undefined for centroid 1"):
        Run([[1, 2], [3, 0], [2, 1]], start=[[1, 2], [4, 4]], distance="correlation")
    run = Run([[1, 1], [-1, -1], [0, 1], [0, -1]], start=[[1, 2]], distance="cosine")
    with pytest.raises(InputError, match="undefined for centroid 0"):
        run.finish()
    run = Run(HAN, k=2, distance="cosine")
    end = run.finish()
    with pytest.raises(InputError, match="undefined for centroid 5"):
        run.edit([[1, 1], [0, 0]], [0, 5])
    assert run.finish().position == end.position


@pytest.mark.parametrize("distance", OTHERS)
@pytest.mark.parametrize("start", ["kmeans++", "farthest"])
def test_starts_use_the_distance_in_force(distance, start):
    run = Run(x := cloud(), k=3, distance=distance, start=start)
    first, second, third = picks(run.data, run.settings)
    gaps = cdist(x, x[[first.row, second.row]], SCIPY[distance]).min(axis=1)
    assert_allclose(third.pull, gaps**2, atol=1e-12)


@pytest.mark.parametrize("shape", [(90, 4), (1300, 3), (900, 30)])
@pytest.mark.parametrize("distance", SCIPY)
def test_the_silhouette_uses_the_distance_in_force(distance, shape):
    (found,) = sweep_k(x := cloud(*shape), k_min=3, k_max=3, runs=1, distance=distance)
    expected = silhouette_score(x, found.silhouette_labels, metric=SCIPY[distance])
    assert found.silhouette == pytest.approx(expected, rel=1e-8)


# K-medians


def test_kmedians_is_manhattan_distance_and_the_median():
    x = cloud()
    states = assigns(Run(x, algorithm="kmedians", k=4, start="points", distance="cosine"))
    assert (len(states) > 2, states[-1].stop) == (True, "converged")
    for state, following in pairwise(states):
        found = cdist(x, state.centres, "cityblock")
        assert_array_equal(state.labels, found.argmin(axis=1))
        assert_array_equal(state.labels, kmedians.assign(x, state.centres))
        assert state.objective == pytest.approx(found.min(axis=1).sum(), rel=1e-12)
        medians = [np.median(x[state.labels == j], axis=0) for j in range(4)]
        assert_array_equal(following.centres, medians)


def test_the_working_of_a_median():
    run = Run([1, 7, 2, 5, *range(100, 109)], algorithm="kmedians", start=[[0], [90]])
    now = run.step().snapshot
    found = [run.method.explain_cluster(now, j).sums[0][1:3] for j in range(2)]
    assert [(working.split(": ")[1], result) for working, result in found] == [
        ("1, 2, 5, 7 → (2 + 5) / 2", "3.5"),
        ("no. 5 in order", "104"),
    ]
    assert run.method.worksheet(now)[2].line(0)[2:] == ["1, 2, 5, 7 → (2 + 5) / 2", "3.5"]


# K-medoids


def brute_pam(distances, medoids):
    """The medoids after each swap, by trying them all."""
    while True:
        yield medoids
        tried = [
            [*medoids[:j], row, *medoids[j + 1 :]]
            for j, row in product(range(len(medoids)), range(len(distances)))
        ]
        best = min(tried, key=lambda rows: round(distances[rows].min(axis=0).sum(), 9))
        if distances[best].min(axis=0).sum() > distances[medoids].min(axis=0).sum() - 1e-9:
            return
        medoids = best


def test_the_common_pam_example():
    run = Run(PAM, algorithm="kmedoids", distance="manhattan", start_rows=[2, 8])
    first, last = assigns(run)
    assert (first.objective, last.objective, last.stop) == (20, 18, "converged")
    assert last.facts["medoids"].tolist() == [1, 8]  # Rows 1, 3 and 4 tie.
    assert run.method.worksheet(first.snapshot)[2].line(0) == ["0", "2", "1", "18", "2"]
    assert run.method.sentence(run.steps, run.at(2).snapshot) == (
        "The best swap moved medoid 0 from point 2 to point 1. "
        "Manhattan total fell from 20.00 to 18.00."
    )


@pytest.mark.parametrize("k", [1, 4])
@pytest.mark.parametrize(
    ("x", "distance"),
    [*((cloud(60), name) for name in SCIPY), (cloud(60, 2).round(), "manhattan")],
)
def test_each_swap_is_the_best_of_all(x, distance, k):
    run = Run(x, algorithm="kmedoids", distance=distance, start_rows=list(range(1, k + 1)))
    found = [(state.facts["medoids"] - 1).tolist() for state in assigns(run)]
    assert found == list(brute_pam(cdist(x, x, SCIPY[distance]), list(range(k))))
    assert_array_equal(run.state.centres, x[found[-1]])


def test_kmedoids_on_a_distance_matrix_is_as_on_its_points():
    x = cloud(40)
    matrix, settings = from_distances(cdist(x, x, "cityblock")), {"algorithm": "kmedoids", "k": 3}
    given, measured = Run(matrix, **settings), Run(x, distance="manhattan", **settings)
    facts = [
        [state.facts["medoids"].tolist() for state in assigns(run)] for run in (given, measured)
    ]
    assert facts[0] == facts[1]
    now = given.state.snapshot
    nearest = cdist(x[:1], measured.state.centres, "cityblock")[0]
    assert given.method.marks(now) == []
    for printed in (
        [line.result for line in given.method.explain_row(now, 0).sums],
        given.method.worksheet(now)[0].line(0)[1:-1],
    ):
        assert list(map(float, printed)) == pytest.approx(nearest, abs=0.01)
    (fit,) = sweep_k(matrix, algorithm="kmedoids", k_min=3, k_max=3)
    expected = silhouette_score(x, fit.silhouette_labels, metric="cityblock")
    assert fit.silhouette == pytest.approx(expected)


def test_a_hand_edit_snaps_to_a_row_of_its_own():
    run = Run([*PAM, PAM[7]], algorithm="kmedoids", start_rows=[2, 11])
    assert run.edit([[3.2, 7.7], [7, 4]]).facts["medoids"].tolist() == [3, 11]
    assert run.edit([[3, 8], [7, 4], [3, 8]]).facts["medoids"].tolist() == [3, 11, 4]
    assert run.finish().stop == "converged"


def test_kmedoids_takes_5000_rows_and_refuses_past_its_limit(monkeypatch):
    monkeypatch.setattr(pairs, "KEPT_BYTES", 2**26)  # Some blocks are kept, and some are not.
    x = cloud(5000, 2)
    end = Run(x, algorithm="kmedoids", k=2).finish()
    assert end.objective == pytest.approx(cdist(x, end.centres).min(axis=1).sum())
    for j, centre in enumerate(end.centres):
        members = x[end.labels == j]
        assert_array_equal(centre, members[cdist(members, members).sum(axis=0).argmin()])
    with pytest.raises(InputError, match=r"up to 10,000 rows.*there are 10,001"):
        Run(cloud(10_001), algorithm="kmedoids")


@pytest.mark.parametrize("k", [1, 5])
def test_fastpam_saves_what_the_plain_function_does(k):
    pytest.importorskip("numba")
    from centroidlab.algorithms.fast.swaps import saver

    x, counts = cloud().round(), np.arange(1.0, 91)
    distances = cdist(x, x)
    to_medoids = distances[[0, 0, 3, 7, 9][:k]]
    expected = kmedoids.savings(distances, to_medoids, counts)
    assert_allclose(saver(to_medoids, counts)(distances), expected, atol=1e-9)


# Fuzzy c-means


def test_hans_fuzzy_exercise():
    run = Run(SIX, algorithm="fuzzy", start_rows=[1, 2])
    first, second = assigns(run)[:2]
    assert first.responsibilities[:3] == pytest.approx(
        np.array([[1, 0], [0, 1], [41 / 86, 45 / 86]])
    )
    assert second.centres.round(4).tolist() == [[8.4178, 5.0946], [10.4632, 8.9897]]
    rows, centres = run.method.worksheet(first.snapshot)
    assert rows.line(2)[3:-1] == ["45", "41", "0.4767", "0.5233", "0.2273", "0.2738"]
    assert centres.line(0)[-2:] == ["8.418", "5.095"]


@pytest.mark.parametrize("m", [1.2, 2, 3.5])
def test_fuzzy_follows_bezdeks_formulas_and_stops_by_its_memberships(m):
    x = cloud()
    run = Run(x, algorithm="fuzzy", fuzziness=m, start=x[:3] + 0.1, tolerance=1e-4)
    states = assigns(run)
    for state, following in pairwise(states):
        d = cdist(x, state.centres)
        u = 1 / ((d[:, :, None] / d[:, None, :]) ** (2 / (m - 1))).sum(axis=2)
        assert_allclose(state.responsibilities, u, rtol=1e-10)
        assert_allclose(following.centres, [np.average(x, 0, w) for w in u.T**m], atol=1e-12)
        for step in state, run.at(state.position + 1):
            assert step.objective == pytest.approx(
                (u**m * cdist(x, step.centres) ** 2).sum(), 1e-11
            )
    moves = [abs(a.responsibilities - b.responsibilities).max() for a, b in pairwise(states)]
    assert moves[-1] < 1e-4 <= min(moves[:-1])
    assert states[-1].stop == "converged"


def test_fuzzy_at_the_ends_of_its_range():
    x = cloud()
    hard = Run(x, algorithm="fuzzy", fuzziness=1.001, start=x[:3]).finish()
    assert_array_equal(hard.labels, Run(x, start=x[:3]).finish().labels)
    far = Run(x, algorithm="fuzzy", fuzziness=1.001, start=[x[0], x[0] + 1e3])
    assert far.finish().centres[1].tolist() == (x[0] + 1e3).tolist()
    assert "empty-keep" in codes(far.at(2))
    assert np.isfinite(Run(x, algorithm="fuzzy", fuzziness=100).finish().centres).all()
    away = Run(x, algorithm="fuzzy", start=[[1e9] * 4])
    assert away.seek(away.reach(2)).objective == pytest.approx(len(x) * x.var(axis=0).sum())
    with pytest.raises(InputError, match="fuzziness must be"):
        Run(x, algorithm="fuzzy", fuzziness=1)


def test_fuzzy_says_when_its_centroids_merge():
    assert codes(Run(load("mnist"), algorithm="fuzzy", rows=100).finish()) == ["twins"]
    assert codes(Run(load("iris"), algorithm="fuzzy").finish()) == []


# All of them


@every_variant
def test_a_weight_counts_as_so_many_rows(variant):
    x, counts = cloud(40), np.random.default_rng(1).integers(1, 6, 40)
    light, heavy = (
        Run(data, start=x[:3], **variant).finish()
        for data in (weighted(x, counts), x.repeat(counts, axis=0))
    )
    assert_allclose(light.centres, heavy.centres, atol=1e-11)
    assert (light.objective, light.iteration) == (pytest.approx(heavy.objective), heavy.iteration)


@every_variant
@pytest.mark.parametrize("kind", ["narrow", "wide", "ties", "photo", "no numba"])
def test_the_tuned_path_gives_the_same_run(variant, kind, monkeypatch):
    if kind != "no numba":
        pytest.importorskip("numba")
    x = cloud(701, 40 if kind == "wide" else 4)
    data = {"ties": (3 * x).round() + np.eye(x.shape[1])[0] / 2, "narrow": x + 1e3}.get(kind, x)
    if kind == "photo":
        data = weighted((100 + 15 * x).astype(np.uint8), np.arange(701) % 7 + 1)
    plain = Run(data, k=5, iterations=6, **variant)
    expected = assigns(plain)
    for name in ("is_large", "has_many_pairs"):
        monkeypatch.setattr(choice, name, lambda *work: True)
    monkeypatch.setattr("centroidlab.algorithms.base.chunks.CHUNK_CELLS", 1)
    if kind == "no numba":
        monkeypatch.setitem(sys.modules, "numba", None)
    tuned = Run(data, k=5, iterations=6, **variant)
    assert (tuned.method.measurer is None) == (kind == "no numba")
    for state, other in zip(assigns(tuned), expected, strict=True):
        assert_array_equal(state.labels, other.labels)
        assert_allclose(state.centres, other.centres, atol=1e-12 * plain.data.magnitude, rtol=0)
    objectives = [step.objective for step in plain.steps[1:]]
    assert [step.objective for step in tuned.steps[1:]] == pytest.approx(objectives, rel=1e-9)


@every_variant
def test_the_inspectors_arithmetic_adds_up_as_printed(variant):
    run = Run(load("iris"), **variant)
    state = run.seek(run.reach(3))
    for row in range(0, 150, 7):
        found = run.method.explain_row(state.snapshot, row)
        assert [line.wins for line in found.sums].index(True) == state.labels[row]
        for line in found.sums if "lies on" not in found.how else ():
            text, *value = re.sub(r"\|(.*?)\|", r"abs(\1)", line.working).split(" = ")
            for old, new in {"−": "-", "×": "*", "²": "**2", "^": "**", "√": "sqrt"}.items():
                text = text.replace(old, new)
            printed = value[0] if value else line.result
            decimals = -Decimal(printed).as_tuple().exponent
            assert round(eval(text, {"sqrt": np.sqrt}), decimals) == float(printed)
            if value:
                whole = float(re.search(r"[\d.]+\d", found.footnote)[0])
                assert f"{100 * float(printed) / whole:.1f}%" == line.result


def test_small_data_never_loads_numba():
    script = """
import sys
from centroidlab.algorithms import Run
from centroidlab.resources import load
for name in "iris", "mnist":
    for algorithm in "kmeans", "kmedians", "kmedoids", "fuzzy":
        Run(load(name), algorithm=algorithm, distance="cosine", iterations=2).finish()
sys.exit("numba" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@every_variant
def test_a_saved_file_and_a_lesson_keep_the_options(variant, tmp_path):
    flags = [f"--{name}={value}" for name, value in variant.items()]
    assert main(["run", "iris", *flags, f"--export={tmp_path}/run.clab"]) == 0
    keys = ", ".join(f"{name} = {value!r}" for name, value in variant.items())
    text = f"title = 'x'\ndata = 'iris'\nrun = {{ {keys} }}\n[[page]]\ntitle = 'y'\ntext = 'z'"
    (tmp_path / "run.lesson").write_text(text, encoding="utf-8")
    expected = bits(Run(load("iris"), **variant).finish())
    for name in ("run.clab", "run.lesson"):
        assert bits(open_source(str(tmp_path / name)).run().finish()) == expected


@every_variant
def test_studies_give_what_single_runs_do(variant):
    iris = load("iris")
    results = list(restarts(iris, runs=8, start="points", **variant))
    for result in [*results, *sweep_k(iris, k_max=3, runs=2, **variant)]:
        end = Run(iris, result.settings).finish()
        assert (result.objective, result.iterations) == (end.objective, end.iteration)
    if variant == {"algorithm": "fuzzy"}:
        (optimum,) = distinct_optima(results)
        assert optimum.best.objective == pytest.approx(60.5057, abs=1e-4)
    assert len(list(feature_pairs(iris, iterations=3, **variant))) == 7
