"""What the window owes to the system around it: screens, full screen, menus and trackpads."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction, QNativeGestureEvent, QPointingDevice
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from centroidlab.gui.commands.present import SETTLING

State = Qt.WindowState


def pinch(pane, at, growth):
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    on_screen = pane.viewport().mapToGlobal(at)
    event = QNativeGestureEvent(kind, device, 2, at, at, on_screen, growth, QPointF())
    QApplication.sendEvent(pane.viewport(), event)


def spans(pane):
    return np.ptp(pane.box.viewRange(), axis=1)


def test_a_pinch_zooms_about_the_pointer_and_the_zoom_outlasts_a_step(user):
    at, before = QPointF(200, 150), spans(user.pane)
    under = user.pane.mapping().place(user.pane.in_plot(at))
    pinch(user.pane, at, 0.25)
    pinch(user.pane, at, 0.6)
    assert user.pane.mapping().place(user.pane.in_plot(at)) == pytest.approx(under, abs=0.01)
    user.click("step")
    assert spans(user.pane) == pytest.approx(before / 2, rel=0.02)
    assert user.pane.is_zoomed


def test_a_pinch_leaves_a_histogram_its_height(launch):
    pane = launch(np.arange(40.0).reshape(-1, 1) ** 2).pane
    before = spans(pane)
    pinch(pane, QPointF(200, 150), 1)
    assert spans(pane) == pytest.approx(before / (2, 1))


@pytest.mark.parametrize("at_desk", [State.WindowNoState, State.WindowFullScreen])
def test_presenter_mode_ends_when_the_system_leaves_full_screen(user, at_desk):
    size = user.find("sentence").font().pixelSize()
    user.window.setWindowState(at_desk)
    user.press("Ctrl+Shift+F")
    assert (user.window.isFullScreen(), user.sees("timeline")) == (True, False)
    user.window.windowHandle().setWindowStates(State.WindowNoState)
    user.until(lambda: user.sees("timeline"))
    assert not user.window.isFullScreen()
    assert user.find("sentence").font().pixelSize() == size
    assert not user.window.menus.actions["present"].isChecked()


@pytest.mark.parametrize(
    "states", [[State.WindowMinimized], [State.WindowNoState, State.WindowFullScreen]]
)
def test_presenter_mode_outlasts_being_minimised_and_a_passing_state(user, states):
    user.press("F5")
    for state in states:
        user.window.windowHandle().setWindowStates(state)
        QApplication.processEvents()
    QTest.qWait(2 * SETTLING)
    assert user.window.appearance.is_presenting


ON_TWO_SCREENS = """
import sys
from PySide6.QtCore import QSettings
from PySide6.QtTest import QTest
from centroidlab.gui import open_window
from centroidlab.gui.style.theme import theme

QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, ".")
window = open_window()
laptop, projector = window.screen().virtualSiblings()
window.setGeometry(projector.geometry().adjusted(50, 50, -50, -50))
QTest.qWait(50)
window.presenting.toggle()
print(theme().scale)
QTest.qWait(50)
window.windowHandle().setScreen(laptop)
for _ in range(200):
    QTest.qWait(50 if theme().scale > 2 else 0)
print(theme().scale)
window.close()
"""


def test_presenter_mode_is_sized_for_the_screen_that_the_window_is_on(tmp_path):
    screens = [
        {"name": "laptop", "x": 0, "y": 0, "width": 1440, "height": 896},
        {"name": "projector", "x": 1440, "y": 0, "width": 2560, "height": 1400},
    ]
    (tmp_path / "screens.json").write_text(json.dumps({"screens": screens}))
    settings = os.environ | {"QT_QPA_PLATFORM": "offscreen:configfile=screens.json"}
    printed = subprocess.check_output(
        [sys.executable, "-c", ON_TWO_SCREENS], cwd=tmp_path, env=settings, text=True
    )
    assert printed.split() == [str(1400 / 560), str(896 / 560)]


def test_macos_may_move_only_quit_and_about_and_guess_at_nothing(user):
    bar, roles = user.window.menus.bar, {}
    for menu in bar.findChildren(QMenu, options=Qt.FindChildOption.FindDirectChildrenOnly):
        menu.aboutToShow.emit()
        entries = [action for action in menu.actions() if not action.isSeparator()]
        roles |= {action.text(): action.menuRole() for action in entries}
    assert {text: role.name for text, role in roles.items() if role != QAction.MenuRole.NoRole} == {
        "Quit": "QuitRole",
        "About Centroid Lab": "AboutRole",
    }


def test_no_command_needs_an_f_key_and_no_two_share_a_key(user):
    keys = [[key.toString() for key in each.shortcuts()] for each in user.window.actions()]
    f_keys = {f"F{number}" for number in range(1, 13)}
    assert [each for each in keys if each and set(each) <= f_keys] == []
    every = [key for each in keys for key in each]
    assert len(every) == len(set(every))
    user.press("Ctrl+/")
    assert user.sees("shortcut_list")
