"""Choosing data and settings in the sidebar."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from centroidlab.algorithms import InputError
from centroidlab.gui import open_window
from centroidlab.resources.data.builtin import BUILTINS


def offered(user, name):
    choice = user.find(name)
    return [choice.itemText(i) for i in range(choice.count())]


def tick_column(user, place):
    columns = user.find("columns")
    user.click_at(columns.viewport(), columns.visualItemRect(columns.item(place)).center())


def test_mnist_opens_on_tiles_in_black_and_white_from_a_partition(user):
    assert "EM · Bernoulli mixture" not in offered(user, "algorithm")
    user.choose("data", "MNIST digits")
    settings = user.frame.settings
    assert (user.frame.picture, settings.k, settings.start, settings.threshold) == (
        "tiles",
        10,
        "partition",
        127,
    )
    assert user.reads("data_summary") == "600 of 70,000 rows · 10 classes"
    assert "EM · Bernoulli mixture" in offered(user, "algorithm")
    assert not user.sees("columns")
    user.click("threshold")
    assert user.frame.data.x.max() == 255


def test_every_builtin_opens_and_steps(user):
    for name, builtin in BUILTINS.items():
        user.choose("data", builtin.title)
        user.click("iterate", "iterate")
        assert (user.controller.experiment.source, user.state.iteration) == (name, 2)


def test_columns_scale_rows_and_classes_can_be_chosen(user):
    tick_column(user, 0)
    user.choose("scale", "Standardise")
    assert np.allclose(user.frame.data.x.std(axis=0), [1, 1, 1])
    user.choose("data", "MNIST digits")
    user.type("rows", "1,234")
    user.click("classes")
    user.pick("0")
    assert (len(user.frame.data), user.frame.data.classes) == (1234, tuple("123456789"))
    assert user.frame.settings.k == 9


def test_gaussian_em_takes_the_kmeans_start_unless_the_user_chose_one(user):
    user.choose("algorithm", "EM · Gaussian mixture")
    user.click("finish")
    assert (user.frame.settings.start, user.state.scores.right.sum()) == ("kmeans", 147)
    user.choose("start", "Random partition")
    user.choose("algorithm", "K-means")
    user.choose("algorithm", "EM · Gaussian mixture")
    user.click("finish")
    assert (user.frame.settings.start, user.state.scores.right.sum()) == ("partition", 121)


def test_only_the_controls_that_apply_are_shown(user):
    user.click("more_settings")
    assert [user.sees(name) for name in ("empty", "covariance", "floor", "per_class")] == [
        True,
        False,
        False,
        False,
    ]
    user.choose("algorithm", "EM · Gaussian mixture")
    user.type("k", "5")
    user.choose("start", "Class means")
    assert [user.sees(name) for name in ("empty", "covariance", "floor", "per_class")] == [
        False,
        True,
        True,
        True,
    ]
    assert (user.find("k").value(), user.find("k").isEnabled()) == (3, False)
    assert "has seen the labels" in user.reads("sentence")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("k", "0", "k must be a whole number from 1"),
        ("k", "140", "140 clusters need as many distinct rows, but there are only 102"),
        ("floor", "-1", "floor must be"),
        ("tolerance", "small", "tolerance must be"),
    ],
)
def test_a_bad_setting_gets_a_message_and_the_run_stays(launch, name, text, cause):
    user = launch(algorithm="gaussian")
    user.click("more_settings", "iterate", "iterate")
    state, before = user.state, user.reads(name)
    user.type(name, text)
    assert cause in user.reads("message")
    assert (user.state, user.reads(name)) == (state, before)
    assert QApplication.activeModalWidget() is None
    user.click("step")
    assert (user.state.position, user.sees("message")) == (4, False)


def test_the_last_column_cannot_be_unticked(user):
    tick_column(user, 2)
    tick_column(user, 3)
    assert user.reads("message") == "Choose at least one column to cluster."
    assert user.find("columns").item(3).checkState().name == "Checked"


def test_open_window_refuses_bad_settings(qapp):
    with pytest.raises(InputError, match="Bernoulli EM needs data of 0s and 1s"):
        open_window("iris", algorithm="bernoulli")


def test_a_replay_keeps_its_arithmetic_until_its_data_changes(user):
    user.menu("replay-em-20")
    user.click("finish")
    assert user.reads("accuracy") == "60.5%"
    assert "200" in user.reads("notices")
    user.choose("rows", "2,000")
    assert "default arithmetic" in user.reads("message")
    assert (user.frame.settings.underflow, user.frame.settings.floor) == (False, 1e-10)


def test_an_iris_replay_shows_the_experiments_own_scores(user):
    user.menu("replay-iris-23")
    assert (user.reads("majority_accuracy"), user.reads("majority_f_value")) == ("0.3600", "0.4523")
    assert user.sees("majority_accuracy")


def test_em_that_stops_on_twins_says_so(launch):
    user = launch("rings", rows=20_000, algorithm="gaussian", start="partition")
    user.click("finish")
    assert "almost identical" in user.reads("notices")
    assert "another start" in user.reads("notices")


def test_a_column_that_drowns_the_others_is_standardised_in_one_click(launch):
    user = launch("wine", start="class-means")
    assert "proline" in user.reads("data_notes")
    user.click("standardise", "finish")
    assert (user.reads("accuracy"), user.sees("standardise")) == ("97.2%", False)


@pytest.mark.parametrize(
    ("source", "settings", "words"),
    [
        ("iris", {}, "The algorithm never"),
        ("iris", {"start": "class-means"}, "Only the start"),
        ("replay-em-20", {}, "Only the start"),
        ("replay-iris-23", {}, "The algorithm never"),
    ],
)
def test_the_window_admits_a_start_that_has_seen_the_classes(launch, source, settings, words):
    assert launch(source, **settings).reads("never").startswith(words)
