"""What the pictures and the panels show."""

import re
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA

from centroidlab import gui
from centroidlab.algorithms import Dataset
from centroidlab.gui.scene.palette import cluster_colours
from centroidlab.gui.scene.points import FADED
from centroidlab.gui.style.theme import DARK, LIGHT, theme
from centroidlab.gui.views.axes import UnitAxis
from centroidlab.gui.views.dots import Dots
from centroidlab.gui.views.markers import Mapping
from centroidlab.gui.views.number_line import curves_of
from centroidlab.gui.views.placing import along, clearest
from centroidlab.gui.views.tile_layout import LARGEST_TILE, lay_out

BLUE, ORANGE = cluster_colours([0, 1]).tolist()


def colour_at(user, point):
    return list(user.pane.viewport().grab().toImage().pixelColor(point).getRgb()[:3])


def test_points_take_their_clusters_colour_and_those_that_changed_are_marked(launch):
    user = launch(np.array([[0.0, 0], [4, 1], [10, 3], [30, 9]]), start=[[-2, 3], [6, 3]])
    user.click("step")
    assert colour_at(user, user.pixel(4, 1)) == ORANGE
    user.click("iterate")
    assert colour_at(user, user.pixel(4, 1)) == BLUE
    assert user.frame.points.changed.tolist() == [1]
    plane = user.pane.plot.plane
    assert np.array_equal(plane.trails, plane.ground.place(np.array([[-2, 3], [6, 3]])))


@pytest.mark.parametrize("rows", [100, 3000, 10_000, 30_000, 200_000])
def test_at_every_size_points_are_drawn_where_they_are(launch, rows):
    corners = np.array([[0.0, 0], [8, 0], [0, 6], [8, 6]])
    x = corners[np.arange(rows) % 4] + np.random.default_rng(0).uniform(-0.05, 0.05, (rows, 2))
    user = launch(x, start=[[2, 3], [6, 3]])
    user.press("Right", "R")
    seen = [colour_at(user, user.pixel(*corner)) for corner in corners]
    assert np.allclose(seen, [BLUE, ORANGE] * 2, atol=100)  # A mark has a pale rim.


def test_centroids_in_one_place_all_show_their_numbers(launch):
    user = launch("iris", columns=[2, 3], start=[[4, 1], [4, 1], [4.01, 1]])
    plot = user.pane.plot
    assert pdist(plot.badges(user.pane.mapping())).min() > 1.4 * plot.badge_radius()


def test_em_blends_colours_by_responsibility(launch):
    user = launch(
        np.array([[-4.0, 1], [0, 0], [4, 1]]), algorithm="gaussian", start=[[-3, 0], [3, 0]]
    )
    user.click("step")
    assert np.allclose(colour_at(user, user.pixel(0, 0)), np.mean([BLUE, ORANGE], axis=0), atol=8)


def test_changing_the_view_never_restarts_the_run(user):
    user.click("iterate", "iterate")
    method = user.frame.method
    user.choose("across", "sepal width")
    assert user.pane.axes[0].labelText == "sepal width (cm), not clustered"
    user.choose("colour", "Side by side")
    assert [pane.plot.by_class for pane in user.window.workspace.stage.view.panes] == [False, True]
    user.press("T", "L", "U", "M", "A")
    assert (user.frame.method, user.state.position) == (method, 3)
    assert len(user.frame.points.wrong) == 150 - user.state.scores.right.sum()


def test_principal_components_agree_with_scikit_learn(launch):
    user = launch("iris")
    user.choose("across", "Component 1")
    pca = PCA(2).fit(user.frame.data.x)
    shown = np.column_stack([axis.values for axis in user.pane.plot.plane.ground.axes])
    assert np.allclose(abs(shown), abs(pca.transform(user.frame.data.x)))
    assert user.pane.axes[0].labelText == "Component 1 (92% of the variance)"


def test_regions_are_drawn_only_where_the_axes_are_all_the_clustered_columns(launch):
    for columns, has_regions in [((2, 3), True), ((1, 2, 3), False)]:
        user = launch("iris", columns=columns)
        corner = (user.pane.box.scenePos() + QPointF(3, 3)).toPoint()
        assert (colour_at(user, corner) != [255, 255, 255]) == has_regions
        assert user.window.menus.actions["regions"].isVisible() == has_regions


