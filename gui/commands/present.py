"""The window's size: as it was last left, or full screen in presenter mode."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.export.slide import lay_out_now
from centroidlab.gui.style.appearance import Appearance
from centroidlab.gui.style.preferences import Preferences
from centroidlab.gui.tabs.workspace import Workspace

USUAL_SIZE = QSize(1440, 900)
FRAME = QSize(4, 36)
"""Room for the border and the title bar."""


class Presenting(QObject):
    def __init__(
        self,
        window: QMainWindow,
        controller: Controller,
        appearance: Appearance,
        preferences: Preferences,
        workspace: Callable[[], Workspace],
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._workspace = window, controller, workspace
        self._appearance, self._preferences = appearance, preferences
        self._at_desk = window.geometry(), window.windowState()

    def toggle(self) -> None:
        is_on = not self._appearance.is_presenting
        if is_on:
            self.remember_size()
            self._at_desk = self._window.geometry(), self._window.windowState()
        self._appearance.present(is_on)
        lay_out_now()  # Or the large type would hold the window at a size that it no longer needs.
        if is_on:
            self._window.showFullScreen()
            self._controller.remarked.emit(_("→ steps, Space plays, and Esc leaves."))
        else:
            self._workspace().toast.clear()
            place, state = self._at_desk
            self._window.setWindowState(state)
            if state == Qt.WindowState.WindowNoState:
                self._window.setGeometry(place)

    def remember_size(self) -> None:
        if not self._appearance.is_presenting:
            self._preferences.put("maximised", "yes" * self._window.isMaximized())
            if not self._window.isMaximized():
                self._preferences.put("size", self._window.size())

    def restore_size(self) -> None:
        size = self._preferences.size() or USUAL_SIZE
        if QGuiApplication.platformName() != "offscreen":  # That claims a screen of 800 × 800.
            size = size.boundedTo(self._window.screen().availableSize() - FRAME)
        self._window.resize(size)
        if self._preferences.text("maximised"):
            self._window.setWindowState(Qt.WindowState.WindowMaximized)
