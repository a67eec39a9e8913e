"""The window's size: as it was last left, or full screen in presenter mode."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.export.slide import lay_out_now
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.appearance import Appearance
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.preferences import Preferences
from centroidlab.gui.tabs.workspace import Workspace

HINT = N_("→ steps, Space plays, and Esc leaves.")
USUAL_SIZE = QSize(1440, 900)
FRAME = QSize(4, 36)
"""Room for the border and the title bar."""
SETTLING = 300
"""Milliseconds. On its way to full screen, the system reports states that do not last."""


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
        self._changed = QTimer(self, singleShot=True, interval=SETTLING)
        self._changed.timeout.connect(self._follow_system)
        self._hinted_at = 0
        controller.shown.connect(self._withdraw_hint)

    def toggle(self) -> None:
        if self._appearance.is_presenting:
            self._leave(self._at_desk[1])
            return
        self.remember_size()
        self._at_desk = self._window.geometry(), self._window.windowState()
        self._fit_screen()
        self._window.showFullScreen()
        self._window.installEventFilter(self)
        self._window.windowHandle().screenChanged.connect(self._follow_soon)
        self._hinted_at = self._controller.experiment.position
        self._controller.remarked.emit(_(HINT))

    def _withdraw_hint(self, scene: Scene) -> None:
        """After the first step it would only cover the picture."""
        if self._appearance.is_presenting and scene.experiment.position != self._hinted_at:
            self._workspace().toast.withdraw(_(HINT))

    @guarded
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.WindowStateChange, QEvent.Type.Resize):
            self._follow_soon()
        return False

    def _follow_soon(self) -> None:
        self._changed.start()

    def _follow_system(self) -> None:
        """The system can move the window to another screen, or take it out of full screen."""
        if self._window.isFullScreen():
            self._fit_screen()
        elif not self._window.isMinimized():
            self._leave(self._at_desk[1] & ~Qt.WindowState.WindowFullScreen)

    def _fit_screen(self) -> None:
        self._appearance.present(self._window.screen())
        lay_out_now()

    def _leave(self, state: Qt.WindowState) -> None:
        self._window.removeEventFilter(self)
        self._window.windowHandle().screenChanged.disconnect(self._follow_soon)
        self._changed.stop()
        self._appearance.present(None)
        lay_out_now()  # Or the large type would hold the window at a size that it no longer needs.
        self._workspace().toast.clear()
        self._window.setWindowState(state)
        if state == Qt.WindowState.WindowNoState:
            self._window.setGeometry(self._at_desk[0])

    def remember_size(self) -> None:
        if not self._window.isFullScreen():
            self._preferences.put("maximised", "yes" * self._window.isMaximized())
            if not self._window.isMaximized():
                self._preferences.put("size", self._window.size())

    def restore_size(self) -> None:
        size = self._preferences.size() or USUAL_SIZE
        # Qt's offscreen platform claims a screen of 800 × 800, which is no real limit.
        if QGuiApplication.platformName() != "offscreen":
            size = size.boundedTo(self._window.screen().availableSize() - FRAME)
        self._window.resize(size)
        if self._preferences.text("maximised"):
            self._window.setWindowState(Qt.WindowState.WindowMaximized)
