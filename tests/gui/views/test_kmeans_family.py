"""The K-means family in the window."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from centroidlab.resources.experiment.comparison import runs_of, with_preset
from centroidlab.resources.experiment.opening import open_data

PETALS = {"columns": [2, 3]}


def test_the_list_has_headings_that_the_keys_pass_over(launch):
    user = launch("iris", algorithm="fuzzy")
    methods = user.find("algorithm")
    assert [methods.itemText(i) for i in range(7)] == [
        "The K-means family", "K-means", "K-medians", "K-medoids (PAM)", "Fuzzy c-means",
        "Mixtures", "EM · Gaussian mixture",
    ]  # fmt: skip
    QTest.keyClick(methods, Qt.Key.Key_Down)
    user.wait()
    assert user.frame.settings.algorithm == "gaussian"


def test_the_distance_is_folded_away_and_names_the_objective(user):
    assert not user.sees("distance")
    user.click("more_settings")
    user.choose("distance", "Cosine")
    user.click("step")
    assert user.frame.method.objective_name == "Cosine total"
    user.choose("algorithm", "K-medoids (PAM)")
    assert user.frame.method.distance == "cosine"


def test_a_refused_distance_leaves_the_run_on_screen(launch):
    user = launch("iris", columns=[2])
    user.click("step", "more_settings")
    user.choose("distance", "Correlation")
    assert (user.state.position, user.find("distance").currentText()) == (1, "Euclidean")


@pytest.mark.parametrize(
    ("distance", "axes", "shows"),
    [
        ("manhattan", {}, True),
        ("manhattan", {"across": 0, "up": 1}, False),
        ("cosine", {"across": 0, "up": 1}, True),
        ("correlation", {}, False),
    ],
)
def test_regions_show_only_where_they_are_exact(launch, distance, axes, shows):
    user = launch("iris", distance=distance, **PETALS)
    user.controller.set_view(**axes)
    user.click("step")
    assert user.frame.planes[0].has_regions == shows


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_the_plot_is_drawn_before_the_first_pick(launch, distance):
    user = launch("iris", distance=distance, **PETALS)
    user.menu("watch")
    assert (user.frame.picked, user.frame.planes[0].has_regions) == (0, True)
    assert not user.pane.grab().isNull()


def test_a_dragged_medoid_lands_on_a_row_and_the_swaps_follow(launch):
    user = launch("iris", algorithm="kmedoids", **PETALS)
    user.click("step")
    swaps = user.find("swaps").accessibleName()
    user.drag(
        user.pane.viewport(),
        user.pixel(*user.state.centres[0]),
        user.pixel(3.5, 2),
        user.pixel(2.9, 1.3),
    )
    assert (user.state.phase, user.state.centres[0].tolist()) == ("edit", [3.0, 1.1])
    assert user.find("swaps").accessibleName() != swaps
    assert "0, 99, " in user.find("swaps").accessibleName()


def test_a_medoids_tile_is_a_real_digit(launch):
    user = launch("mnist", algorithm="kmedoids", rows=60)
    user.click("finish")
    digits = user.frame.data.x[user.state.facts["medoids"] - 1]
    assert np.array_equal(user.frame.tiles, digits / 255)


def test_the_slider_blends_the_colours_more(launch):
    user = launch("iris", algorithm="fuzzy")
    user.click("finish")
    slider, spread = user.find("fuzziness_slider"), user.frame.points.by_cluster.std(axis=0).sum()
    width, y = slider.width(), slider.height() // 2
    grip = QPoint(9 + round((width - 18) * slider.value() / slider.maximum()), y)
    user.drag(slider, grip, QPoint(width - 30, y), QPoint(width, y))
    assert (user.frame.settings.fuzziness, user.state.stop) == (5, "converged")
    assert user.frame.points.by_cluster.std(axis=0).sum() < 0.8 * spread


@pytest.mark.parametrize(
    ("settings", "preset", "name", "expected"),
    [
        ({"algorithm": "fuzzy"}, "method", "algorithm", "kmeans gaussian"),
        ({"algorithm": "gaussian"}, "family", "algorithm", "kmeans kmedians kmedoids fuzzy"),
        ({"algorithm": "kmedoids"}, "distance", "algorithm", "kmedoids " * 4),
        (PETALS, "distance", "distance", "euclidean manhattan cosine"),
    ],
)
def test_a_preset_compares_what_its_title_says(settings, preset, name, expected):
    experiment = open_data("iris")
    experiment = replace(experiment, settings=experiment.settings.changed(**settings))
    runs = runs_of(with_preset(experiment, preset))
    assert [getattr(run.settings, name) for run in runs] == expected.split()
