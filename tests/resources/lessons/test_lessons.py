"""Each lesson's point really shows, whatever the student's seed; and lecturers can write more."""

import numpy as np
import pytest

from centroidlab.algorithms import InputError, Run, restarts
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.resources.lessons import course
from centroidlab.resources.lessons.answering import with_answer
from centroidlab.resources.lessons.figures import filled
from centroidlab.resources.lessons.pages import open_page
from centroidlab.resources.lessons.script import builtin_lesson
from centroidlab.resources.report.sentences import remarks
from centroidlab.resources.sources import open_source

any_seed = pytest.mark.parametrize("seed", [0, 1, 7])


def page(name, number, seed=0):
    return open_page(builtin_lesson(f"lesson-{name}"), number - 1, {"seed": seed})


def figure(experiment, name):
    return float(experiment.lesson.figures[name].replace(",", "").removesuffix("%"))


def answer(experiment):
    question = experiment.lesson.question
    return [question.choices[place] for place in question.right]


def ends(experiment):
    return [
        Run(experiment.dataset, run.settings).finish() for run in (experiment, *experiment.rivals)
    ]


def test_the_course_has_twelve_lessons_with_every_figure_filled_in():
    assert len(course()) == 12
    for name in course():
        lesson = builtin_lesson(name)
        for number, each in enumerate(lesson.script.pages):
            figures = open_page(lesson, number, {}).lesson.figures
            assert "{" not in filled(f"{each.text} {each.question} {each.then}", figures)


def test_an_answer_that_gives_the_ends_of_compared_runs_shows_those_ends():
    rings = with_answer(page("where-kmeans-fails", 3), 0)
    scene = SceneBuilder().build(rings)
    assert scene.is_at_end
    shown = [round(100 * frame.scores.accuracy, 1) for frame in scene.panes]
    assert shown == [figure(rings, "a.end.accuracy"), figure(rings, "b.end.accuracy")]


@any_seed
def test_a_question_about_shares_is_no_coin_toss(seed):
    asked = page("soft-assignments", 1, seed)
    run = with_answer(asked, 0).run()
    shares = run.seek(run.reach(asked.lesson.question.reveal)).responsibilities
    assert 2 / 3 < shares[asked.view.focus.row].max() < 0.9


def test_a_run_that_ends_collapsed_says_so_at_its_end():
    run = page("collapse", 1).run()
    (remark,) = remarks(run.method, run.steps, run.finish().position, False)
    assert remark.startswith("Cluster 1: collapsed")


@any_seed
def test_by_hand_neither_half_step_raises_the_error_and_a_cluster_goes_empty(seed):
    first, run = page("by-hand", 1, seed), page("by-hand", 3, seed).run()
    distances = np.linalg.norm(run.data.x[first.view.focus.row] - run.state.centres, axis=1)
    assert answer(first) == [str(distances.argmin())]
    second = page("by-hand", 2, seed)
    members = run.step().labels == second.view.focus.cluster
    assert second.lesson.question.target == pytest.approx(run.data.x[members].mean(axis=0))
    run.finish()
    assert (np.diff([step.objective for step in run.steps[1:]]) <= 0).all()
    emptied = page("by-hand", 4, seed)
    assert (emptied.run().step().sizes[2], emptied.lesson.question.target) == (0, (1, 2))


def test_another_seed_is_another_exercise():
    assert len({page("by-hand", 2, seed).lesson.question.target for seed in range(5)}) > 2


@any_seed
def test_no_names_the_matching_gets_144_and_two_clusters_only_two_thirds(seed):
    assert figure(page("no-names", 2, seed), "right") == 144
    last = page("no-names", 4, seed)
    assert 100 * figure(last, "f_value") < figure(last, "accuracy") == 66.7


def test_on_iris_the_error_falls_and_so_does_the_accuracy():
    first, second = page("fit-and-accuracy", 1), page("fit-and-accuracy", 2)
    assert (answer(first), figure(first, "end.accuracy")) == (["It falls"], 88.7)
    assert figure(second, "end.objective") < figure(second, "objective")


@any_seed
def test_the_start_matters_and_kmeans_plus_plus_helps(seed):
    assert figure(page("start-matters", 1, seed), "end.accuracy") < 80
    last = page("start-matters", 3, seed)
    good = {
        start: sum(
            r.scores.accuracy > 0.95
            for r in restarts(last.dataset, last.settings, runs=50, start=start)
        )
        for start in ("points", "kmeans++")
    }
    assert good["kmeans++"] > good["points"]


def test_standardising_lifts_wine_and_hurts_iris():
    wine = page("units", 1)
    assert (round(figure(wine, "a.end.accuracy")), round(figure(wine, "b.end.accuracy"))) == (
        70,
        97,
    )
    assert answer(page("units", 2)) == ["A: as is"]


