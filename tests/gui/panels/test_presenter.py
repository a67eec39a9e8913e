"""Presenter mode shows what is open, on any screen; and the window fits a small one."""

import inspect
from itertools import combinations
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea, QWidget

from centroidlab.algorithms import kmeans
from centroidlab.resources.experiment.experiment import Focus

SCREENS = (1024, 768), (1920, 1080), (3840, 2160)


def present(user, *size):
    user.window.appearance.present(SimpleNamespace(size=lambda: QSize(*size)))
    user.wait()
    user.window.resize(*size)
    user.wait()
    assert user.window.size().toTuple() == size


def place(user, name):
    widget = user.find(name)
    assert widget.isVisible(), name
    return QRect(widget.mapTo(user.window, QPoint()), widget.size())


def is_whole(widget):
    return widget.visibleRegion().boundingRect().height() >= widget.height() - 1


@pytest.fixture(autouse=True)
def back_at_the_desk(launch):
    yield
    launch().window.appearance.present(None)


@pytest.mark.parametrize(
    ("source", "algorithm", "names"),
    [
        ("iris", "kmeans", "accuracy score_curves objective_curve table"),
        ("exercise-eleven-numbers", "gaussian", "parameters formula bound objective"),
        ("exercise-five-numbers", "hierarchical", "dendrogram distances"),
        ("moons", "dbscan", "accuracy reach score_curves table"),
    ],
)
def test_every_open_card_shows_whole_on_any_screen(launch, source, algorithm, names):
    user = launch(source, algorithm=algorithm)
    user.press("Right", "Right")
    for screen in SCREENS:
        present(user, *screen)
        shown = [*names.split(), "stage", "sentence"]
        assert [name for name in names.split() if not is_whole(user.find(name))] == []
        assert not any(place(user, a).intersects(place(user, b)) for a, b in combinations(shown, 2))
        assert user.find("stage").width() > 0.4 * screen[0]
        assert user.find("sentence").font().pixelSize() >= screen[1] / 40
        assert not user.sees("no_room")


def test_the_picture_holds_still_from_step_to_step(launch):
    user = launch("exercise-five-numbers")
    present(user, 1920, 1080)
    widths = set()
    for _ in range(4):
        user.press("Right")
        widths.add(user.find("stage").width())
    assert len(widths) == 1


@pytest.mark.parametrize("name", ["by-hand", "em-by-hand", "hierarchical"])
def test_an_answer_appears_without_moving_the_picture_or_scrolling(launch, name):
    user = launch(f"lesson-{name}")
    present(user, 1920, 1080)
    for _page in range(4):
        before = user.find("stage").width()
        if user.sees("show_me"):
            assert not user.sees("then")
            user.press("PgDown")
            assert (user.find("stage").width(), is_whole(user.find("then"))) == (before, True)
        assert is_whole(user.find("page_title"))
        user.click("small_next")


def test_a_dendrogram_stands_over_a_number_line(launch):
    user = launch("exercise-five-numbers")
    present(user, 1920, 1080)
    tree, line = place(user, "dendrogram"), place(user, "stage")
    assert tree.bottom() < line.top()
    assert tree.height() > 1.5 * line.height()


def test_a_card_with_no_room_is_named_and_can_be_brought_forward(launch):
    user = launch("mnist")
    user.press("Right", "Y")
    user.controller.set_view(focus=Focus(row=3))
    present(user, 1024, 768)
    assert (user.sees("code"), user.sees("table")) == (True, False)
    assert "Clusters and true classes" in user.find("no_room").accessibleName()
    user.click("no_room")
    user.pick("Clusters and true classes")
    assert user.sees("table")


def test_a_card_folded_at_the_desk_waits_in_the_small_controls(user):
    user.click("step", "table_fold")
    present(user, 1920, 1080)
    assert (user.sees("table"), user.sees("controls")) == (False, False)
    for x in (200, 260):
        QTest.mouseMove(user.window.windowHandle(), QPoint(x, 200))
        user.wait()
    assert not place(user, "controls").intersects(place(user, "sentence"))
    user.click("small_cards")
    user.pick("Clusters and true classes")
    assert user.sees("table")
    user.until(lambda: not user.sees("controls"))


def test_the_small_controls_offer_the_lessons_at_the_size_of_the_screen(user):
    present(user, 1920, 1080)
    for x in (200, 260):
        QTest.mouseMove(user.window.windowHandle(), QPoint(x, 200))
        user.wait()
    user.click("small_lessons")
    assert user.find("lectures").width() > 1700


def test_no_message_covers_the_sentence(user):
    user.press("F5")
    assert "Esc leaves" in user.reads("message")
    assert place(user, "message").bottom() < place(user, "iteration").top()
    user.press("PgDown")
    assert not user.sees("message")


def test_the_keyboard_stays_on_the_picture(launch):
    user = launch("exercise-eleven-numbers")
    for _ in range(2):
        user.press("F5")
        assert user.window.focusWidget() is user.find("stage")


def test_the_worksheet_fits_a_small_projector(launch):
    user = launch("exercise-eleven-numbers")
    present(user, 1024, 768)
    user.press("Right", "W")
    sheet = user.find("worksheet")
    assert sheet.size().boundedTo(QSize(1024, 768)) == sheet.size()
    for table in (user.find("worksheet_0"), user.find("worksheet_1")):
        assert table.horizontalScrollBar().maximum() == table.verticalScrollBar().maximum() == 0
    sheet.activateWindow()
    user.until(sheet.isActiveWindow)
    QTest.keySequence(sheet, QKeySequence("PgDown"))
    user.wait()
    assert user.state.position == 2


def test_the_algorithm_card_shows_the_source_of_the_lit_step(user):
    user.press("A", "Right")
    assert not user.sees("code")
    user.click("show_code")
    (lit,) = [holder for _line, holder in user.find("recipe").lines if holder.property("role")]
    shown = lit.findChild(QWidget, "code").accessibleName()
    assert inspect.getsource(kmeans.assign).splitlines()[-1] in shown
    assert "def update" not in shown


@pytest.mark.parametrize(
    ("source", "algorithm"),
    [
        *(("iris", name) for name in ("kmeans", "kmedians", "kmedoids", "fuzzy", "gaussian")),
        *(("iris", name) for name in ("hierarchical", "dbscan", "spectral")),
        ("exercise-eleven-numbers", "gaussian"),
        ("exercise-two-coins", "binomial"),
        ("mnist", "bernoulli"),
    ],
)
def test_every_method_fits_1280_by_720(launch, source, algorithm):
    user = launch(source, algorithm=algorithm, size=(1280, 720))
    for key in ("Right", "Right", "Y", "End"):
        user.press(key)
        assert user.window.size().toTuple() == (1280, 720)
        assert user.find("stage").size().boundedTo(QSize(560, 400)) == QSize(560, 400)
        for area in filter(QWidget.isVisible, user.window.findChildren(QScrollArea)):
            assert area.widget().width() <= area.viewport().width()
    assert user.sees("code")


def test_a_slight_change_of_score_looks_slight(launch):
    user = launch("lesson-digits")
    user.click("leave_lesson", "step")
    low, high = user.find("score_curves")._extent()
    assert high[1] - low[1] > 0.049


def test_a_wide_worksheet_shows_whole(launch):
    settings = {"start_variances": [0.008] * 3, "fixed": ("weights", "variances")}
    user = launch("exercise-seven-numbers", **settings)
    present(user, 1920, 1080)
    user.press("End", "W")
    table = user.find("worksheet_0")
    assert table.horizontalScrollBar().maximum() == table.verticalScrollBar().maximum() == 0
