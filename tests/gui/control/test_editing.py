"""Touching the algorithm, and the arithmetic that it shows."""

import math

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolTip


@pytest.fixture
def homework(user):
    """The eight points, started at A1, A4 and A7, after the first assign."""
    user.press("Ctrl+T")
    user.click("use_typed")
    assert not user.sees("typing")
    user.click("step")
    return user


def test_the_standard_homework_comes_out_as_by_hand(homework):
    assert homework.state.labels.tolist() == [0, 2, 1, 1, 1, 1, 2, 1]
    homework.press("W")
    homework.click("copy_worksheet")
    lines = [line.split("\t") for line in QApplication.clipboard().text().splitlines()]
    assert lines[2] == ["A2", "2", "5", "5", "4.243", "3.162", "25", "18", "10", "2"]
    assert [line[-2:] for line in lines[-3:]] == [["2", "10"], ["6", "6"], ["1.5", "3.5"]]


def test_a_mistyped_start_is_named_and_the_typing_stays(user):
    user.press("Ctrl+T")
    user.type("typed_start", "A1, A9")
    assert "“A9”" in user.reads("typing_problem")
    user.choose("typed_kind", "Start at these values")
    user.type("typed_start", "(2, 10), (5, 8)")
    assert user.state.centres.tolist() == [[2, 10], [5, 8]]


def test_a_clicked_point_shows_its_distances_and_is_followed(homework):
    homework.click_at(homework.pane.viewport(), homework.pixel(2, 5))
    working = homework.frame.explanation
    assert working.title == "A2"
    assert [(line.working, line.result, line.wins) for line in working.sums] == [
        ("(2 − 2)² + (5 − 10)²", "25.00", False),
        ("(2 − 5)² + (5 − 8)²", "18.00", False),
        ("(2 − 1)² + (5 − 2)²", "10.00", True),
    ]
    homework.click("iterate")
    assert homework.frame.explanation.sums[2][1:3] == ("(2 − 1.5)² + (5 − 3.5)²", "2.50")
    homework.press("Esc")
    assert not homework.sees("inspector")


def test_hovering_shows_the_row(homework):
    QTest.mouseMove(homework.pane.viewport(), homework.pixel(8, 4))
    homework.until(QToolTip.isVisible)
    assert all(part in QToolTip.text() for part in ("A3", ": 8", ": 4", "Cluster 1"))
    QToolTip.hideText()


def test_a_clicked_centroid_shows_its_mean_being_formed(homework):
    homework.click_at(homework.pane.viewport(), homework.pixel(1, 2))
    sums = homework.frame.explanation.sums
    assert [(line.working.split(": ")[1], line.result) for line in sums] == [
        ("(2 + 1) / 2", "1.5"),
        ("(5 + 2) / 2", "3.5"),
    ]


def test_em_shows_weight_times_density(launch):
    user = launch(np.array([-1.0, -1, 1, 1]), algorithm="gaussian", start=[[-1], [1]], floor=0)
    user.press("Right", ".")
    near, far = (math.exp(-(gap**2) / 2) / math.sqrt(2 * math.pi) for gap in (0, 2))
    assert [(line.working, line.result) for line in user.frame.explanation.sums] == [
        (f"0.5 × {near:.4g} = {near / 2:.3g}", f"{near / (near + far):.1%}"),
        (f"0.5 × {far:.3g} = {far / 2:.3g}", f"{far / (near + far):.1%}"),
    ]


def test_a_table_cell_picks_out_exactly_its_rows(launch):
    user = launch("replay-kmeans-all")
    user.click("finish")
    user.click_at(user.find("table"), user.find("table").cell(3, 5).center())
    canvas = user.window.workspace.stage.view.canvas
    shown = sorted(row for cluster in range(10) for _box, row in canvas.members(cluster))
    assert shown == np.flatnonzero((user.state.labels == 3) & (user.frame.data.truth == 5)).tolist()
    assert len(shown) == 16


def test_a_drag_previews_live_then_branches_the_timeline_as_one_undo(user):
    user.click("finish")
    user.find("timeline").setValue(4)
    user.wait()
    before, viewport = user.state, user.pane.viewport()
    path = user.pixel(*before.centres[0]), user.pixel(3, 2), user.pixel(6.5, 2.4)
    user.drag(viewport, *path, release=False)
    assert np.allclose(user.state.centres[0], [6.5, 2.4], atol=0.03)
    nearest = ((user.frame.data.x[:, None] - user.state.centres) ** 2).sum(axis=2).argmin(axis=1)
    assert user.state.labels.tolist() == nearest.tolist()
    QTest.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=path[-1])
    user.wait()
    assert [step.phase for step in user.frame.steps[4:]] == ["update", "edit"]
    assert user.state.centres[1:].tolist() == before.centres[1:].tolist()
    user.press("Ctrl+Z")
    assert (user.state.position, user.state.objective) == (4, before.objective)
    user.press("Ctrl+Y")
    assert user.state.phase == "edit"


def test_escape_gives_a_drag_up(homework):
    homework.drag(
        homework.pane.viewport(), homework.pixel(1, 2), homework.pixel(4, 4), release=False
    )
    homework.press("Esc")
    QTest.mouseRelease(
        homework.pane.viewport(), Qt.MouseButton.LeftButton, pos=homework.pixel(4, 4)
    )
    homework.wait()
    assert (homework.state.phase, homework.controller.experiment.edits) == ("assign", ())


def test_a_drag_in_a_projection_says_what_happens_to_the_other_columns(launch):
    user = launch("iris")
    before = user.state.centres[0]
    start = user.pixel(*before)
    user.drag(user.pane.viewport(), start, start + QPoint(20, 30))
    assert "keeps its other values" in user.reads("message")
    assert (user.state.centres[0] != before).tolist() == [True, False, True, False]


