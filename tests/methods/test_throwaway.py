"""Two methods that the product has never seen, each added by one file alone."""

import json

import pytest
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from centroidlab.algorithms import InputError, Run, restarts, sweep_k
from centroidlab.main import main
from centroidlab.resources import load

POINTS = [0, 1, 2, 10, 20, 21]


def test_a_method_with_no_centres_finds_its_own_k_and_noise():
    run = Run(POINTS, labels=list("aaabbb"), algorithm="leader", radius=2)
    end = run.finish()
    assert [len(step.ids) for step in run.steps] == [0, 0, 1, 1, 1, 1, 2]
    assert end.labels.tolist() == [0, 0, 0, -1, 1, 1]
    assert (end.centres, end.objective, run.settings.k, end.iteration) == (None, None, None, 3)
    assert end.scores.accuracy == 5 / 6
    assert end.scores.f_value == pytest.approx((1 + 4 / 5) / 2)
    truth, each_noise_alone = list("aaabbb"), [0, 0, 0, 9, 1, 1]
    assert end.scores.ari == pytest.approx(adjusted_rand_score(truth, each_noise_alone))
    assert end.scores.nmi == pytest.approx(normalized_mutual_info_score(truth, each_noise_alone))
    with pytest.raises(InputError, match="no centroids"):
        run.edit([[1], [2]])


def test_all_rows_may_be_noise(capsys):
    assert main(["run", "--points", "0 0; 5 5; 9 1", "--algorithm", "leader", "--radius", "1"]) == 0
    printed = capsys.readouterr().out
    assert "so that point is noise" in printed
    assert ["Noise", "3"] in [line.split() for line in printed.splitlines()]


def test_an_option_is_a_flag_with_its_own_range(capsys):
    assert main(["run", "iris", "--algorithm", "minibatch", "--batch", "7", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["settings"]["batch"], record["trace"][-1]["iteration"]) == (7, 6)
    assert main(["run", "iris", "--algorithm", "minibatch", "--batch", "0"]) == 2
    assert "batch must be a whole number from 1 to 10,000" in capsys.readouterr().err


def test_studies_take_the_methods_that_they_mean_something_for():
    iris = load("iris")
    results = list(restarts(iris, algorithm="minibatch", start="class-means", runs=3))
    assert len({result.objective for result in results}) == 3  # Its own randomness.
    assert [Run(iris, r.settings).finish().objective for r in results] == [
        r.objective for r in results
    ]
    assert len(list(sweep_k(iris, algorithm="minibatch", k_max=3))) == 3
    for study in (restarts, sweep_k):
        with pytest.raises(InputError, match="does not apply"):
            study(iris, algorithm="leader")


def test_the_sidebar_offers_just_what_each_method_reads(user):
    user.choose("algorithm", "Mini-batch K-means")
    user.type("batch", "9")
    user.click("finish")
    assert user.state.snapshot.parameters.seen.sum() == 45
    assert user.reads("stop") == "Five batches are enough."
    user.choose("algorithm", "Leader")
    names = "radius", "batch", "k", "start", "seed", "objective"
    assert [name for name in names if user.sees(name)] == ["radius"]
    user.type("radius", "1,5")
    user.click("iterate")
    assert (user.frame.settings.radius, user.state.phase) == (1.5, "gather")
    assert [disc.radius for disc in user.frame.points.marks] == [1.5]


def test_a_card_is_left_out_while_it_is_empty(launch):
    user = launch("iris", algorithm="leader")
    assert user.frame.cards == ()
    user.click("iterate")
    assert [card.name for card, _ in user.frame.cards] == ["size_table", "size_chart", "size_lines"]
    assert user.sees("size_table")


@pytest.mark.parametrize(
    ("settings", "at", "position", "words"),
    [
        (
            '{ algorithm = "minibatch", batch = 3, k = 2 }',
            "update 2",
            4,
            "Of 6 rows, by iteration 2.",
        ),
        ('{ algorithm = "leader", radius = 2 }', "gather 2", 4, "Of 6 rows, by iteration 2."),
    ],
)
def test_a_lesson_sets_its_options_and_names_its_phases(
    settings, at, position, words, launch, tmp_path
):
    (tmp_path / "own.lesson").write_text(
        f'title = "Own"\npoints = "0 0; 1 0; 2 0; 10 0; 20 0; 21 0"\nrun = {settings}\n[[page]]\n'
        f'title = "One"\nat = "{at}"\ntext = "Of {{rows}} rows, by iteration {{iteration}}."\n'
    )
    user = launch(tmp_path / "own.lesson")
    user.until(lambda: user.controller.scene.experiment.lesson is not None)
    assert user.state.position == position
    assert user.reads("page_text") == words