def test_both_axes_keep_one_scale_through_zooming_and_resizing(user):
    def pixels_per_cm():
        mapping, sizes = user.pane.mapping(), user.pane.plot.plane.ground.sizes
        return mapping.x_scale / sizes[0], -mapping.y_scale / sizes[1]

    before, at = pixels_per_cm(), QPointF(300, 200)
    plainly = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    turn = QWheelEvent(at, at, QPoint(), QPoint(0, 240), *plainly, False)
    QApplication.sendEvent(user.pane.viewport(), turn)
    user.window.resize(1280, 720)
    user.wait()
    across, up = pixels_per_cm()
    assert before[0] == pytest.approx(before[1])
    assert across == pytest.approx(up)
    assert across > 1.2 * before[0]


def test_dragging_the_background_pans(user):
    before = user.pixel(4, 1)
    user.drag(user.pane.viewport(), QPoint(120, 40), QPoint(150, 50), QPoint(220, 90))
    assert user.pixel(4, 1) - before == QPoint(100, 50)
    user.press("0")
    assert user.pixel(4, 1) == before


def test_the_keyboard_zooms_in_on_the_inspected_row(user):
    user.press(".", "Ctrl+=", "Ctrl+=")
    middle = user.pane.box.sceneBoundingRect().center().toPoint()
    assert (user.pixel(1.4, 0.2) - middle).manhattanLength() <= 2


def test_ticks_far_from_zero_can_be_told_apart(launch):
    user = launch(1.7e9 + np.array([0, 1, 2, 10, 11, 12]), k=2)
    axis = user.pane.axes[0]
    ((spacing, values),) = axis.tickValues(*axis.range, 700)
    assert axis.tickStrings(values, 1, spacing) == [
        "1,700,000,000",
        "1,700,000,005",
        "1,700,000,010",
    ]


def test_hiding_the_classes_hides_all_that_depends_on_them(user):
    user.click("finish", "more_scores")
    state, names = user.state, ("accuracy", "f_value", "purity", "table", "score_curves", "colour")
    assert all(map(user.sees, names))
    assert user.reads("never") == "The algorithm never sees the classes."
    user.click("show_classes")
    assert not any(map(user.sees, names))
    assert (user.state.method, user.state.position) == (state.method, state.position)
    assert user.sees("objective")


def test_the_best_accuracy_is_marked_and_a_fall_is_explained(user):
    user.click("finish")
    (mark,) = user.find("score_curves").marks
    assert mark.y == max(step.scores.accuracy for step in user.frame.steps)
    user.find("timeline").setValue(2 * int(mark.x) + 1)
    user.wait()
    assert "accuracy fell" in user.reads("notices")


def test_the_whole_table_has_members_right_members_and_accuracy(launch):
    user = launch("iris", start="class-means")
    user.click("finish", "whole_table")
    assert user.find("whole_table_lines").all_lines()[1:] == [
        ["0", "50", "0", "0", "50", "50", "100%"],
        ["1", "0", "47", "14", "61", "47", "77%"],
        ["2", "0", "3", "36", "39", "36", "92%"],
        ["Total", "50", "50", "50", "150", "133", "89%"],
    ]


def test_tiles_show_as_many_members_as_asked_typical_ones_by_cosine(launch):
    user = launch("replay-kmeans-all")
    user.click("finish")
    canvas, x = user.window.workspace.stage.view.canvas, user.frame.data.x * 1.0
    members = np.flatnonzero(user.state.labels == 3)
    cosines = x[members] @ user.state.centres[3] / np.linalg.norm(x[members], axis=1)
    user.type("member_count", "33")
    for kind, expected in [("Typical", np.argsort(-cosines)), ("Odd", np.argsort(cosines))]:
        user.choose("members", kind)
        assert [row for _box, row in canvas.members(3)] == members[expected[:33]].tolist()
    user.choose("members", "Random")
    assert len({row for _box, row in canvas.members(3)} & set(members)) == 33


