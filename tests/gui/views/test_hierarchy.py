"""The three pictures of hierarchical clustering, by real clicks and drags."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from centroidlab.algorithms import METHODS, Run
from centroidlab.gui.panels.cards import WIDTH
from centroidlab.gui.style.theme import theme
from centroidlab.gui.tabs.tabs import TABS
from centroidlab.resources.reading import Pasted
from centroidlab.resources.report.sentences import heading

EIGHT = Pasted("A 1 2; B 1.8 3.4; C 2.6 1.6; D 6 7.5; E 7 8.2; F 8.2 6.4; G 8 1.6; H 5.6 3")


@pytest.fixture
def user(launch):
    user = launch(EIGHT, algorithm="hierarchical", linkage="complete", k=2)
    user.press(*["Right"] * 9)
    return user


def cell(user, text):
    return next(box for each, box in user.find("distances").boxes() if each.text == text).center()


def test_the_link_the_table_and_the_sentence_agree(user):
    assert "G and H are the nearest two clusters, at 2.78" in user.reads("sentence")
    assert user.reads("iteration") == "5 of 7 · Find the nearest pair"
    assert user.frame.planes[0].link.text == "2.78"
    cells = [each for each, _box in user.find("distances").boxes()]
    assert [each.text for each in cells if each.look == "marked"] == ["2.78"]
    assert user.find("distances").accessibleName().startswith("ABC, DEF, G; DEF, 8.63; G, 7.01")


def test_the_marked_cell_reads_as_the_least(launch):
    user = launch(Pasted("0; 1.7591; 10; 11.7604"), algorithm="hierarchical", k=1)
    user.click("step")
    cells = {each.text: each.look for each, _box in user.find("distances").boxes()}
    assert (cells["1.759"], cells["1.76"]) == ("marked", "faint")


def test_pointing_at_a_cluster_lights_it_in_the_other_pictures(user):
    pictures = [user.find(name) for name in ("stage", "dendrogram", "distances")]
    before = [each.grab().toImage() for each in pictures]
    QTest.mouseMove(user.pane.viewport(), user.pixel(1.8, 2.3))  # Inside ABC's hull, on no row.
    assert pictures[1].lit == pictures[2].lit == (user.state.labels[0],)
    assert all(each.grab().toImage() != old for each, old in zip(pictures, before, strict=True))
    QTest.mouseMove(pictures[2], cell(user, "2.78").toPoint())
    assert set(user.pane.plot.lit) == set(user.state.labels[6:])
    QTest.mouseMove(pictures[1], QPoint(pictures[1].width() - 15, pictures[1].height() - 8))
    assert user.pane.plot.lit == (user.state.labels[7],)


def test_a_click_on_a_cluster_shows_its_distances(user):
    user.click_at(user.find("distances"), cell(user, "ABC"))
    sums = [(line.working, line.result) for line in user.frame.explanation.sums]
    assert sums == [("H: d(A, H)", "4.71"), ("G: d(A, G)", "7.01"), ("DEF: d(A, E)", "8.63")]


def test_dragging_the_cut_changes_k_keeps_the_colours_and_is_one_undo(user):
    user.press("End")
    before, card = user.state.labels, user.find("dendrogram")
    grip = card.cut_line().center() * theme().scale
    places = [grip + QPointF(0, share * card.height()) for share in (0, 0.1, 0.3)]
    user.drag(card, *(place.toPoint() for place in places))
    assert (user.frame.settings.k, user.frame.is_at_end) == (3, True)
    assert np.array_equal(user.state.labels[:6], before[:6])
    user.press("Ctrl+Z")
    assert user.frame.settings.k == 2


def test_the_heading_counts_merges():
    run = Run(np.arange(400) ** 2, algorithm="hierarchical", k=9)
    run.finish()
    headings = [heading(run.method, step) for step in run.steps]
    assert headings[:3] == [
        "Merge 0 of 399 · Start",
        "Merges 1–80 of 399 · Find the nearest pair",
        "Merges 1–80 of 399",
    ]
    assert headings[-1] == "Merge 391 of 399"


def test_play_strides(launch):
    user, seen = launch("iris", algorithm="hierarchical"), set()
    user.controller.shown.connect(lambda scene: seen.add(scene.experiment.position))
    user.window.workspace._player.set_speed(1000)
    user.click("play", wait=False)
    user.until(lambda: user.frame.is_at_end)
    assert 20 < len(seen) < 40


@pytest.mark.parametrize("name", ["hierarchical", "kmedoids", "dbscan"])
def test_too_many_rows_are_offered_a_sample(launch, monkeypatch, name):
    monkeypatch.setattr(f"centroidlab.algorithms.{name}.MOST_ROWS", 100)
    user = launch("iris")
    user.choose("algorithm", METHODS[name].title)
    assert "up to 100 rows" in user.reads("message")
    user.click("remedy")
    assert (user.frame.settings.algorithm, len(user.frame.data)) == (name, 100)
    assert len(user.frame.data.classes) == 3  # Iris is sorted, and its first 100 rows hold two.
    user.choose("sample", "The first")
    assert len(user.frame.data.classes) == 2


def test_a_typed_matrix_brings_its_own_method_and_no_columns(launch):
    user = launch()
    user.menu("type_points")
    user.find("typed_points").setPlainText("A 0\nB .3 0\nC .4 .5 0\nD .7 .8 .45 0")
    user.click("use_typed")
    assert user.frame.settings.algorithm == "hierarchical"
    assert user.find("algorithm").findText("K-means") < 0
    assert not user.sees("columns")
    assert not user.find("tabs").isTabVisible(list(TABS).index("pairs"))


def test_all_three_pictures_fit_a_small_screen_and_the_tree_grows_with_a_large_one(launch):
    user = launch("iris", algorithm="hierarchical", size=(1280, 720))
    user.click("iterate", "iterate", "step")
    assert all(map(user.sees, ("dendrogram", "distances")))
    assert user.find("stage").width() >= 560
    tree = user.find("dendrogram")
    user.click("finish")
    user.click_at(tree, QPoint(40, tree.height() - 8))
    assert all(map(user.sees, ("inspector_card", "dendrogram")))
    user.window.resize(1920, 1080)
    user.wait()
    assert tree.width() > 600
    user.choose("algorithm", "K-means")
    assert user.window.workspace.cards.width() == WIDTH


def test_a_lesson_can_stop_at_a_merge_of_a_matrix(launch, tmp_path):
    (tmp_path / "tree.lesson").write_text(
        'title = "Trees"\npoints = "A 0; B .3 0; C .4 .5 0; D .7 .8 .45 0"\n'
        'run = { linkage = "single", k = 1 }\n'
        '[[page]]\ntitle = "Two"\nat = "merge 2"\ntext = "At {objective}."\n'
    )
    user = launch(tmp_path / "tree.lesson")
    assert "AB and C merged at height 0.4" in user.reads("sentence")
    assert user.sees("dendrogram")
