"""A user's hands on the real window: clicks, keys and drags, and the patience to wait."""

import threading
import time

import numpy as np
import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMenu, QWidget

from centroidlab.gui import open_window
from centroidlab.gui.control.worker import Worker

LEFT = Qt.MouseButton.LeftButton


class User:
    def __init__(self, window):
        self.window, self.controller = window, window.controller
        self.crashes = []
        window.controller.crashed.connect(self.crashes.append)

    @property
    def frame(self):
        return self.controller.scene.main

    @property
    def state(self):
        return self.frame.state

    @property
    def pane(self):
        return self.window.workspace.stage.view.panes[0]

    def find(self, name):
        found = self.window.findChildren(QWidget, name)
        return next((widget for widget in found if widget.isVisible()), found[0])

    def sees(self, name):
        return any(widget.isVisible() for widget in self.window.findChildren(QWidget, name))

    def reads(self, name):
        return self.find(name).text()

    def until(self, condition, seconds=40):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            QCoreApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            time.sleep(0.001)

    def wait(self):
        """Until all work is done and the layout has caught up."""
        calm = []

        def is_calm():
            is_busy = any(worker.is_busy for worker in self.window.findChildren(Worker))
            calm[:] = [] if is_busy else [*calm, True]
            return len(calm) > 3

        self.until(is_calm)
        if self.crashes:
            raise self.crashes.pop()

    def click(self, *names, wait=True):
        for name in names:
            widget = self.find(name)
            assert widget.isVisible(), name
            QTest.mouseClick(widget, LEFT, pos=QPoint(9, widget.height() // 2))
            if wait:
                self.wait()

    def click_at(self, widget, point):
        QTest.mouseClick(widget, LEFT, pos=QPointF(point).toPoint())
        self.wait()

    def press(self, *keys):
        for key in keys:
            self.window.activateWindow()
            self.until(self.window.isActiveWindow)
            QTest.keySequence(QApplication.focusWidget() or self.window, QKeySequence(key))
            self.wait()

    def choose(self, name, text):
        """Open a drop-down list, and click an item."""
        choice = self.find(name)
        assert choice.isVisible(), name
        assert choice.findText(text) >= 0, [choice.itemText(i) for i in range(choice.count())]
        choice.showPopup()
        view = choice.view()
        view.setCurrentIndex(choice.model().index(choice.findText(text), 0))
        QTest.keyClick(view, Qt.Key.Key_Return)
        self.wait()

    def type(self, name, text):
        widget = self.find(name)
        field = widget if isinstance(widget, QLineEdit) else widget.findChild(QLineEdit)
        widget.setFocus()
        field.selectAll()
        QTest.keyClicks(widget, text)
        QTest.keyClick(widget, Qt.Key.Key_Return)
        self.wait()

    def menu(self, name):
        self.window.menus.actions[name].trigger()
        self.wait()

    def pick(self, text):
        """Click an entry of the menu that has popped up."""
        menu = next(menu for menu in self.window.findChildren(QMenu) if menu.isVisible())
        action = next(action for action in menu.actions() if action.text() == text)
        menu.setActiveAction(action)
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
        self.wait()

    def right_click(self, widget, point, entry):
        at, mouse = QPointF(point).toPoint(), QContextMenuEvent.Reason.Mouse
        QApplication.sendEvent(widget, QContextMenuEvent(mouse, at, widget.mapToGlobal(at)))
        self.pick(entry)

    def answer_file_dialog(self, path, wait=True):
        dialog = next(each for each in self.window.findChildren(QFileDialog) if each.isVisible())
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        if wait:
            self.wait()

    def pixel(self, *values):
        """Where a point in the data's own units is on the scatter plot."""
        pane = self.pane
        placed = pane.plot.plane.ground.place(self.frame.data.scaled(np.array([values])))
        return (QPointF(*pane.mapping().pixels(placed[0])) + pane.box.scenePos()).toPoint()

    def drag(self, widget, *points, release=True):
        QTest.mousePress(widget, LEFT, pos=points[0])
        for point in points[1:]:
            time.sleep(0.011)  # pyqtgraph heeds a hundred moves a second.
            QTest.mouseMove(widget, point)
            self.wait()
        if release:
            QTest.mouseRelease(widget, LEFT, pos=points[-1])
            self.wait()


@pytest.fixture
def launch(qapp):
    """Opens windows. Afterwards none may have crashed, or left a thread running."""
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    users = []

    def launch(*source, size=(1440, 900), moving=False, **settings):
        window = open_window(*source, **settings)
        if size:
            window.resize(*size)
        if not moving:
            window.appearance.choose("motion", "reduced")
        adopt(window).wait()
        return users[-1]

    def adopt(window):
        users.append(User(window))
        return users[-1]

    launch.adopt = adopt
    yield launch
    for user in users:
        user.window.shut()
        user.window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [error for user in users for error in user.crashes]
    for thread in threading.enumerate():
        if thread.name.startswith("centroidlab-worker"):
            thread.join(30)
            assert not thread.is_alive()


@pytest.fixture
def user(launch):
    return launch()
