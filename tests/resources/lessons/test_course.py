"""The course is whole and in order, and what each page says is true, whatever the student's seed.

A number that a page writes out, in place of a figure, is checked here with `says`.
"""

import re

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.special import softmax
from scipy.stats import norm

from centroidlab.algorithms import Run, criterion_picks, restarts, sweep_k
from centroidlab.algorithms.base.language import _
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.resources import load
from centroidlab.resources.language import set_language
from centroidlab.resources.lessons import course, lectures
from centroidlab.resources.lessons.answering import with_answer
from centroidlab.resources.lessons.pages import open_page
from centroidlab.resources.lessons.prose import Prose
from centroidlab.resources.lessons.script import builtin_lesson
from centroidlab.resources.report.formulas import check_formula
from centroidlab.resources.report.sentences import remarks

any_seed = pytest.mark.parametrize("seed", [0, 1, 6])
any_lesson = pytest.mark.parametrize("name", [name.removeprefix("lesson-") for name in course()])


def page(name, number, seed=0):
    return open_page(builtin_lesson(f"lesson-{name}"), number - 1, {"seed": seed})


def pages(name):
    return builtin_lesson(f"lesson-{name}").script.pages


def prose(written):
    return f"{written.text} {written.question} {written.then}"


def figure(experiment, name):
    return float(experiment.lesson.figures[name].replace(",", "").removesuffix("%"))


def answer(experiment):
    question = experiment.lesson.question
    if question.number:
        return pytest.approx(question.number.value, abs=5e-4)
    return [question.choices[place] for place in question.right]


def says(experiment, *phrases):
    return all(phrase in prose(experiment.lesson.page) for phrase in phrases)


def revealed(experiment):
    run = experiment.run()
    return run.seek(run.reach(experiment.lesson.question.reveal))


def end(experiment, **changes):
    return Run(experiment.dataset, experiment.settings.changed(**changes)).finish()


def ends(experiment):
    runs = experiment, *experiment.rivals
    return [Run(experiment.dataset, run.settings).finish() for run in runs]


def accuracies(experiment):
    return [state.scores.accuracy for state in ends(experiment)]


# The course as a whole


@any_lesson
def test_a_lesson_has_a_formula_a_prediction_with_its_reason_and_something_to_try(name):
    assert any("$$" in prose(each) for each in pages(name))
    assert any(each.ask for each in pages(name))
    assert all(each.then for each in pages(name) if each.ask)
    assert "**Try it.**" in prose(pages(name)[-1])


@any_lesson
def test_every_page_is_short_filled_in_and_done_in_a_few_presses(name):
    for number, written in enumerate(pages(name), 1):
        progress = page(name, number).lesson
        words = Prose(re.sub(r"\$+[^$]+\$+", "x", prose(written)), progress.figures).words()
        assert not re.search(r"[{}*$]|found no best k\)", words)
        assert len(words.split()) <= 90
        assert prose(written).count("$$") <= 2
        assert len(progress.stops) + bool(written.ask) <= 5


def test_no_lesson_uses_a_method_before_the_one_that_teaches_it():
    first_used = {}
    for name in (name.removeprefix("lesson-") for name in course()):
        for written in (builtin_lesson(f"lesson-{name}").script, *pages(name)):
            source = load(written.data).defaults.algorithm if written.data else "kmeans"
            for table in (written.run, *getattr(written, "others", ())):
                first_used.setdefault(table.get("algorithm", source), name)
    assert first_used == {
        "kmeans": "by-hand",
        "gaussian": "em-by-hand",
        "binomial": "two-coins",
        "bernoulli": "digits",
        "kmedians": "distances",
        "kmedoids": "distances",
        "fuzzy": "fuzzy",
        "hierarchical": "hierarchical",
        "dbscan": "density",
        "spectral": "graphs",
    }
    openings = [next(iter(lessons)) for lessons in lectures().values()]
    assert openings == ["lesson-by-hand", "lesson-em-by-hand", "lesson-distances"]


def test_the_names_of_the_first_release_still_open():
    released = (
        "by-hand no-names fit-and-accuracy start-matters units where-kmeans-fails "
        "soft-assignments collapse how-many digits why-em-lost photo"
    )
    assert {f"lesson-{name}" for name in released.split()} <= set(course())


