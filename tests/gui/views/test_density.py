"""DBSCAN, spectral clustering and the Methods tab, in the window."""

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from centroidlab.gui.style.theme import theme
from centroidlab.gui.tabs.tabs import TABS
from centroidlab.gui.views.cards.graph import GraphView

from ..conftest import LEFT


def graph_of(user):
    return next(view for view in user.window.findChildren(GraphView) if view.isVisible())


def at(graph, x, y):
    return QPoint(*graph.pixels(np.array([x, y]), graph.box()).round().astype(int).tolist())


def offered(user):
    return [name for place, name in enumerate(TABS) if user.find("tabs").isTabVisible(place)]


def test_a_border_point_is_hollow_and_a_core_point_is_full(launch):
    user = launch("exercise-dbscan", eps=1.5, min_points=3)
    user.click("finish")
    image = user.pane.viewport().grab().toImage()
    assert image.pixelColor(user.pixel(7, 5)) == QColor(*user.frame.colours[0].tolist())
    border, noise = (image.pixelColor(user.pixel(*place)) for place in ((8, 4), (2, 10)))
    assert border == QColor(theme().surface)
    assert noise.lightness() < 100


def test_dragging_eps_previews_the_result_and_is_one_undo(launch):
    user = launch("exercise-dbscan")
    graph = graph_of(user)
    places = [at(graph, 4, eps) for eps in (2, 2.6, 3.4)]
    user.drag(graph, *places, release=False)
    assert user.controller.is_previewing
    assert (len(user.state.ids), user.state.tally.noise) == (3, 0)
    QTest.mouseRelease(graph, LEFT, pos=places[-1])
    user.wait()
    assert abs(user.frame.settings.eps - 3.4) < 0.03
    user.press("Ctrl+Z")
    assert (user.frame.settings.eps, user.state.position) == (2, 0)


def test_eps_follows_the_pointer_while_the_other_cards_change(launch):
    user = launch("moons", algorithm="dbscan", size=(1280, 720))
    graph = graph_of(user)
    start, end = (graph.mapToGlobal(at(graph, 300, eps)) for eps in (0.16, 0.06))
    QTest.mousePress(graph, LEFT, pos=graph.mapFromGlobal(start))
    for place in ((start + end) / 2, end):
        QTest.mouseMove(graph, graph.mapFromGlobal(place))
        user.wait()
    QTest.mouseRelease(graph, LEFT, pos=graph.mapFromGlobal(end))
    user.wait()
    assert abs(user.frame.settings.eps - 0.06) < 0.003


def test_a_double_click_in_the_embedding_adds_no_centroid(launch):
    user, refusals = launch("rings", algorithm="spectral", k=3), []
    user.controller.refused.connect(refusals.append)
    user.click("step", "step")
    QTest.mouseDClick(user.pane.viewport(), LEFT, pos=QPoint(120, 30))
    user.wait()
    assert refusals == ["This method has no centroids to move."]


def test_the_rows_glide_into_the_embedding_and_back(launch):
    user = launch("rings", algorithm="spectral")
    user.click("step")
    home = user.pane.plot.plane.ground
    assert user.sees("across")
    user.pane.grab()
    user.click("step")
    assert user.pane.plot.plane.ground.data.columns == ("u1", "u2")
    assert not user.sees("across")

    def picture(fade):
        user.window.workspace.stage.set_fade(fade)
        return user.pane.grab().toImage()

    assert picture(0.3) != picture(0.7) != picture(1)
    user.click("step")
    centre = user.pane.plot.badges(user.pane.mapping())[0] + user.pane.box.scenePos().toTuple()
    user.drag(user.pane.viewport(), QPoint(*centre.astype(int).tolist()), QPoint(200, 200))
    assert not user.controller.experiment.edits
    user.click("finish")
    assert (user.pane.plot.plane.ground, user.reads("accuracy")) == (home, "100.0%")
    user.click_at(graph_of(user), at(graph_of(user), 4, 0))
    assert user.frame.settings.k == 4


def test_studies_that_mean_nothing_are_not_offered(launch):
    user = launch("moons")
    user.press("Ctrl+4")
    assert {"restarts", "k"} < set(offered(user))
    user.choose("algorithm", "DBSCAN")
    assert offered(user) == ["run", "compare", "pairs", "methods"]
    user.press("Ctrl+3")
    assert user.frame.view.tab == "run"
    assert not user.sees("data_notes")


def test_the_methods_tab_scores_every_run_and_opens_one(user):
    user.press("Ctrl+6")
    cells = {cell.name: cell for cell in user.window.workspace.page.cells}
    for name in ("Rings · DBSCAN", "Rings · Spectral", "Moons · Spectral"):
        assert cells[name].score.text() == "100.0%"
    score = cells["Moons · K-means"].score.text()
    user.click_at(cells["Moons · K-means"], QPoint(20, 20))
    assert (user.controller.experiment.source, user.reads("accuracy")) == ("moons", score)
    user.press("Ctrl+6")
    user.choose("methods_on", "This data")
    cells = user.window.workspace.page.gallery.cells
    user.click_at(next(c for c in cells if c.exhibit.title == "DBSCAN"), QPoint(20, 20))
    assert (user.frame.settings.algorithm, user.state.stop) == ("dbscan", "converged")


def test_the_toolbar_follows_when_the_first_cluster_brings_tiles(launch):
    user = launch("mnist", algorithm="dbscan", rows=100)
    assert not user.sees("members")
    user.click("finish")
    assert (user.sees("members"), user.sees("colour")) == (True, False)


def test_the_class_table_takes_a_click_before_it_has_grown_for_its_first_cluster(launch):
    user = launch("moons", algorithm="dbscan")
    table = user.find("table")
    empty = table.heightForWidth(table.width())
    user.press("End")
    table.resize(table.width(), empty)
    QTest.mouseClick(table, LEFT, pos=QPoint(2, 2))
    user.wait()
    assert (len(user.state.ids), user.frame.view.focus) == (2, None)
