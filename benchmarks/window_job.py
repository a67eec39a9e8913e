"""Starts a checkout's program, does one job in its window, and prints the seconds that it took.

The arguments are the checkout's `main.py`, the job, and then the program's own. The job is
`launch`, which prints the clock at the first painted plot; `finish`; a file to export; or the view
to open, as JSON. It uses only what the first release has too.
"""

import json
import os
import runpy
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEvent, QEventLoop, QObject, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow, QWidget


def report(figure):
    print(figure, flush=True)
    os._exit(0)


class FirstPaint(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:  # The timer fires once this frame is complete.
            QTimer.singleShot(0, lambda: report(time.time()))
        return False


def wait_for_rest(window):
    """Until no worker has been busy at three looks in a row."""
    loop, timer, looks, workers = QEventLoop(), QTimer(interval=10), [], []

    def look():
        if not any(worker.is_busy for worker in workers):  # Searching is slow enough to disturb.
            workers[:] = window.findChildren(type(window.controller.worker))
        looks.append(any(worker.is_busy for worker in workers))
        if looks[-3:] == [False] * 3:
            loop.quit()

    timer.timeout.connect(look)
    timer.start()
    loop.exec()


def drive(*unused):
    """Takes the place of the program's event loop."""
    window = next(each for each in QApplication.topLevelWidgets() if isinstance(each, QMainWindow))
    if job == "launch":
        window.workspace.stage.view.panes[0].viewport().installEventFilter(FirstPaint(window))
        QEventLoop().exec()
    for signal in (window.controller.refused, window.controller.crashed):
        signal.connect(lambda problem: (print(problem, file=sys.stderr, flush=True), os._exit(1)))
    wait_for_rest(window)
    began = time.perf_counter()
    if job == "finish":
        window.findChild(QWidget, "finish").click()
    elif job.startswith("{"):
        view = {key: tuple(v) if isinstance(v, list) else v for key, v in json.loads(job).items()}
        window.controller.set_view(**view)
    else:
        getattr(window, "exporting", window.saving).export(Path(job))
    wait_for_rest(window)
    seconds = time.perf_counter() - began
    if job == "finish":
        assert window.controller.scene.is_at_end
    else:
        assert window.workspace.page.results if job.startswith("{") else Path(job).stat().st_size
    report(seconds)


program, job, *words = sys.argv[1:]
sys.argv, QApplication.exec = [program, *words], drive
runpy.run_path(program, run_name="__main__")
