"""A user who does anything at all, and is led past every method, tab, card and dialog meanwhile.

The first seeds wait for each action's work, so that they go the same way on any machine. The rest
never wait. `ACTIONS=1000 SEEDS=50 pytest tests/gui/test_random_actions.py` is the long run, and
with `--junitxml FILE` it writes down how many actions each seed took in each place.
"""

import gc
import os
import random
import threading
import time
import weakref
from collections import Counter
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QSlider,
    QSpinBox,
    QWidget,
)
from shiboken6 import isValid

from centroidlab.algorithms import METHODS
from centroidlab.algorithms.studies.runs import applies
from centroidlab.gui import open_window
from centroidlab.gui.control.worker import Worker
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.slider import Slider
from centroidlab.gui.style.widgets import Canvas
from centroidlab.gui.tabs.tabs import TABS
from centroidlab.gui.views.cards.dendrogram import DendrogramView
from centroidlab.gui.views.cards.graph import GraphView
from centroidlab.gui.views.cards.grid import GridView
from centroidlab.resources.checking.source import starter
from centroidlab.resources.data.exercises import EXERCISES
from centroidlab.resources.lessons import course
from centroidlab.resources.report.figure import LAYOUTS, Figure, Size

PATIENT_SEEDS = 2
LONGEST_EXPORT = 0.5
"""Seconds. A film of hundreds of steps is cancelled, or it would take most of the time."""
LEFT = Qt.MouseButton.LeftButton
TOO_SLOW = ("70,000", "1,000,000", "All")
"""Choices of rows that would leave the other actions nothing to do but queue."""
TABLES = [
    "a,b\n1,2\n3,4\n5,9\n1,7",
    "1\n2\n",
    "x;c\n1e100;a\n-1e100;b\n3;a",
    "7,7\n7,7\n",
    "words",
    "",
    ",A,B,C,D\nA,0,1,4,5\nB,1,0,2,6\nC,4,2,0,3\nD,5,6,3,0",
    ",A,B,C\nA,0,0,9\nB,0,0,1\nC,9,1,0",
]
TYPED = ["3", "0", "-1", "1e-3", "x", "17", "1,2", " ", "0.5", "1e300", "nan", "1/3"]
KEYS = ["Up", "Down", "Left", "Right", "Home", "End", "Tab", "Escape", "F2"]
POINTS = ["iris", "faithful", "moons"]
MATRICES = ["exercise-four-distances", "exercise-six-distances"]
DIALOGS = {
    "about": "about",
    "check": "check_code",
    "digit_dialog": "digit",
    "export_dialog": "export",
    "homework_dialog": "homework_sheets",
    "lessons": "lessons",
    "reading": "check_reading",
    "shortcuts": "shortcuts",
    "table_dialog": "table",
    "typing": "type_points",
    "worksheet": "worksheet",
}
"""Each dialog's name, and the command that opens it."""


