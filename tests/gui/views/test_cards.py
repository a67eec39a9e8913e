"""Any method can show cards, and ask for a slider. This one exists only here."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms import METHODS, Edit, InputError
from centroidlab.algorithms.base.options import OPTIONS, Number
from centroidlab.algorithms.core.cards import (
    Card,
    Cell,
    Choose,
    Formulas,
    Graph,
    Grid,
    Inspect,
    Trace,
)
from centroidlab.algorithms.core.method import register
from centroidlab.gui.export.slide import Slide


class Carded(METHODS["kmeans"]):
    title = "Carded"
    options = (*METHODS["kmeans"].options, Number("knob", "Knob", "", 2.0, slider=(1, 100)))
    costly = 0

    def cards(self, moment):
        now = moment.now

        def typed(text):
            if not text.isdigit():
                raise InputError("Type a number.")
            centres = now.parameters.centres.copy()
            centres[0, 0] = int(text)
            return Edit(now.position + 1, tuple(map(tuple, centres.tolist())), now.ids)

        def costly():
            Carded.costly += 1
            return Formulas([r"\frac{1}{2}"], "a half")

        cells = [
            Cell("0", "badge", 0, click=Inspect(cluster=0)),
            Cell(f"step {now.position}", note="was", typed=typed),
        ]
        line = Graph(
            [Trace(np.array([[0, 0], [10, 1.0]]), name="A line")],
            extent=(0, 10, 0, 1),
            click=lambda x, y: Choose({"seed": round(x)}),
        )
        return [
            Card("cells", "Cells", lambda: Grid([cells])),
            Card("line", "Line", lambda: line),
            Card("half", "Half", costly, folded=True),
            Card("strip", "Strip", lambda: Grid([[Cell(shares=(0.2, 0.3, 0.5))]]), under=True),
        ]


@pytest.fixture(autouse=True, scope="module")
def carded():
    register("carded")(Carded)
    yield
    del METHODS["carded"], OPTIONS["carded"]


@pytest.fixture
def user(launch):
    Carded.costly = 0
    return launch("iris", algorithm="carded")


def click_cell(user, place):
    user.click_at(user.find("cells"), user.find("cells").boxes()[place][1].center())


def test_cards_follow_the_step_and_say_their_words(user):
    user.click("step")
    assert user.find("cells").accessibleName() == "0, step 1 (was)"
    assert user.find("line").accessibleName() == "A line"
    assert user.find("stage").isAncestorOf(user.find("strip"))
    user.choose("algorithm", "K-means")
    assert not any(map(user.sees, ("cells_card", "line_card", "strip_card")))


def test_a_folded_card_is_not_worked_out(user):
    user.click("step", "step")
    assert Carded.costly == 0
    user.click("half_fold")
    assert user.find("half").accessibleName() == "a half"
    assert user.controller.experiment.view.unfolded == ("half",)
    user.click("half_fold", "step")
    assert (Carded.costly, user.sees("half")) == (1, False)


def test_a_card_asks_for_a_focus_an_edit_or_settings(user):
    click_cell(user, 1)
    user.type("cell", "x")
    assert (user.state.phase, user.controller.can_undo) == ("start", False)
    click_cell(user, 1)
    user.type("cell", "7")
    assert (user.state.phase, user.state.centres[0, 0]) == ("edit", 7)
    line = user.find("line")
    user.click_at(line, line.box().center())
    assert user.frame.settings.seed == 5
    click_cell(user, 0)
    assert user.frame.focused_cluster == 0


def test_cards_are_shown_to_an_audience_and_on_a_slide(user):
    user.press("F5")
    assert not user.window.workspace.cards.isVisible()
    assert all(map(user.sees, ("cells", "line", "strip")))
    assert not user.sees("half")
    user.press("Esc")
    slide = Slide()
    slide.show_frame(user.frame)
    assert all(slide.findChild(QWidget, name).isVisible() for name in ("cells", "line", "strip"))
    slide.discard()


@pytest.mark.parametrize("moves", [("step", "step"), ("finish",)])
def test_a_slider_keeps_the_step_and_a_drag_is_one_undo(user, moves):
    user.click(*moves)
    before, slider = user.controller.experiment, user.find("knob_slider")
    width, y = slider.width(), slider.height() // 2
    grip = QPoint(9 + round((width - 18) * slider.value() / slider.maximum()), y)
    user.drag(slider, grip, QPoint(width // 2, y), QPoint(width, y), release=False)
    assert (user.frame.settings.knob, user.state.position) == (100, before.position)
    QTest.mouseRelease(slider, Qt.MouseButton.LeftButton, pos=QPoint(width, y))
    user.wait()
    assert (user.reads("knob"), user.state.position) == ("100", before.position)
    user.menu("undo")
    assert (user.controller.experiment, user.controller.can_undo) == (before, False)
