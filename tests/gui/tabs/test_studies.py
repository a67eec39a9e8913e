"""The four tabs beside Run."""

import csv
import re

import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import silhouette_score

from centroidlab.gui.control.worker import Worker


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
    assert ["Impossible" in user.reads(f"pane_notice_{pane}") for pane in (0, 1)] == [True, False]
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


@pytest.fixture
def gappy(tmp_path):
    """40 rows. One lacks a, another lacks c, and three have no class."""
    values = np.random.default_rng(0).normal(size=(40, 3)) + 9 * (np.arange(40) % 2)[:, None]
    rows = [[*map(str, row), "xy"[i % 2] * (i < 37)] for i, row in enumerate(values.round(2))]
    rows[0][0] = rows[1][2] = ""
    text = "\n".join(map(",".join, [["a", "b", "c", "class"], *rows]))
    (tmp_path / "gappy.csv").write_text(text, encoding="utf-8")
    return tmp_path / "gappy.csv"


def export(user, path):
    user.window.exporting.export(path)
    user.wait()


def pages_in(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def lines_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_in_compare_no_seed_draws_new_points_but_in_the_run_tab_all_get_them(launch):
    user = launch("blobs")
    points = user.frame.data.x
    open_tab(user, "Compare")
    user.click("copy_run", "pane_0")
    user.press("N")
    user.type("seed", "7")
    assert [np.array_equal(f.data.x, points) for f in user.controller.scene.panes] == [True] * 2
    open_tab(user, "Run")
    user.press("N")
    open_tab(user, "Compare")
    first, second = user.controller.scene.panes
    assert np.array_equal(first.data.x, second.data.x)
    assert not np.array_equal(first.data.x, points)


def test_a_lesson_that_spells_out_other_rows_keeps_them_and_compare_says_so(launch, tmp_path):
    script = 'title = "t"\ndata = "iris"\n[[page]]\ntitle = "p"\ntext = "x"\n'
    script += 'others = [{ rows = 120 }]\nview = { tab = "compare" }\n'
    (tmp_path / "rows.lesson").write_text(script, encoding="utf-8")
    user = launch(tmp_path / "rows.lesson")
    assert [len(frame.data) for frame in user.controller.scene.panes] == [150, 120]
    assert "cluster different rows" in user.reads("tab_notices")


def test_a_pair_opens_with_the_same_numbers_until_its_columns_change(launch, gappy):
    user = launch(gappy)
    open_tab(user, "Feature pairs")
    user.click("finish")
    assert [len(frame.data) for frame in user.controller.scene.panes] == [38] * 4
    assert "lack a clustered value: 2." in user.reads("tab_notices")
    cell = next(cell for cell in page(user).gallery.cells if cell.exhibit.title == "a + b")
    shown = cell.exhibit.frame.state.objective
    user.click_at(cell, cell.rect().center())
    assert (len(user.frame.data), user.state.objective) == (38, shown)
    assert "also needs a value in: c." in user.reads("data_notes")
    user.controller.choose(columns=["b"])
    user.wait()
    assert len(user.frame.data) == 40


def test_rows_with_no_class_count_in_sizes_and_are_named_beside_the_scores(launch, gappy):
    user = launch(gappy)
    user.click("finish")
    assert user.find("table").accessibleDescription() == "size 38 right 35 % 100%"
    assert user.reads("no_class") == "3 rows have no class, so no score counts them."


def test_the_sidebar_shows_the_settings_that_a_study_uses(user):
    user.controller.set_view(restarts=2, k_max=3)
    open_tab(user, "Choose k")
    assert (user.find("start").currentText(), user.find("k").text()) == ("k-means++", "1–3")
    user.choose("start", "Random partition")
    assert {result.settings.start for result in page(user).results} == {"partition"}
    open_tab(user, "Restarts")
    user.click("more_settings")
    assert user.find("start").currentText() == "Each kind in turn"
    open_tab(user, "Run")
    assert (user.find("start").currentText(), user.find("k").text()) == ("Random partition", "3")
    assert user.find("start").isEnabled()
    assert user.find("k").isEnabled()


def test_a_criterion_that_prefers_the_largest_k_has_found_no_best(launch):
    user = launch("blobs")
    user.controller.set_view(k_max=4)
    open_tab(user, "Choose k")
    assert "Silhouette: no best k" in user.reads("study_status")
    assert page(user).charts["silhouette"].marks[0].text == "no best k up to 4"


def test_a_cancelled_sweep_picks_nothing_and_is_not_exported(launch, tmp_path):
    user = launch("mnist", rows=2000)
    user.controller.set_view(k_max=100, tab="k")
    user.until(lambda: page(user) is not None and len(page(user).results) > 3)
    user.click("cancel_study")
    assert re.fullmatch(r"\d+ of 100 done\.", user.reads("study_status"))
    assert not any(chart.marks for chart in page(user).charts.values())
    for kind in ("png", "svg", "pdf", "csv"):
        export(user, tmp_path / f"k.{kind}")
        assert "not finished" in user.reads("message")
    assert not list(tmp_path.iterdir())


def test_after_cancel_the_gallery_starts_no_more_runs(launch, monkeypatch):
    user = launch("mnist", rows=5000)
    user.controller.set_view(tab="restarts")
    user.until(lambda: page(user) is not None and len(page(user).results) > 3)
    jobs = []
    monkeypatch.setattr(Worker, "submit", lambda worker, job: jobs.append(job))
    user.click("cancel_study")
    assert jobs == []


@pytest.mark.parametrize("tab", ["Compare", "Feature pairs"])
def test_a_film_shows_the_runs_of_the_open_tab(launch, tmp_path, tab):
    user = launch("iris", start="class-means", columns=[2, 3], iterations=5)
    open_tab(user, "Compare")
    user.click("copy_run")
    user.choose("algorithm", "EM · Gaussian mixture")
    open_tab(user, tab)
    export(user, tmp_path / "tab.pdf")
    export(user, tmp_path / "tab.gif")
    user.click("finish")
    steps = len(user.controller.scene.longest.steps)
    assert pages_in(tmp_path / "tab.pdf") == steps > len(user.frame.steps)
    with Image.open(tmp_path / "tab.gif") as gif:
        assert gif.n_frames >= steps


def test_a_tab_with_no_timeline_gives_one_page_and_its_table_but_no_gif(user, tmp_path):
    open_tab(user, "Choose k")
    for kind in ("pdf", "csv", "gif"):
        export(user, tmp_path / f"k.{kind}")
    assert "no steps to animate" in user.reads("message")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["k.csv", "k.pdf"]
    assert pages_in(tmp_path / "k.pdf") == 1
    assert [line["k"] for line in lines_of(tmp_path / "k.csv")] == [str(k) for k in range(1, 11)]


def test_compare_gives_tables_for_each_run_and_asks_before_it_replaces_one(launch, tmp_path):
    user = launch("iris", start="points")
    open_tab(user, "Compare")
    user.click("copy_run", "new_seed", "finish")
    for name in ("x.csv", "x-trace.csv"):
        (tmp_path / name).write_text("mine", encoding="utf-8")
    export(user, tmp_path / "x.csv")
    user.click("RejectRole")
    assert [path.read_text(encoding="utf-8") for path in tmp_path.iterdir()] == ["mine"] * 2
    export(user, tmp_path / "x.csv")
    user.click("DestructiveRole")
    assert len(list(tmp_path.iterdir())) == 6
    for name, frame in zip(("x.csv", "x-B.csv"), user.controller.scene.panes, strict=True):
        on_screen = [str(frame.numbers[label]) for label in frame.state.labels]
        assert [line["cluster"] for line in lines_of(tmp_path / name)] == on_screen