@pytest.mark.parametrize("size", [(660, 400), (830, 600), (1900, 1100)])
def test_tiles_fit_without_overlap_for_any_k_up_to_100(size):
    for k in range(2, 101):
        layout = lay_out(k, *size, 2, None, is_tagged=True)
        assert k > 10 or layout.bar >= 14
        boxes = [layout.tile_box(j) for j in range(k)] + [layout.bar_box(j) for j in range(k)]
        boxes += [box for g in range(len(layout.groups)) for box in layout.member_boxes(0, g)]
        assert layout.tile >= 28
        assert all(QRectF(0, 0, size[0], size[1] + 1).contains(box) for box in boxes), k
        assert not any(boxes[-1].intersects(box) or boxes[0].intersects(box) for box in boxes[1:-1])


def test_the_sum_of_two_overlapping_components_stays_in_the_plot(launch):
    plane = launch("exercise-eleven-numbers").pane.plot.plane
    tallest = curves_of(plane, np.linspace(*plane.centres[:, 0], 500)).sum(axis=0).max()
    assert tallest == pytest.approx(1, abs=0.01)


def test_one_column_is_a_histogram_and_many_a_matrix(launch):
    user = launch("faithful", columns=[0], algorithm="gaussian", k=2)
    user.click("finish")
    assert np.allclose(
        user.pane.plot.plane.bars.sum(axis=1), user.state.responsibilities.sum(axis=0)
    )
    user = launch("wine")
    user.choose("picture", "Scatter matrix")
    assert len(user.window.workspace.stage.view.plots) == 15


def test_dense_dots_mix_fairly_whichever_comes_last(qapp):
    mapping = Mapping.fitting(np.array([-1, -1]), np.array([1, 1]), 21, 21)
    paint = np.repeat([[255, 0, 0, 255], [0, 0, 255, 255]], [3000, 1000], axis=0).astype("f4")
    image = Dots(np.zeros((2, 4000), "f4"), mapping, 0.5, 1).image(paint)
    assert np.allclose(image.pixelColor(10, 10).getRgb(), (64, 0, 191, 255), atol=1)


def test_users_text_stays_text(launch):
    data = Dataset.of([[1.0, 2], [2, 3], [9, 9], [8, 9]], ["<i>x", "<i>x", "a&b", "a&b"])
    user = launch(Dataset("<h1>n", data.values, ("<b>a</b>", "=1+1"), data.texts, label="class"))
    user.press("End", ".")
    assert user.pane.axes[0].label.toPlainText().strip() == "<b>a</b>"
    assert user.find("inspector_fold").accessibleName() == "Point 1 · <i>x"
    formats = {label.textFormat() for label in user.window.findChildren(QLabel) if label.text()}
    assert formats == {Qt.TextFormat.PlainText}


@pytest.mark.parametrize("source", ["iris", "mnist", "replay-iris-0123", "coffee"])
def test_nothing_is_clipped_at_1280_by_720(launch, source):
    user = launch(source, size=(1280, 720))
    user.click("finish")
    stage = user.find("stage")
    assert user.window.size().toTuple() == (1280, 720)
    assert (stage.width() >= 560, stage.height() >= 400) == (True, True)
    for widget in user.window.findChildren(QWidget):
        is_line = isinstance(widget, QAbstractButton) or (
            isinstance(widget, QLabel) and not widget.wordWrap()
        )
        if is_line and widget.isVisible():
            assert widget.width() >= widget.sizeHint().width(), widget.text()


def test_every_control_has_an_accessible_name_and_can_be_tabbed_to(user):
    user.click("more_settings")
    for tab in "123451":
        user.press(f"Ctrl+{tab}")
        for widget in user.window.workspace.findChildren(QWidget):
            is_part = widget.objectName().startswith("qt_") or widget.inherits("QHeaderView")
            is_inside = widget.parent().inherits("QComboBox") or widget.parent().inherits("QTabBar")
            if (
                widget.isVisible()
                and widget.focusPolicy() != Qt.FocusPolicy.NoFocus
                and not (is_part or is_inside)
            ):
                assert widget.accessibleName(), widget
                assert widget.focusPolicy() & Qt.FocusPolicy.TabFocus, widget


def test_space_presses_a_focused_control_rather_than_play(user):
    user.find("show_classes").setFocus()
    user.press("Space")
    assert (user.frame.view.show_classes, user.window.player.is_playing) == (False, False)