def test_centroids_come_and_go_and_the_others_keep_their_colours(homework):
    viewport, colours = homework.pane.viewport(), homework.frame.colours.tolist()
    homework.right_click(viewport, homework.pixel(5, 8), "Remove centroid 1")
    assert (homework.state.ids, homework.frame.colours.tolist()) == ((0, 2), colours[::2])
    QTest.mouseDClick(viewport, Qt.MouseButton.LeftButton, pos=homework.pixel(7, 5))
    homework.wait()
    assert (homework.state.ids, homework.state.centres[1].tolist()) == ((0, 1, 2), [7, 5])


def test_the_keyboard_edits_too(homework):
    homework.press("C", "Alt+Right")
    assert homework.state.centres[0, 0] > 2
    homework.press("Del", ".", ".", "K", "Ins")
    assert homework.state.centres.tolist() == [[2, 5], [5, 8], [2, 5]]


def test_the_start_is_placed_by_clicking(user):
    user.choose("start", "Placed by hand")
    places = [(2, 2), (4, 0), (6, 0.5)]
    for place in places:
        assert "Click the plot" in user.reads("message")
        user.click_at(user.pane.viewport(), user.pixel(*place))
    assert np.allclose(user.state.centres, places, atol=0.02)
    assert (user.find("start").currentText(), user.sees("message")) == ("Placed by hand", False)
    user.press("Ctrl+Z")
    assert user.frame.settings.start == "partition"


def test_a_member_can_become_its_tile_and_explains_its_pixels(launch):
    user = launch("mnist", threshold=127)
    user.click("step")
    canvas = user.window.workspace.stage.view.canvas
    box, row = list(canvas.members(2))[1]
    user.click_at(canvas, box.center())
    image, best, second, evidence = (p.pixels for p in user.frame.explanation.pictures)
    assert np.array_equal(np.sign(evidence), np.sign((image - second) ** 2 - (image - best) ** 2))
    user.right_click(canvas, box.center(), "Make this centroid 2")
    assert user.state.centres[2].tolist() == user.frame.data.x[row].tolist()


def test_tiles_can_show_the_last_change_and_new_samples(launch):
    user = launch("mnist", algorithm="bernoulli", start="class-means")
    before = user.state.centres
    user.press("Right", "Right", "X")
    assert np.array_equal(user.frame.change, user.state.centres - before)
    user.choose("members", "New samples")
    assert np.allclose(
        user.frame.members.generated[1].mean(axis=0), user.state.centres[1], atol=0.2
    )


def test_the_recipe_lights_the_current_line(user):
    def lit():
        return [line.phase for line, holder in user.find("recipe").lines if holder.property("role")]

    user.press("A")
    for key, phase in [
        ("Home", "start"),
        ("Right", "assign"),
        ("Right", "update"),
        ("End", "stop"),
    ]:
        user.press(key)
        assert lit() == [phase]


def test_kmeans_plus_plus_is_watched_pick_by_pick_with_points_sized_by_chance(user):
    user.press("S")
    assert (user.reads("step"), len(user.pane.plot.centres())) == ("Pick centroid 0", 0)
    user.click("step")
    gaps = np.linalg.norm(user.frame.data.x - user.state.centres[0], axis=1)
    assert np.corrcoef(user.frame.points.sizes, gaps)[0, 1] == pytest.approx(1)
    user.click("step", "step", "step")
    assert user.reads("iteration") == "1 · Assign"


def test_an_empty_cluster_and_a_collapse_each_get_a_sentence(launch):
    user = launch(np.array([0.0, 1, 2, 50]), start=[[1], [60], [200]])
    user.click("step", "step")
    assert user.reads("notices").startswith("Cluster 2: empty")
    user = launch(np.array([0.0, 1, 2, 50]), start=[[1], [50]], algorithm="gaussian")
    user.click("finish", "back")
    assert user.reads("notices").startswith("Cluster 1: collapsed")


def test_drawn_data_is_clustered_with_a_class_for_each_colour(user):
    user.press("Ctrl+D")
    board = user.find("board")
    user.drag(board, QPoint(300, 200), QPoint(400, 200))
    brushed = len(board.points)
    user.click("class_1", "point")
    for x in (800, 820, 1000):
        user.click_at(board, QPoint(x, 500))
    user.click("eraser")
    user.click_at(board, QPoint(1005, 505))
    user.click("cluster_drawing", "finish")
    assert brushed > 15
    assert sorted(user.state.scores.table.max(axis=0)) == [2, brushed]
    assert user.reads("accuracy") == "100.0%"


def test_a_drawn_digit_goes_to_the_cluster_of_its_kind(launch):
    user = launch("mnist", threshold=127, rows=3000, start="class-means")
    user.menu("digit")
    pad = user.find("pad")
    user.drag(pad, QPoint(150, 30), QPoint(140, 140), QPoint(130, 250))
    assert user.reads("verdict") == "Cluster 1 takes it"
    user.click("clear_pad")
    ring = [
        QPoint(int(140 + 75 * math.sin(a)), int(140 + 100 * math.cos(a)))
        for a in np.linspace(0, 6.3, 16)
    ]
    user.drag(pad, *ring)
    assert user.reads("verdict") == "Cluster 0 takes it"


def test_quick_keys_each_build_on_the_one_before(launch):
    user = launch("mnist", rows=20_000)
    for name in ("step", "step", "add_centroid", "add_centroid", "add_centroid"):
        user.window.menus.actions[name].trigger()
    user.wait()
    assert (user.state.position, len(user.state.ids)) == (5, 13)