@any_seed
def test_em_gets_stretched_and_unequal_blobs_right_but_not_rings(seed):
    scores = [
        [end.scores.accuracy for end in ends(page("where-kmeans-fails", n, seed))]
        for n in (1, 2, 3)
    ]
    assert all(kmeans < 0.95 < 0.98 < em for kmeans, em in scores[:2])
    assert max(scores[2]) < 0.65


@any_seed
def test_soft_assignments_are_shared_and_full_covariances_fit_best(seed):
    first = page("soft-assignments", 1, seed)
    run = first.run()
    shares = run.seek(run.reach(first.lesson.question.reveal)).responsibilities[
        first.view.focus.row
    ]
    assert 0.5 < shares[int(answer(first)[0])] < 0.9
    second = page("soft-assignments", 2, seed)
    assert figure(second, "then.objective") > figure(second, "objective")
    fits = ends(page("soft-assignments", 3, seed))
    assert (
        np.argmax([end.objective for end in fits])
        == 0
        != np.argmax([end.scores.accuracy for end in fits])
    )


def test_em_collapses_onto_the_lone_point_and_a_lower_floor_scores_higher():
    usual, lower = ends(page("collapse", 2))
    assert (usual.centres[1, 0], usual.sizes[1]) == (pytest.approx(8), 1)
    assert lower.objective - usual.objective == pytest.approx(np.log(1000) / 2, abs=1e-3)


@pytest.mark.parametrize("seed", [0, 7])
def test_the_error_prefers_more_clusters_but_silhouette_and_bic_find_five(seed):
    assert answer(page("how-many", 1, seed)) == ["B: k = 8"]
    assert figure(page("how-many", 2, seed), "silhouette") == 5
    mixture = page("how-many", 3, seed)
    assert int(mixture.lesson.figures["aic"].split()[0]) >= figure(mixture, "bic") == 5
    assert figure(page("how-many", 4, seed), "silhouette") == 2


def test_digits_appear_and_fifty_clusters_raise_purity_but_lower_accuracy():
    assert (
        min(figure(page("digits", 1), "end.accuracy"), figure(page("digits", 2), "accuracy")) > 40
    )
    fifty = page("digits", 3)
    assert figure(fifty, "a.end.purity") > figure(fifty, "b.end.purity") + 10
    assert figure(fifty, "a.end.accuracy") < figure(fifty, "b.end.accuracy") - 10


def test_why_em_lost_gives_363_384_474_and_479():
    first, second, third = (page("why-em-lost", number) for number in (1, 2, 3))
    found = (
        figure(first, "right"),
        figure(second, "a.end.right"),
        figure(second, "b.end.right"),
        figure(third, "right"),
    )
    assert (found, figure(first, "impossible")) == ((363, 384, 474, 479), 200)


def test_sixteen_colours_come_closer_to_the_photo_than_four():
    sixteen, four = ends(page("photo", 2))
    assert (len(sixteen.centres), answer(page("photo", 1))) == (16, ["It falls"])
    assert sixteen.objective < four.objective / 3


OWN = """title = "私の授業"
data = "heights.csv"
run = { k = 2, start-rows = [1, 2] }
[[page]]
title = "One"
text = "Error {assign 1.objective}, then {end.objective}."
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_a_lecturers_own_lesson_opens_with_the_data_beside_it(tmp_path, encoding):
    (tmp_path / "heights.csv").write_text("v\n0\n1\n3\n10\n", encoding="utf-8")
    (tmp_path / "mine.lesson").write_text(OWN, encoding=encoding, newline="\r\n")
    progress = open_source(tmp_path / "mine.lesson").lesson
    assert progress.lesson.script.title == "私の授業"
    assert filled(progress.page.text, progress.figures) == "Error 85.00, then 4.667."


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('title = "One"', 'titel = "One"', "page 1: Unknown key “titel”"),
        ('"One"', '"One', "Page 1, `title`: Line 5"),
        ("end.objective", "end.objektive", "page 1, `text`: Unknown figure “objektive”"),
        ("k = 2", "kay = 2", "page 1, `run`: Unknown setting “kay”"),
        ("k = 2", "self = 2", "page 1, `run`: Unknown setting “self”"),
        pytest.param("k = 2", f"floor = {10**400}", "Expected `int` <=", id="huge"),
        ("heights.csv", r"a\u0000/b.csv", "data"),
        ("heights.csv", "weights.csv", "“weights.csv”"),
    ],
)
def test_a_slip_in_a_lesson_is_named(tmp_path, old, new, cause):
    (tmp_path / "heights.csv").write_text("v\n0\n1\n3\n10\n", encoding="utf-8")
    (tmp_path / "mine.lesson").write_text(OWN.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.lesson.*{cause}"):
        open_source(tmp_path / "mine.lesson")
