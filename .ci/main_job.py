"""The main job on an installed copy: click Finish in a real window, and read the result."""

import time

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton

from centroidlab.gui import open_window

for source, settings, accuracy in [
    (None, {}, "96.0%"),
    ("iris", {"algorithm": "gaussian", "start": "kmeans"}, "96.7%"),
    ("replay-kmeans-all", {}, "71.8%"),
    ("replay-em-all", {}, "83.8%"),
]:
    window = open_window(source, **settings)
    QTest.mouseClick(window.findChild(QPushButton, "finish"), Qt.MouseButton.LeftButton)
    deadline = time.monotonic() + 60
    while not window.findChild(QLabel, "stop").text() and time.monotonic() < deadline:
        QApplication.processEvents()
        time.sleep(0.01)
    shown = window.findChild(QLabel, "accuracy").text()
    print(source or "the first screen", shown)
    assert shown == accuracy
    window.close()