class Monkey:
    def __init__(self, user, seed, folder):
        self.user, self.window, self.folder = user, user.window, folder
        self.random, self.is_patient = random.Random(seed), seed < PATIENT_SEEDS
        self.reached, self.exporting_since = Counter(), time.monotonic()
        self.requests = []
        """What the cards have asked for."""
        self.window.editing.gestures.requested.connect(lambda *asked: self.requests.append(asked))
        (folder / "mine.py").write_text(starter("kmeans"), encoding="utf-8")
        (folder / "points.csv").write_text(TABLES[0])

    def dialogs(self):
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]

    def any_visible(self, *kinds, where=lambda widget: True):
        """An open dialog, or else a tab's page, gets most of the attention."""
        front = self.dialogs()[-1:] or [self.window.workspace.page or self.window]
        within = self.random.choice([self.window, *front * 2])
        found = [w for kind in kinds for w in within.findChildren(kind) if w.isVisible()]
        found = [w for w in found if w.isEnabled() and not isinstance(w.window(), QFileDialog)]
        found = list(filter(where, found))
        return self.random.choice(found) if found else None

    def trigger(self, name):
        self.window.menus.actions[name].trigger()

    def wait(self, workers=None):
        """Until nothing more happens by itself."""

        def is_calm():
            self.cancel_a_long_export()
            is_busy = any(each.is_busy for each in workers or self.window.findChildren(Worker))
            return not is_busy and not self.window.clicker.is_playing

        self.window.player.pause()
        for _ in range(2):  # Work that has ended may queue more.
            QCoreApplication.processEvents()
            self.user.until(is_calm, seconds=600)

    def cancel_a_long_export(self):
        if not self.window.exporting.worker.is_busy:
            self.exporting_since = time.monotonic()
        elif time.monotonic() - self.exporting_since > LONGEST_EXPORT:
            self.window.exporting.cancel()

    def keep_up(self):
        if self.is_patient:
            self.wait()
        else:
            self.cancel_a_long_export()
            QCoreApplication.processEvents()

    def point_in(self, widget):
        return QPoint(
            self.random.randint(1, max(widget.width(), 1)),
            self.random.randint(1, max(widget.height(), 1)),
        )

    def transport(self):
        name = self.random.choice(
            ["step", "step", "iterate", "back", "play", "finish", "reset", "undo", "redo"]
        )
        self.trigger(name)

    def clicker(self):
        for _ in range(self.random.randint(1, 3)):
            self.reached["clicker in a lesson"] += (
                self.user.controller.experiment.lesson is not None
            )
            self.trigger(self.random.choice(["click_on", "click_on", "click_on", "click_back"]))
            self.keep_up()

    def command(self):
        actions = [
            a for name, a in self.window.menus.actions.items() if name != "quit" and a.isVisible()
        ]
        self.random.choice(actions).trigger()

    def button(self):
        if button := self.any_visible(QAbstractButton):
            QTest.mouseClick(button, LEFT, pos=QPoint(8, button.height() // 2))

    def choice(self):
        if (choice := self.any_visible(QComboBox)) and choice.count():
            index = self.random.randrange(choice.count())
            if choice.objectName() != "rows" or choice.itemText(index) not in TOO_SLOW:
                choice.setCurrentIndex(index)

    def number(self):
        if count := self.any_visible(QSpinBox):
            count.setValue(self.random.choice([0, 1, 2, 3, 5, 12, 40, 9999]))

    def typing(self):
        if field := self.any_visible(QLineEdit, QPlainTextEdit):
            field.selectAll()
            self.type_in(field)

    def type_in(self, field):
        QTest.keyClicks(field, self.random.choice(TYPED))
        QTest.keyClick(field, Qt.Key.Key_Return)

    def key(self):
        widget = self.any_visible(Canvas, QSlider, QAbstractItemView)
        if widget and widget.focusPolicy() != Qt.FocusPolicy.NoFocus:
            QTest.keyClick(widget, Qt.Key[f"Key_{self.random.choice(KEYS)}"])

    def drag(self, widget, at, meanwhile=()):
        QTest.mousePress(widget, LEFT, pos=at)
        for _ in range(3):
            QTest.mouseMove(widget, at := self.point_in(widget))
            self.random.choice([self.keep_up, *meanwhile])()
            if not isValid(widget):  # The window has replaced it meanwhile.
                return
        QTest.mouseRelease(widget, LEFT, pos=at)

    def cell(self, meanwhile=()):
        if grid := self.any_visible(GridView, where=editable_boxes):
            QTest.mouseClick(grid, LEFT, pos=self.random.choice(editable_boxes(grid)))
            for action in meanwhile:
                action()
            if isValid(grid) and (field := grid.findChild(QLineEdit)).isVisible():
                self.type_in(field)

    def cut(self, meanwhile=()):
        if tree := self.any_visible(DendrogramView, where=lambda view: view.content.is_cut):
            self.drag(tree, (tree.cut_line().center() * tree.scale).toPoint(), meanwhile)

    def eps(self, meanwhile=()):
        if graph := self.any_visible(GraphView, where=lambda view: view.content.level):
            self.drag(graph, (graph.box().center() * graph.scale).toPoint(), meanwhile)

    def slider(self, meanwhile=()):
        if slider := self.any_visible(Slider):
            handle = 8 + (slider.width() - 16) * slider.value() // slider.maximum()
            self.drag(slider, QPoint(handle, slider.height() // 2), meanwhile)

    def card(self):
        """Whatever the cards on screen offer, perhaps while the run moves on."""
        for gesture in (self.cell, self.cut, self.eps, self.slider):
            self.count_effect(gesture, [self.transport][: self.random.randrange(2)])

    def count_effect(self, gesture, meanwhile=()):
        self.requests.clear()
        sliders = self.window.findChildren(Slider)
        links = [each.slid.connect(lambda *slid: self.requests.append(slid)) for each in sliders]
        gesture(meanwhile)
        self.reached[f"card {gesture.__name__}"] += bool(self.requests)
        for link in links:
            QObject.disconnect(link)

    def mouse(self):
        view = self.window.workspace.stage.view
        panes = [pane for pane in getattr(view, "panes", ()) if pane.isVisible()]
        if panes and self.random.random() < 0.6:
            pane, widget = panes[0], panes[0].viewport()
            centres = pane.mapping().pixels(pane.plot.centres()).tolist()
            starts = [(QPointF(*centre) + pane.box.scenePos()).toPoint() for centre in centres]
        else:
            widget = self.any_visible(Canvas) or self.user.find("timeline")
            widget, starts = self.random.choice([*[widget] * 5, self.user.find("timeline")]), []
        at = self.random.choice([*starts, self.point_in(widget), self.point_in(widget)])
        kind = self.random.choice(["click", "drag", "drag", "double", "wheel", "menu"])
        if kind == "wheel":
            turn, plain = (
                QPoint(0, self.random.choice([-4000, -120, 120, 4000])),
                Qt.KeyboardModifier.NoModifier,
            )
            rest = Qt.MouseButton.NoButton, plain, Qt.ScrollPhase.NoScrollPhase, False
            QApplication.sendEvent(
                widget, QWheelEvent(QPointF(at), QPointF(at), QPoint(), turn, *rest)
            )
        elif kind == "menu":
            QApplication.sendEvent(
                widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at)
            )
        elif kind == "drag":
            self.drag(widget, at, [self.transport])
        else:
            QTest.mouseClick(widget, LEFT, pos=at)
            if kind == "double":
                QTest.mouseDClick(widget, LEFT, pos=at)
                QTest.mouseRelease(widget, LEFT, pos=at)

    def item(self):
        if view := self.any_visible(QAbstractItemView):
            QTest.mouseClick(view.viewport(), LEFT, pos=self.point_in(view))

    def resize(self):
        self.window.resize(self.random.randint(900, 1700), self.random.randint(500, 1000))

    def source(self):
        opening, saved = self.window.opening, sorted(self.folder.glob("[!.]*.c*"))
        kind = self.random.random()
        if kind < 0.3:
            opening.open_named(self.random.choice([*course(), *EXERCISES]))
        elif kind < 0.6 and saved:
            opening.open(self.random.choice(saved))
        else:
            QApplication.clipboard().setText(self.random.choice(TABLES))
            opening.paste()

    def export(self):
        suffix = self.random.choice(
            [".png", ".svg", ".csv", ".clab", ".clab", ".pdf", ".gif", ".html"]
        )
        layout = self.random.choice(["", *LAYOUTS])
        at = self.random.choice([(), (), (2,), ("start", "end")])
        figure = Figure(layout, self.random.choice(["", "A title"]), at, Size(640, 360))
        self.window.exporting.export(self.folder / f"{self.random.randrange(3)}{suffix}", figure)

    def answer(self, dialog):
        """Any path that it takes is in the test's own folder."""
        name = ""
        if dialog.acceptMode() == dialog.AcceptMode.AcceptSave:
            dialog.setOption(dialog.Option.DontConfirmOverwrite)  # Qt's question would block.
            name = f"saved.{dialog.defaultSuffix()}"
        elif dialog.fileMode() != dialog.FileMode.Directory:
            name = "mine.py" if "*.py" in dialog.nameFilters()[0] else "points.csv"
        self.user.answer_file_dialog(self.folder / name, wait=False)

    def tidy(self):
        """Answer or close whatever has popped up."""
        for menu in self.window.findChildren(QMenu):
            if menu.isVisible():
                self.random.choice(menu.actions()).trigger()
                menu.close()
        for dialog in self.dialogs():
            if isinstance(dialog, QMessageBox):
                self.random.choice(dialog.buttons()).click()
            elif isinstance(dialog, QFileDialog) and self.random.random() < 0.5:
                self.answer(dialog)
            elif dialog.isModal() or self.random.random() < 0.08:
                dialog.close()

    def count_place(self):
        experiment = self.user.controller.scene.experiment
        places = {
            "matrix": experiment.dataset.distances is not None,
            "exercise": experiment.dataset.name in EXERCISES,
            "lesson": experiment.lesson is not None,
            "presenter": self.window.appearance.is_presenting,
        }
        self.reached.update(place for place, is_there in places.items() if is_there)
        self.reached.update(f"dialog {each.objectName()}" for each in self.dialogs())
        self.reached.update(
            [f"method {experiment.settings.algorithm}", f"tab {experiment.view.tab}"]
        )

    def act(self):
        self.count_place()
        often = [self.command, self.mouse, self.button, self.choice] * 4
        # From most other tabs the transport leads straight back to the run.
        if self.window.workspace.page is None or self.random.random() < 0.2:
            often += [self.transport] * 4 + [self.card, self.clicker] * 2
        seldom = [self.number, self.typing, self.key, self.item, self.resize]
        self.random.choice([*often, *seldom, self.source, self.export])()
        self.keep_up()
        self.tidy()
        self.keep_up()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def editable_boxes(grid):
    return [box.center().toPoint() for cell, box in grid.boxes() if cell.typed]


class Guide:
    """Chance alone would seldom find some places, so the monkey is taken to each in turn."""

    def __init__(self, monkey):
        self.monkey, self.window, self.controller = monkey, monkey.window, monkey.user.controller
        self.pick = monkey.random.choice
        self.places = {
            **{f"method {name}": partial(self.method, name) for name in METHODS},
            **{f"tab {name}": partial(self.tab, name) for name in TABS},
            **{f"dialog {name}": partial(self.dialog, name) for name in DIALOGS},
            "matrix": lambda: self.open(self.pick(MATRICES)),
            "exercise": lambda: self.open(self.pick(list(EXERCISES))),
            "lesson": lambda: self.open(self.pick(list(course()))),
            "clicker in a lesson": self.lecture,
            "presenter": self.present,
            "card cell": partial(self.card, monkey.cell, "gaussian", "parameters"),
            "card cut": partial(self.card, monkey.cut, "hierarchical", "dendrogram"),
            "card eps": partial(self.card, monkey.eps, "dbscan", "reach"),
            "card slider": partial(self.card, monkey.slider, "gaussian", "to_kmeans"),
        }

    def go_to(self, place):
        for dialog in self.monkey.dialogs():
            dialog.close()
        self.window.player.pause()
        self.window.clicker.stop()
        if self.window.appearance.is_presenting and self.pick([True, False]):
            self.monkey.trigger("present")
        self.places[place]()
        self.arrive()

    def arrive(self):
        """Studies and exports go on meanwhile."""
        self.monkey.wait([self.controller.worker])

    def open(self, name, **settings):
        self.window.opening.open_named(name)
        if settings:
            self.controller.choose(**settings)
        self.arrive()

    def method(self, name):
        if METHODS[name].needs_binary or METHODS[name].needs_counts:
            self.open("replay-em-20" if METHODS[name].needs_binary else "exercise-two-coins")
            self.controller.choose(algorithm=name)
        else:
            self.open(self.pick(POINTS), algorithm=name)

    def tab(self, name):
        self.method(self.pick([each for each in METHODS if applies(name, each)]))
        self.arrive()
        self.monkey.trigger("draw" if name == "draw" else f"tab_{name}")

    def dialog(self, name):
        if name == "reading":
            self.window.opening.open(self.monkey.folder / "points.csv")
            self.arrive()
        elif name in ("digit_dialog", "table_dialog"):
            self.open("replay-em-20")
        elif name == "worksheet":
            self.open(self.pick(list(EXERCISES)))
        self.monkey.trigger(DIALOGS[name])
        if name == "check":
            self.monkey.answer(self.monkey.dialogs()[-1])

    def present(self):
        if not self.window.appearance.is_presenting:
            self.monkey.trigger("present")

    def lecture(self):
        self.open(self.pick(list(course())))
        self.present()
        for _ in range(3):
            self.monkey.clicker()

    def card(self, gesture, method, card):
        self.open("exercise-eight-points", algorithm=method)
        self.monkey.trigger("finish")
        self.controller.set_view(unfolded=(card,))
        self.arrive()
        for _ in range(3):
            self.monkey.count_effect(gesture)
            self.arrive()


def check_the_numbers_belong_to_the_state_shown(user):
    """The desk and presenter mode each have their own labels, and keep only those in view fresh."""
    scene, workspace = user.controller.scene, user.window.workspace
    if scene.experiment.view.tab != "run":
        return

    def texts(name):
        return {each.text() for each in workspace.findChildren(QWidget, name) if each.isVisible()}

    state, stage = scene.main.state, workspace.stage.view
    (heading,) = texts("iteration")
    assert heading.split(" · ")[0] == scene.main.method.counter(state)[1]
    assert state.position == scene.experiment.position
    for text in texts("objective"):
        shown = None if text == "–" else float(text.replace(",", ""))
        assert shown == (
            None if state.objective is None else pytest.approx(state.objective, rel=1e-3)
        )
    if scene.main.scores:
        # In presenter mode the readouts may wait for room, and the wall then names them.
        if texts("accuracy") or not user.sees("no_room"):
            assert texts("accuracy") == {f"{state.scores.accuracy:.1%}"}
        data = scene.main.data
        scored = (data.truth < len(data.classes)) & (state.labels >= 0)
        counted = np.zeros_like(state.scores.table)
        np.add.at(counted, (state.labels[scored], data.truth[scored]), 1)
        assert state.scores.table.tolist() == counted.tolist()
    assert all(pane.plot.frame is scene.main for pane in getattr(stage, "panes", ()))


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", PATIENT_SEEDS))))
def test_nothing_that_a_user_does_breaks_the_window(launch, tmp_path, record_property, seed):
    user = launch(moving=seed >= PATIENT_SEEDS)
    monkey, actions = Monkey(user, seed, tmp_path), int(os.environ.get("ACTIONS", 200))
    guide = Guide(monkey)
    route = monkey.random.sample(list(guide.places), len(guide.places))
    stops = {actions * number // len(route): place for number, place in enumerate(route)}
    for number in range(actions):
        if number in stops:
            guide.go_to(stops[number])
        monkey.act()
        if user.crashes:
            raise user.crashes.pop()
        check_the_numbers_belong_to_the_state_shown(user)
        assert threading.active_count() < 30
    record_property("reached", dict(monkey.reached))
    assert [place for place in route if not monkey.reached[place]] == []
    gc.collect()  # However long it is used, the window keeps only what its views show.
    assert len(user.window.findChildren(QWidget)) < 2000
    assert sum(type(each) is Frame for each in gc.get_objects()) < 150
    monkey.trigger("finish")  # The window then closes during work.


def test_a_closed_window_is_freed_with_its_runs(qapp):
    window = open_window("iris")
    window.controller.step()
    held = [weakref.ref(part) for part in (window, window.controller.scene.main.method)]
    window.close()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert window.close()
    del window
    gc.collect()
    assert [part() for part in held] == [None, None]