def test_presenter_mode_leaves_the_picture_cards_and_sentence_and_follows_a_clicker(user):
    user.window.move(120, 90)
    small, tabs = user.find("sentence").font().pixelSize(), user.find("tabs").tabRect(1)
    place = user.window.geometry()
    user.press("F5", "PgDown", "PgDown", "PgDown", "PgUp")
    assert user.window.isFullScreen()
    assert all(map(user.sees, ("stage", "accuracy", "objective", "sentence")))
    assert not any(map(user.sees, ("data", "timeline", "tabs")))
    assert user.find("sentence").font().pixelSize() >= 1.2 * small  # On a screen 800 wide.
    assert user.reads("iteration") == "1 · Move centroids"
    user.press("Esc")
    assert (user.window.isFullScreen(), user.sees("timeline")) == (False, True)
    assert (user.window.geometry(), user.find("tabs").tabRect(1)) == (place, tabs)


def test_the_file_dialog_is_legible_in_the_dark(user):
    user.menu("theme_dark")
    user.menu("open")
    files = user.find("treeView").viewport()
    assert files.grab().toImage().pixelColor(2, files.height() - 2).name() == DARK.surface


@pytest.mark.parametrize("half", [0.3, 1.9, 4.9, 7.0, 49.0])
def test_a_short_axis_still_has_two_ticks(qapp, half):
    ((_spacing, ticks),) = UnitAxis("left").tickValues(-half, half, 120)
    assert 2 <= len(ticks) <= 6


def test_words_stand_clear_of_a_line():
    above, below = QRectF(40, 0, 20, 10), QRectF(40, 30, 20, 10)
    assert clearest([above, below], along(np.array([[0, 5], [100, 5]])), 1) == below
    assert clearest([above, below], along(np.array([[0, 20], [100, 20]])), 1) == above


def test_tiles_without_members_take_the_room_that_there_is():
    layout = lay_out(10, 780, 700, 2, 0)
    assert (layout.tile, layout.height <= 700) == (LARGEST_TILE, True)


def test_in_em_a_point_fades_by_its_share_in_the_inspected_cluster(launch):
    user = launch("faithful", algorithm="gaussian", start="points", k=2)
    user.press("Right", "C")
    shares = user.state.responsibilities[:, 0]
    assert user.frame.points.by_cluster[:, 3] / 255 == pytest.approx(shares + FADED * (1 - shares))


def test_the_window_remembers_its_preferences(launch):
    user = launch(size=(1300, 700))
    assert theme() == LIGHT
    user.menu("theme_dark")
    assert colour_at(user, QPoint(2, 2)) == [0x1E, 0x22, 0x2B]
    user.window.close()
    user = launch(size=None, moving=True)
    assert (theme(), user.window.player.reduced_motion, user.window.width()) == (DARK, True, 1300)


def test_help_lists_every_shortcut_and_none_is_used_twice(user):
    user.press("F1")
    listed = {line[0]: line[1] for line in user.find("shortcut_list").all_lines()}
    keys = [key.toString() for action in user.window.actions() for key in action.shortcuts()]
    assert (listed["Step"], listed["Clicker: forward"]) == ("Right", "PgDown")
    assert len(keys) == len(set(keys))


def test_an_unexpected_error_shows_details_to_copy_and_keeps_the_work(user, monkeypatch):
    user.click("step")
    monkeypatch.setattr(type(user.frame.method), "update", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        user.click("step")
    user.click("copy_crash")
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert user.state.position == 1


def test_an_error_in_an_event_handler_is_reported_and_the_process_lives(user, monkeypatch, qtbot):
    monkeypatch.setattr(type(user.find("table")), "draw", lambda *arguments: [][0])
    with qtbot.capture_exceptions() as caught:
        user.find("table").repaint()
    monkeypatch.undo()
    assert {kind for kind, _error, _traceback in caught} == {IndexError}


def test_every_event_handler_is_guarded():
    sources = (path.read_text("utf-8") for path in Path(gui.__file__).parent.rglob("*.py"))
    lines_before = re.findall(r"(.*)\n    def (?:\w+Event|event|eventFilter)\(", "".join(sources))
    assert set(lines_before) == {"    @guarded"}


def test_a_histogram_has_no_curves_before_the_first_mean_is_picked(launch):
    user = launch("faithful", columns=[0], algorithm="gaussian", k=2, start="kmeans++")
    user.press("S")
    counts = []
    for _ in range(3):
        user.pane.grab()
        counts.append(len(user.pane.plot.centres()))
        user.click("step")
    assert counts == [0, 1, 2]