@any_lesson
def test_the_japanese_has_the_same_displayed_formulas_and_decimals_and_no_stray_markup(name):
    set_language("ja")
    for text in builtin_lesson(f"lesson-{name}").script.texts():
        for pattern in (r"\$\$.+?\$\$", r"\d+\.\d+"):
            assert set(re.findall(pattern, _(text))) == set(re.findall(pattern, text)), text
        japanese = Prose(_(text))
        assert not re.search(r"\*\*|\$", japanese.words()), text
        for formula in set(japanese.inserts) - set(Prose(text).inserts):
            check_formula(*formula)


def test_an_answer_that_gives_the_ends_of_compared_runs_shows_those_ends():
    stripes = with_answer(page("soft-assignments", 3), 0)
    scene = SceneBuilder().build(stripes)
    assert scene.is_at_end
    shown = [round(100 * frame.scores.accuracy, 1) for frame in scene.panes]
    assert shown == [figure(stripes, "a.end.accuracy"), figure(stripes, "b.end.accuracy")]


# Lecture 1


@any_seed
def test_by_hand_a_point_joins_the_nearest_centroid_which_moves_to_the_mean(seed):
    first, second = page("by-hand", 1, seed), page("by-hand", 2, seed)
    run = first.run()
    distances = np.linalg.norm(run.data.x[first.view.focus.row] - run.state.centres, axis=1)
    assert answer(first) == [str(distances.argmin())]
    members = run.step().labels == second.view.focus.cluster
    assert second.lesson.question.target == pytest.approx(run.data.x[members].mean(axis=0))


def test_by_hand_the_error_adds_up_and_never_rises_and_a_cluster_goes_empty():
    third = page("by-hand", 3)
    run = third.run()
    terms = ((run.data.x[:, None] - run.state.centres) ** 2).sum(axis=2).min(axis=1)
    assert says(third, *(f"A{row + 1} adds {terms[row]:g}" for row in (1, 2, 4, 7)), "= 17")
    assert (terms[5], terms.sum()) == (17, answer(third))
    run.finish()
    assert (np.diff([step.objective for step in run.steps[1:]]) <= 0).all()
    emptied = page("by-hand", 5)
    assert (emptied.run().step().sizes[2], emptied.lesson.question.target) == (0, (1, 2))


def test_another_seed_is_another_exercise():
    assert len({page("by-hand", 2, seed).lesson.question.target for seed in range(5)}) > 2


@any_seed
def test_no_names_the_matching_gets_144_and_two_clusters_only_100(seed):
    assert figure(page("no-names", 2, seed), "right") == 144
    third = page("no-names", 3, seed)
    assert figure(third, "end.right") == answer(third)
    labels = end(fourth := page("no-names", 4, seed)).labels
    assert (len(set(labels[100:])), (labels == labels[100]).sum()) == (1, 99)
    assert answer(fourth) == 2 * (50 / 99) / (50 / 99 + 1)
    six = end(page("no-names", 5, seed)).scores
    assert six.accuracy < 0.75 < 0.93 < six.purity


def test_on_iris_the_error_falls_and_so_does_the_accuracy_mostly_for_virginica():
    first, second = page("fit-and-accuracy", 1), page("fit-and-accuracy", 2)
    assert (answer(first), figure(first, "end.accuracy")) == (["It falls"], 88.7)
    assert figure(second, "end.objective") < figure(second, "objective")
    labels = end(first).labels.reshape(3, 50)
    assert ((labels[1] != 1).sum(), (labels[2] == 1).sum()) == (3, 14)
    assert first.run().data.x.reshape(3, 50, 4).var(axis=1).sum(axis=1).argmax() == 2


@any_seed
def test_the_start_matters_and_restarts_and_kmeans_plus_plus_help(seed):
    assert figure(page("start-matters", 1, seed), "end.accuracy") < 80
    third, last = page("start-matters", 3, seed), page("start-matters", 4, seed)
    assert figure(third, "end.accuracy") > 98
    assert answer(third) == next(runs for runs in range(99) if 0.5**runs < 0.01)
    good = {
        start: sum(
            result.scores.accuracy > 0.95
            for result in restarts(last.dataset, last.settings, runs=50, start=start)
        )
        for start in ("points", "kmeans++")
    }
    assert good["kmeans++"] > good["points"]


