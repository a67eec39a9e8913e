"""EM's cards and pictures, on the textbooks' own problems."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QScrollArea, QWidget
from scipy.stats import binom, norm

from centroidlab.gui.export.slide import Slide

POINTS = np.array([1.0, 1.3, 2.2, 2.6, 2.8, 5.0, 7.3, 7.4, 7.5, 7.7, 7.9])
ZAKI = {"algorithm": "gaussian", "start_centres": [[6.63], [7.57]], "start_variances": [1, 1]}
HEADS = np.array([5.0, 9, 8, 4, 7])
COINS = {"algorithm": "binomial", "trials": 10, "start_centres": [[0.6], [0.5]], "fixed": "weights"}
CARDS = "parameters", "formula", "bound", "responsibilities"


@pytest.fixture
def lecture(launch):
    return launch(POINTS, size=(1280, 720), **ZAKI)


def says(user, name):
    assert user.sees(name), name
    return user.find(name).accessibleName()


def type_over(user, old, new):
    table = user.find("parameters")
    box = next(box for cell, box in table.boxes() if cell.typed and cell.text == old)
    user.click_at(table, box.center())
    user.type("cell", new)


def on_screen(user, x, y):
    return (
        QPointF(*user.pane.mapping().pixels(np.array([x, y]))) + user.pane.box.scenePos()
    ).toPoint()


def joint(state):
    means, sigmas = state.centres[:, 0], np.sqrt(state.covariances.ravel())
    return state.weights * norm.pdf(POINTS[:, None], means, sigmas)


def test_the_second_m_step_reads_as_in_the_book(lecture):
    lecture.click("step", "step", "step", "step")
    assert "3.218 (was 3.722)" in says(lecture, "parameters")
    assert "(was 7.399)" in says(lecture, "parameters")
    top, bottom, result = map(float, re.findall(r"[\d.]+", says(lecture, "formula")))
    assert (top, bottom) == pytest.approx((22.54, 7.01), abs=0.006)
    assert round(top / bottom, 3) == result
    assert "1.00, 0.98, 0.22, 0.21, 0.20, 0.19, 0.19" in says(lecture, "responsibilities")
    plane = lecture.frame.planes[0]
    assert plane.bars is None
    assert plane.before.weights == pytest.approx([0.71, 0.29], abs=0.005)


def test_the_bound_touches_before_the_m_step_and_again_after_the_e_step(lecture):
    lecture.click("step", "step", "step")
    old = joint(lecture.state)
    lecture.click("step")
    new, shares = joint(lecture.state), old / old.sum(axis=1, keepdims=True)

    def curves():
        traces = lecture.find("bound").content.traces
        return [dict(trace.points.tolist()) for trace in traces if trace.name]

    likelihood, bound = curves()
    assert likelihood[0] == pytest.approx(np.log(old.sum(axis=1)).sum()) == bound[0]
    assert likelihood[1] == pytest.approx(np.log(new.sum(axis=1)).sum())
    assert bound[1] == pytest.approx((shares * np.log(new / shares)).sum()) == max(bound.values())
    assert all(bound[t] <= likelihood[t] + 1e-9 for t in bound)
    lecture.click("objective_fold")
    assert lecture.find("objective_curve").series[1].points[-1][1] == pytest.approx(bound[1])
    lecture.click("step")
    likelihood, bound = curves()
    assert bound[1] == pytest.approx(likelihood[1])


def test_the_e_step_is_worked_out_for_the_row_that_is_clicked(lecture):
    lecture.click("step")
    strip = lecture.find("responsibilities")
    lecture.click_at(strip, next(box for cell, box in strip.boxes() if cell.text == "7.3").center())
    weight, density, whole, share = map(float, re.findall(r"[\d.]+", says(lecture, "formula")))
    terms = joint(lecture.state)[6]
    assert (weight * density, whole) == pytest.approx((terms[0], terms.sum()), rel=0.005)
    assert share == round(terms[0] / terms.sum(), 2)


def test_typing_in_the_table_is_a_hand_edit(lecture):
    type_over(lecture, "0.5000", "1/4")
    type_over(lecture, "7.570", "8,5")
    type_over(lecture, "1.000", "2")
    state = lecture.state
    assert (state.phase, state.position) == ("edit", 3)
    assert state.weights.tolist() == [0.25, 0.75]
    assert state.centres.ravel().tolist() == [6.63, 8.5]
    assert state.covariances.ravel().tolist() == [2, 1]
    lecture.menu("undo")
    assert lecture.state.covariances.ravel().tolist() == [1, 1]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [("1.000", "-1", "positive definite"), ("0.5000", "2", "0 to 1"), ("6.630", "x", "one number")],
)
def test_a_bad_value_is_refused_and_the_run_stays(lecture, old, new, message):
    refusals = []
    lecture.controller.refused.connect(refusals.append)
    type_over(lecture, old, new)
    assert message in refusals[0]
    assert (lecture.state.phase, lecture.controller.can_undo) == ("start", False)


def test_a_covariance_stays_symmetric_and_is_typed_in_the_data_s_units(launch):
    user = launch("iris", algorithm="gaussian", columns=[0, 2], scale="standard")
    type_over(user, "0.00", "0.5")
    assert user.state.covariances[0][[0, 1], [1, 0]] == pytest.approx([0.5, 0.5])


def test_dragging_a_curve_s_flank_sets_its_variance(lecture):
    plane = lecture.frame.planes[0]
    (mean, _top), sigma = plane.centres[0], plane.spreads[0, 0, 0] ** 0.5
    y = plane.height * 0.5 * norm.pdf(sigma, 0, sigma)
    path = [on_screen(lecture, mean - reach * sigma, y) for reach in (1, 1.5, 2)]
    lecture.drag(lecture.pane.viewport(), *path)
    assert lecture.state.covariances.ravel() == pytest.approx([4, 1], rel=0.06)
    assert (lecture.state.position, lecture.state.centres[0, 0]) == (1, 6.63)
    lecture.menu("undo")
    assert not lecture.controller.can_undo


@pytest.mark.parametrize("covariance", ["full", "tied", "diag", "spherical"])
def test_a_dragged_ellipse_follows_the_mouse_and_keeps_its_kind(launch, covariance):
    user = launch("iris", algorithm="gaussian", covariance=covariance, k=2, start="kmeans")
    user.click("step", "step")
    plane, before = user.frame.planes[0], user.state.covariances
    centre, out = plane.centres[0], np.linalg.cholesky(plane.spreads[0]) @ [0.8, -0.6]
    to = centre + 2 * out * (1.3, 1.5)
    user.drag(user.pane.viewport(), on_screen(user, *centre + 2 * out), on_screen(user, *to))
    spread, after = user.frame.planes[0].spreads[0], user.state.covariances
    assert (to - centre) @ np.linalg.solve(spread, to - centre) == pytest.approx(4, rel=0.15)
    assert np.array_equal(after[1], after[0] if covariance == "tied" else before[1])
    if covariance == "spherical":
        assert np.ptp(after[0]) == 0
    else:  # Sepal width is not on the axes.
        assert after[0][(1,) * (after.ndim - 1)] == pytest.approx(
            before[0][(1,) * (after.ndim - 1)]
        )


def test_coins_are_counts_and_a_click_on_the_surface_starts_from_there(launch):
    user = launch(HEADS, **COINS)
    masses = user.frame.planes[0].masses / user.frame.planes[0].ground.sizes[0]
    assert masses == pytest.approx(0.5 * binom.pmf(np.arange(11), 10, [[0.6], [0.5]]))
    user.click("step", "step")
    assert "0.35, 0.45, 0.65, 0.73, 0.80" in says(user, "responsibilities")
    assert "0.7130 (was 0.6000)" in says(user, "parameters")
    surface = user.find("surface")
    graph = surface.content
    assert graph.traces[-3].points.round(4).tolist() == [[0.6, 0.5], [0.713, 0.5813]]
    top = np.unravel_index(graph.shading.argmax(), graph.shading.shape)
    chances = np.linspace(*graph.extent[:2], len(graph.shading))[list(top)]
    assert sorted(chances) == pytest.approx([0.5197, 0.7967], abs=0.011)
    user.click_at(surface, QPointF(*surface.pixels(np.array([0.2, 0.9]), surface.box())))
    assert user.state.position == 0
    assert user.state.centres.ravel() == pytest.approx([0.2, 0.9], abs=0.01)


def test_only_two_free_numbers_make_a_surface(launch):
    user = launch(POINTS, **ZAKI, fixed="weights")
    assert not user.sees("surface_card")
    user = launch(POINTS, **ZAKI, fixed="weights,variances", scale="standard")
    graph = user.find("surface").content
    means = np.linspace(*graph.extent[:2], len(graph.shading))
    terms = norm.pdf(POINTS[:, None], means)
    expected = np.log(terms[:, :, None] + terms[:, None]).sum(axis=0)
    assert np.diff(expected.ravel()[graph.shading.argsort(axis=None)]).min() > -1e-9


def test_shrinking_the_variance_turns_em_into_k_means(launch):
    user = launch("iris", algorithm="gaussian", start="points", size=(1280, 720))
    kmeans = launch("iris", start="points")
    for each in (kmeans, user):
        each.click("step", "step", "step")
    user.click("to_kmeans_fold")
    before, slider = user.controller.experiment, user.find("card_slider")
    path = [QPointF(x, slider.height() / 2).toPoint() for x in (slider.width() - 8, 200, 100, 0)]
    user.drag(slider, *path)
    assert user.state.position == 3
    assert np.array_equal(user.state.responsibilities.round(2), np.eye(3)[kmeans.state.labels])
    assert "these are K-means's labels" in says(user, "to_kmeans")
    user.click("card_button")
    assert (user.frame.settings.fixed, user.frame.settings.covariance) == ((), "full")
    user.menu("undo")
    user.menu("undo")
    assert user.controller.experiment == before


def test_the_whole_lecture_fits_a_small_window_and_a_slide(lecture):
    lecture.click("step", "step")
    stage = lecture.find("stage")
    assert (lecture.window.size().toTuple(), stage.width() >= 560) == ((1280, 720), True)
    assert stage.height() >= 400
    slide = Slide()
    slide.show_frame(lecture.frame)
    for name in CARDS:
        for card in (lecture.find(name), slide.findChild(QWidget, name)):
            assert card.visibleRegion().boundingRect() == card.rect(), name
    slide.discard()


@pytest.mark.parametrize("source", ["iris", "mnist"])
def test_on_larger_data_no_card_is_worked_out_unasked(launch, source):
    user = launch(source, algorithm="gaussian", size=(1280, 720))
    user.click("step", "step")
    column = user.window.workspace.cards.findChild(QScrollArea)
    assert source == "mnist" or column.verticalScrollBar().maximum() == 0
    assert not any(each.content for each in user.frame.cards)


def test_k_means_on_a_few_numbers_has_a_number_line_and_on_many_a_histogram(launch):
    user = launch(np.array([2.0, 3, 4, 10, 11, 12, 20, 25, 30, 30]), start_centres=[[3], [4]])
    user.click("finish")
    assert (user.frame.planes[0].bars, user.frame.cards) == (None, ())
    user.click_at(user.pane.viewport(), user.pixel(20))
    assert user.frame.view.focus.row == 6
    counts = np.random.default_rng(0).binomial(10, 0.5, 300)
    user = launch(counts.astype(float), k=2)
    assert (
        user.frame.planes[0].bars.sum(axis=0).tolist()
        == np.bincount(counts - counts.min()).tolist()
    )


def test_the_table_can_be_edited_from_the_keyboard(lecture):
    lecture.press("Home")
    lecture.find("parameters").setFocus()
    lecture.press("F2", "Tab", "9", "Esc")
    assert (lecture.state.phase, lecture.sees("cell")) == ("start", False)
    lecture.find("parameters").setFocus()
    lecture.press("F2", "Tab", "3", "Tab")
    assert lecture.state.centres.ravel().tolist() == [3, 7.57]


def test_a_lesson_chooses_the_cards_and_a_saved_file_keeps_them(launch, tmp_path):
    (tmp_path / "em.lesson").write_text(
        'title = "EM"\ndata = "iris"\nrun = { algorithm = "gaussian" }\n'
        '[[page]]\ntitle = "Up"\ntext = "See."\nat = "update 1"\n'
        'view = { unfolded = ["bound"] }\n'
    )
    user = launch(tmp_path / "em.lesson")
    words = says(user, "bound")
    user.click("leave_lesson", "parameters_fold")
    first, *others = user.state.weights
    type_over(user, f"{first:.3f}", "0.9")
    assert user.state.weights[1:] == pytest.approx(0.1 * np.array(others) / sum(others))
    user.window.exporting.export(tmp_path / "em.clab")
    user.wait()
    user = launch(tmp_path / "em.clab")
    assert "0.900 (was" in says(user, "parameters")
    user.click("back")
    assert says(user, "bound") == words
