"""Launches the window, and prints the clock when Iris has first been painted."""

import os
import time

from centroidlab.gui import open_window

window = open_window()

from PySide6.QtCore import QEvent, QObject, QTimer  # noqa: E402  (the launch itself imports Qt)
from PySide6.QtWidgets import QApplication  # noqa: E402


class FirstPaint(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:  # The timer fires once this frame is complete.
            QTimer.singleShot(0, lambda: (print(time.time(), flush=True), os._exit(0)))
        return False


watcher = FirstPaint()
window.workspace.stage.view.panes[0].viewport().installEventFilter(watcher)
QApplication.exec()