def test_proline_alone_cuts_wine_and_standardising_lifts_wine_but_hurts_iris():
    wine = page("units", 1)
    data = wine.run().data
    proline, flavanoids = (data.x[:, data.columns.index(c)] for c in ("proline", "flavanoids"))
    assert says(wine, f"{proline.min():g} to {proline.max():,g}", f"{np.ptp(flavanoids) ** 2:.0f}.")
    assert says(wine, f"{flavanoids.min():g} to {flavanoids.max():g}", f"{len(data.columns)} meas")
    assert np.count_nonzero(np.diff(end(wine).labels[proline.argsort()])) == 2
    assert answer(page("units", 2)) == ["B: standardised"]
    iris = page("units", 3)
    assert answer(iris) == ["A: as is"]
    spreads = iris.run().data.x.std(axis=0)
    assert (spreads.argmax(), spreads.argmin()) == (2, 1)
    penguins = page("units", 4)
    assert end(penguins, scale="standard").scores.accuracy > end(penguins).scores.accuracy + 0.2


@any_seed
def test_the_error_prefers_more_clusters_but_the_elbow_and_the_silhouette_find_five(seed):
    first = page("how-many", 1, seed)
    assert answer(first) == ["B: k = 8"]
    assert accuracies(first)[0] > 0.98
    assert figure(page("how-many", 2, seed), "elbow") == 5
    third = page("how-many", 3, seed)
    assert (figure(third, "silhouette"), answer(third)) == (5, (4 - 1) / 4)
    assert figure(page("how-many", 4, seed), "silhouette") == 2


def test_sixteen_colours_take_a_sixth_of_the_bits_and_come_closer_than_four():
    sixteen, four = ends(page("photo", 3))
    assert (sixteen.stop, answer(page("photo", 1))) == ("converged", ["It falls"])
    second = page("photo", 2)
    assert answer(second) == 24 / np.log2(len(sixteen.centres))
    assert says(second, f"{sixteen.centres.size} bytes")
    assert sixteen.objective < four.objective / 3


@any_seed
def test_kmeans_gets_blobs_right_but_not_unequal_ones_stripes_rings_or_moons(seed):
    blobs, unequal, stripes, rings, moons = (
        page("where-kmeans-fails", number, seed) for number in range(1, 6)
    )
    assert max(accuracies(stripes) + accuracies(rings)) < 0.6 < 0.98 < accuracies(blobs)[0]
    assert (answer(stripes), accuracies(moons)[0] < 0.85) == (["It falls"], True)
    classes = unequal.dataset.texts["class"].codes
    assert set(classes[end(unequal).labels != classes]) == {0}


# Lecture 2


def test_em_by_hand_has_the_numbers_of_a_calculator():
    shares, mean, width = (page("em-by-hand", number) for number in (2, 3, 4))
    x = shares.run().data.x
    heights = 0.5 * norm.pdf(x, [6.63, 7.57])
    r = heights[:, 0] / heights.sum(axis=1)
    assert says(shares, f"{heights[5, 0]:.4f} high", f"is {heights[5, 1]:.4f}", f"{r[5]:.2f}.")
    assert (x[shares.view.focus.row, 0], answer(shares)) == (5, r[5])
    n, total = r.sum(), r @ x[:, 0]
    assert says(mean, f"{total:.2f} / {n:.2f} = {total / n:.2f}", f"/ 11 = {n / 11:.2f}")
    before, after = (revealed(each).covariances[1].item() for each in (mean, width))
    assert says(width, f"from {before:.2f} to {after:.2f}")
    assert answer(page("em-by-hand", 5)) == ["It rises"]


