"""A user who does anything at all, without ever waiting.

`ACTIONS=1000 SEEDS=50 pytest tests/gui/test_random_actions.py` is the long run.
"""

import gc
import os
import random
import threading
import weakref

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)
from shiboken6 import isValid

from centroidlab.gui import open_window
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.widgets import Canvas
from centroidlab.resources.lessons import course
from centroidlab.resources.report.figure import LAYOUTS, Figure, Size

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
]


class Monkey:
    def __init__(self, user, seed, folder):
        self.user, self.window, self.folder = user, user.window, folder
        self.random = random.Random(seed)

    def any_visible(self, *kinds):
        found = [w for kind in kinds for w in self.window.findChildren(kind) if w.isVisible()]
        found = [w for w in found if w.isEnabled() and not isinstance(w.window(), QFileDialog)]
        return self.random.choice(found) if found else None

    def point_in(self, widget):
        return QPoint(
            self.random.randint(1, max(widget.width(), 1)),
            self.random.randint(1, max(widget.height(), 1)),
        )

    def transport(self):
        name = self.random.choice(
            ["step", "step", "iterate", "back", "play", "finish", "reset", "undo", "redo"]
        )
        self.window.menus.actions[name].trigger()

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
            QTest.keyClicks(
                field, self.random.choice(["3", "0", "-1", "1e-3", "x", "17", "1,2", " "])
            )
            QTest.keyClick(field, Qt.Key.Key_Return)

    def mouse(self):
        view = self.window.workspace.stage.view
        panes = [pane for pane in getattr(view, "panes", ()) if pane.isVisible()]
        if panes and self.random.random() < 0.6:
            pane, widget = panes[0], panes[0].viewport()
            centres = pane.mapping().pixels(pane.plot.centres()).tolist()
            starts = [(QPointF(*centre) + pane.box.scenePos()).toPoint() for centre in centres]
        else:
            widget = self.any_visible(Canvas) or self.user.find("timeline")
            widget, starts = self.random.choice([widget, widget, self.user.find("timeline")]), []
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
            QTest.mousePress(widget, LEFT, pos=at)
            for _ in range(3):
                QTest.mouseMove(widget, at := self.point_in(widget))
                self.random.choice([self.transport, QCoreApplication.processEvents])()
                if not isValid(widget):  # The window has replaced it meanwhile.
                    return
            QTest.mouseRelease(widget, LEFT, pos=at)
        else:
            QTest.mouseClick(widget, LEFT, pos=at)
            if kind == "double":
                QTest.mouseDClick(widget, LEFT, pos=at)
                QTest.mouseRelease(widget, LEFT, pos=at)

    def columns(self):
        if (columns := self.user.find("columns")).isVisible():
            QTest.mouseClick(columns.viewport(), LEFT, pos=self.point_in(columns))

    def resize(self):
        self.window.resize(self.random.randint(900, 1700), self.random.randint(500, 1000))

    def source(self):
        opening, saved = self.window.opening, sorted(self.folder.glob("[!.]*.c*"))
        kind = self.random.random()
        if kind < 0.3:
            opening.open_named(self.random.choice(list(course())))
        elif kind < 0.6 and saved:
            opening.open(self.random.choice(saved))
        else:
            QApplication.clipboard().setText(self.random.choice(TABLES))
            opening.paste()

    def export(self):
        suffix = self.random.choice([".png", ".svg", ".csv", ".clab", ".clab", ".pdf", ".gif"])
        layout = self.random.choice(["", *LAYOUTS])
        at = self.random.choice([(), (), (2,), ("start", "end")])
        figure = Figure(layout, self.random.choice(["", "A title"]), at, Size(640, 360))
        self.window.exporting.export(self.folder / f"{self.random.randrange(3)}{suffix}", figure)

    def tidy(self):
        """Answer or close whatever has popped up."""
        for menu in self.window.findChildren(QMenu):
            if menu.isVisible():
                self.random.choice(menu.actions()).trigger()
                menu.close()
        for dialog in self.window.findChildren(QDialog):
            if dialog.isVisible() and (dialog.isModal() or self.random.random() < 0.08):
                dialog.close()

    def act(self):
        often = (
            [self.transport] * 5 + [self.command, self.mouse] * 4 + [self.button, self.choice] * 3
        )
        seldom = [self.number, self.typing, self.columns, self.resize, self.source, self.export]
        self.random.choice(often + seldom)()
        QCoreApplication.processEvents()
        self.tidy()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def check_the_numbers_belong_to_the_state_shown(user):
    scene, workspace = user.controller.scene, user.window.workspace
    if scene.experiment.view.tab != "run":
        return
    state, stage = scene.main.state, workspace.stage.view
    assert int(workspace.findChild(QWidget, "iteration").text().split()[0]) == state.iteration
    assert state.position == scene.experiment.position
    for label in filter(QWidget.isVisible, workspace.findChildren(QWidget, "objective")):
        shown = None if label.text() == "–" else float(label.text().replace(",", ""))
        assert shown == (
            None if state.objective is None else pytest.approx(state.objective, rel=1e-3)
        )
    if scene.main.scores:
        assert workspace.findChild(QWidget, "accuracy").text() == f"{state.scores.accuracy:.1%}"
        data = scene.main.data
        scored = (data.truth < len(data.classes)) & (state.labels >= 0)
        counted = np.zeros_like(state.scores.table)
        np.add.at(counted, (state.labels[scored], data.truth[scored]), 1)
        assert state.scores.table.tolist() == counted.tolist()
    assert all(pane.plot.frame is scene.main for pane in getattr(stage, "panes", ()))


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "3"))))
def test_nothing_that_a_user_does_breaks_the_window(launch, tmp_path, seed):
    user = launch(moving=True)
    monkey = Monkey(user, seed, tmp_path)
    for _ in range(int(os.environ.get("ACTIONS", "200"))):
        monkey.act()
        if user.crashes:
            raise user.crashes.pop()
        check_the_numbers_belong_to_the_state_shown(user)
        assert threading.active_count() < 30
    gc.collect()  # However long it is used, the window keeps only what its views show.
    assert len(user.window.findChildren(QWidget)) < 2000
    assert sum(type(each) is Frame for each in gc.get_objects()) < 150
    user.window.menus.actions["finish"].trigger()  # The window then closes during work.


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
