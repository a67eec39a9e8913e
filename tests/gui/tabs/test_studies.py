"""The four tabs beside Run."""

import numpy as np
import pytest
from sklearn.metrics import silhouette_score


def page(user):
    return user.window.workspace.page


def open_tab(user, title):
    tabs = user.find("tabs")
    index = [tabs.tabText(i) for i in range(tabs.count())].index(title)
    user.click_at(tabs, tabs.tabRect(index).center())


def test_a_copy_takes_the_next_change_and_the_titles_show_just_that(user):
    open_tab(user, "Compare")
    user.click("copy_run")
    user.choose("algorithm", "EM · Gaussian mixture")
    first, second = user.controller.scene.panes
    assert (user.reads("pane_0"), user.reads("pane_1")) == ("K-means", "EM · Gaussian mixture")
    assert np.array_equal(first.state.centres, second.state.centres)
    user.click("iterate", "iterate")
    assert [frame.state.position for frame in user.controller.scene.panes] == [3, 3]
    titles = [curve.title.text() for curve in page(user).curves if curve.isVisible()]
    assert titles == ["Accuracy", "F-value", "Squared error · A", "Log-likelihood · B"]
    user.click("open_pane_1")
    assert (user.frame.view.tab, user.frame.settings.algorithm) == ("run", "gaussian")


def test_colours_match_across_panes_and_disagreement_is_marked(launch):
    user = launch("iris", start="points")
    open_tab(user, "Compare")
    user.click("presets")
    user.pick("Two seeds")
    user.click("finish", "disagreement")
    panes = user.controller.scene.panes
    first, second = (np.array(frame.numbers)[frame.state.labels] for frame in panes)
    assert panes[0].state.labels[0] != panes[1].state.labels[0]
    assert first[0] == second[0]
    assert panes[0].marked.tolist() == np.flatnonzero(first != second).tolist()
    assert page(user).curves[2].title.text() == "Squared error"


def test_a_likelihood_that_leaves_rows_out_is_flagged_and_has_a_chart_of_its_own(launch):
    user = launch("lesson-why-em-lost")
    user.click("next_page", "show_me")
    assert user.reads("pane_scores_0") == "Accuracy 64.0% · F 0.672"
    assert user.reads("pane_numbers_0").endswith("stopped at 20")
    assert (user.reads("pane_notice_0")[:10], user.reads("pane_notice_1")) == ("Impossible", "")
    titles = [curve.title.text() for curve in page(user).curves[2:]]
    assert titles == ["Log-likelihood · A", "Log-likelihood · B"]


def test_two_seeds_on_synthetic_data_share_their_rows(launch):
    user = launch("blobs")
    open_tab(user, "Compare")
    user.click("copy_run", "new_seed")
    first, second = user.controller.scene.panes
    assert (first.settings.seed, second.settings.seed) == (0, 1)
    assert np.array_equal(first.data.x, second.data.x)


@pytest.mark.parametrize(
    ("source", "picture"), [("iris", "scatter"), ("mnist", "tiles"), ("chelsea", "photo")]
)
def test_four_runs_compare_on_any_kind_of_picture(launch, source, picture):
    user = launch(source)
    open_tab(user, "Compare")
    user.click(
        "copy_run",
        "new_seed",
        "copy_run",
        "new_seed",
        "copy_run",
        "new_seed",
        "disagreement",
        "step",
    )
    assert [frame.picture for frame in user.controller.scene.panes] == [picture] * 4
    assert not user.find("copy_run").isEnabled()
    user.click("remove_pane_0")
    assert user.reads("pane_0") == "Seed 1"


def test_restarts_count_the_optima_and_open_one_with_a_click(launch):
    user = launch("iris")
    user.controller.set_view(restarts=20)
    open_tab(user, "Restarts")
    cells = [cell for cell in page(user).gallery.cells if cell.isVisible()]
    assert len(page(user).results) == 100
    assert sum(int(cell.exhibit.title.split()[0]) for cell in cells) == 100
    assert cells[0].exhibit.detail == "78.851 · 89.3%"
    user.click_at(cells[1], cells[1].rect().center())
    assert (user.frame.view.tab, user.reads("accuracy"), user.state.stop) == (
        "run",
        "88.7%",
        "converged",
    )
    open_tab(user, "Restarts")
    at, _radius, result = max(page(user).spread.bubbles(), key=lambda bubble: bubble[0].x())
    user.click_at(page(user).spread, at)
    assert user.state.objective == result.objective


def test_a_study_fills_in_as_it_goes_and_can_be_cancelled(launch):
    user = launch("mnist", rows=5000)
    user.window.menus.actions["tab_restarts"].trigger()
    user.until(lambda: page(user) is not None and page(user).results)
    user.click("cancel_study")
    assert 0 < len(page(user).results) < 1000
    assert "of 1,000 done" in user.reads("study_status")
    assert user.sees("restart_study")


def test_choose_k_shows_what_each_criterion_picks(launch):
    user = launch("blobs", algorithm="gaussian")
    open_tab(user, "Choose k")
    assert "Silhouette: k = 5. BIC: k = 5." in user.reads("study_status")
    assert page(user).charts["bic"].marks[0].x == page(user).silhouettes.result.settings.k == 5
    table, shown = page(user).table, page(user).results[3].silhouette
    user.click_at(table.viewport(), table.visualRect(table.model().index(3, 1)).center())
    assert (user.frame.view.tab, user.frame.settings.k) == ("run", 4)
    assert shown == pytest.approx(silhouette_score(user.frame.data.x, user.state.labels))


def test_the_table_of_k_fills_its_frame_and_needs_no_scrolling_sideways(launch):
    user = launch("lesson-how-many", size=(1280, 720))
    for _page in range(3):
        user.click("next_page")
        assert page(user).table.horizontalHeader().length() == page(user).table.viewport().width()


def test_a_range_of_k_that_is_too_wide_gets_a_plain_message(launch):
    user = launch(np.arange(12.0))
    open_tab(user, "Choose k")
    user.type("k_max", "20")
    assert "only 12" in user.reads("study_status")


def test_feature_pairs_rank_seven_iris_runs_and_step_them_in_unison(user):
    user.choose("start", "Class means")
    open_tab(user, "Feature pairs")
    user.click("step")
    assert [frame.state.position for frame in user.controller.scene.panes] == [1] * 7
    user.click("finish")
    shown = {cell.exhibit.title: cell.exhibit.detail[:5] for cell in page(user).gallery.cells}
    assert next(iter(shown.items())) == ("petal length + petal width", "96.0%")
    assert shown["All 4 columns"] == "88.7%"


def test_for_a_wide_table_the_user_picks_the_columns_to_pair(launch):
    user = launch("wine")
    open_tab(user, "Feature pairs")
    user.click("paired")
    user.pick("proline")
    assert len(user.controller.scene.panes) == 11