def test_the_two_coins_have_the_numbers_of_a_calculator():
    shares, count, fair = (page("two-coins", number) for number in (2, 3, 4))
    heads, chances = np.array([[4], [5], [7], [8], [9]]), np.array([0.6, 0.5])
    rows = chances**heads * (1 - chances) ** (10 - heads)
    r = rows[:, 0] / rows.sum(axis=1)
    assert says(shares, f"{rows[4, 0]:.5f} / {rows[4].sum():.5f}", f"gives {rows[4, 1]:.5f}")
    assert (shares.run().data.x[shares.view.focus.row, 0], answer(shares)) == (9, r[4])
    got, tosses = r @ heads[:, 0], 10 * r.sum()
    assert says(
        count, ", ".join(f"{each:.2f}" for each in r[:4]), f"{got:.1f} heads in {tosses:.1f}"
    )
    assert answer(count) == got / tosses
    assert says(count, "settle at {:.2f} and {:.2f}".format(*end(count).centres[:, 0]))
    assert end(fair).centres[:, 0] == pytest.approx([33 / 50] * 2)


def test_the_e_step_lifts_the_bound_the_m_step_climbs_it_and_a_peak_may_be_local():
    lifted, climbed, local = (page("why-em-climbs", number) for number in (3, 4, 5))
    assert figure(lifted, "lower_bound") < figure(lifted, "objective")
    assert figure(lifted, "answer") == figure(lifted, "objective")
    old, bound, new = (
        figure(climbed, name) for name in ("objective", "then.lower_bound", "then.objective")
    )
    assert old < bound < new
    assert end(local, start=[[3], [10]]).objective > end(local).objective + 5


@any_seed
def test_a_question_about_shares_is_no_coin_toss(seed):
    asked = page("soft-assignments", 1, seed)
    shares = revealed(asked).responsibilities[asked.view.focus.row]
    assert 2 / 3 < shares[int(answer(asked)[0])] < 0.9


@any_seed
def test_em_gets_stripes_and_unequal_blobs_right(seed):
    for number in (3, 4):
        kmeans, em = accuracies(page("soft-assignments", number, seed))
        assert kmeans < 0.95 < 0.98 < em


def test_ellipses_grow_sure_full_ones_fit_best_and_tiny_circles_are_kmeans():
    run = page("soft-assignments", 2).run()
    first, last = ((s.responsibilities.max(axis=1) < 0.9).sum() for s in (run.step(), run.finish()))
    assert last < 5 < 100 < first
    kinds = page("soft-assignments", 5)
    assert (answer(kinds), np.argmax(accuracies(kinds))) == (["A: full"], 1)
    limit = page("soft-assignments", 6)
    kmeans = Run(load("iris"), columns=[2, 3], start="class-means").finish()
    assert (end(limit, start_variances=[1e-4] * 3).labels == kmeans.labels).all()


def test_em_collapses_onto_the_lone_point_unless_the_variances_are_tied():
    usual, lower = ends(page("collapse", 2))
    assert (usual.centres[1, 0], usual.sizes[1]) == (pytest.approx(8), 1)
    assert lower.objective - usual.objective == pytest.approx(np.log(1000) / 2, abs=1e-3)
    assert end(page("collapse", 3)).covariances.min() > 1
    run = page("collapse", 1).run()
    (remark,) = remarks(run.method, run.steps, run.finish().position, False)
    assert remark.startswith("Cluster 1: collapsed")


@any_seed
def test_bic_finds_three_stripes_but_no_best_k_on_the_moons(seed):
    counted, charged, moons = (page("bic", number, seed) for number in (1, 2, 4))
    *_, three = sweep_k(counted.dataset, counted.settings, k_min=3, k_max=3, runs=1)
    assert answer(counted) == (three.bic + 2 * three.objective) / np.log(600)
    assert figure(charged, "bic") == 3
    assert says(charged, f"about {6 * np.log(600):.0f}", f"more than {3 * np.log(600):.0f}")
    picks = criterion_picks(sweep_k(moons.dataset, moons.settings, k_max=moons.view.k_max))
    assert says(moons, f"still falling at $k$ = {picks['bic']}, the largest")


@any_seed
def test_digits_appear_and_fifty_clusters_raise_purity_but_lower_accuracy(seed):
    kmeans, em = (end(page("digits", number, seed)) for number in (1, 2))
    assert min(kmeans.scores.accuracy, em.scores.accuracy) > 0.4
    assert (len(set(kmeans.scores.table.argmax(axis=1))) < 10, em.stop) == (True, "converged")
    fifty = page("digits", 4, seed)
    assert figure(fifty, "a.end.purity") > figure(fifty, "b.end.purity") + 10
    assert figure(fifty, "a.end.accuracy") < figure(fifty, "b.end.accuracy") - 10


def test_why_em_lost_gives_363_384_474_and_479():
    first, second, third, last = (page("why-em-lost", number) for number in range(1, 5))
    found = (
        figure(first, "right"),
        figure(second, "a.end.right"),
        figure(second, "b.end.right"),
        figure(last, "right"),
    )
    assert (found, figure(first, "impossible")) == ((363, 384, 474, 479), 200)
    assert says(first, f"got {Run(load('replay-kmeans-20')).finish().scores.right.sum()}.")
    logarithms, floor = ends(second)
    assert logarithms.objective > floor.objective
    assert (answer(third), np.exp(-1000)) == (softmax([-1000, -1001])[0], 0)


# Lecture 3


def test_other_distances_the_median_and_the_best_swap():
    streets, cosine, median, swaps = (page("distances", number) for number in range(1, 5))
    run, row = streets.run(), streets.view.focus.row
    gaps = run.data.x[row] - run.state.centres
    assert np.abs(gaps).sum(axis=1).tolist() == [5, answer(streets), 4]
    assert np.linalg.norm(gaps[1]) < np.linalg.norm(gaps[0])
    assert answer(cosine) == ["B: cosine"]
    assert (median.run().data.x.mean(), answer(median)) == (6, revealed(median).centres.item())
    k, n = swaps.run().settings.k, len(swaps.run().data)
    assert answer(swaps) == k * (n - k)
    assert figure(swaps, "objective") > figure(swaps, "then.objective") == end(swaps).objective


def test_fuzzy_memberships_follow_the_distances_and_blend_as_the_fuzziness_grows():
    first = page("fuzzy", 1)
    run, row = first.run(), first.view.focus.row
    assert ((run.data.x[row] - run.state.centres) ** 2).sum(axis=1).tolist() == [146, 104]
    shares = revealed(first).responsibilities[:, 0]
    assert answer(first) == shares[row]
    assert ((shares > 0.5).tolist(), (shares[1:] > 0).sum()) == ([True] + [False] * 5, 4)
    crisp, blended = (end.responsibilities.max(axis=1).mean() for end in ends(page("fuzzy", 3)))
    assert blended < 0.75 < 0.98 < crisp


@any_seed
def test_the_linkages_give_scipys_heights_and_single_follows_the_rings(seed):
    for number, rule in [(2, "single"), (3, "complete")]:
        asked = page("hierarchical", number)
        assert linkage(asked.run().data.x, rule)[:3, 2].tolist() == [2, 4, answer(asked)]
        assert revealed(asked).objective == answer(asked)
    ward, single = accuracies(page("hierarchical", 4, seed))
    assert (ward < 0.65, single) == (True, 1)
    assert accuracies(page("hierarchical", 5, seed))[0] > 0.98


@any_seed
def test_dbscan_finds_noise_borders_and_moons_but_not_two_densities(seed):
    first, second, moons, unequal = (page("density", number, seed) for number in range(1, 5))
    assert (end(first).labels.tolist(), answer(first)) == ([-1, -1, 0, 1, 0, 0, -1, 1], 3)
    state = end(second)
    assert state.labels[0] == state.labels[3] == state.labels[7] >= 0
    assert state.facts["core"][[0, 3, 7]].tolist() == [False, False, True]
    assert accuracies(moons) == [1]
    small, large = ends(unequal)
    assert (len(small.sizes) > 10, len(large.sizes)) == (True, 1)


@any_seed
def test_each_ring_is_a_piece_of_the_graph_and_a_spot_unless_neighbours_are_too_many(seed):
    facts = end(first := page("graphs", 1, seed)).facts
    assert (np.abs(facts["eigenvalues"]) < 1e-9).sum() == answer(first)
    assert len(np.unique(facts["embedding"].round(6) + 0.0, axis=0)) == 2
    few, many = accuracies(page("graphs", 4, seed))
    assert (few, many < 0.65) == (1, True)
