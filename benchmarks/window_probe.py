"""Measures one case in a window of its own, and prints JSON. `window.py` runs it."""

import itertools
import json
import math
import sys
import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.budgets import peak_megabytes
from centroidlab.gui import open_window
from centroidlab.resources.experiment.choices import from_data_menu
from centroidlab.resources.experiment.experiment import Focus
from centroidlab.resources.sources import with_flags

SECONDS = 1.0
INPUT_MS = 8
"""A common mouse reports 125 times a second."""
NO_BUTTON, LEFT = Qt.MouseButton.NoButton, Qt.MouseButton.LeftButton
NO_KEY = Qt.KeyboardModifier.NoModifier


class Probe(QObject):
    """Times the frames whose picture differs from the last, and the event loop's pauses."""

    def __init__(self):
        super().__init__()
        self.window = open_window()
        self.window.resize(1440, 900)
        self.window.installEventFilter(self)
        self.controller = self.window.controller
        self.frames, self.picture, self.stall, self.beat = [], None, 0.0, time.perf_counter()
        self.heart = QTimer(self, interval=2, timerType=Qt.TimerType.PreciseTimer)
        self.heart.timeout.connect(self.pulse)
        self.heart.start()

    @property
    def view(self):
        return self.window.workspace.stage.view

    def pulse(self):
        now = time.perf_counter()
        self.stall, self.beat = max(self.stall, now - self.beat), now

    def eventFilter(self, watched, event):
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        watched.event(event)  # Paints all that is due, and hands it to the screen.
        if hasattr(self.view, "panes"):
            pane = self.view.panes[0]
            picture = pane.plot.frame, pane.plot.fade, pane.plot.held, pane.mapping()
        else:
            picture = self.view.canvas.frame, self.view.canvas.fade
        if picture != self.picture:
            self.picture = picture
            self.frames.append(time.perf_counter())
        return True

    def until(self, condition):
        loop, timer = QEventLoop(), QTimer(interval=5)
        timer.timeout.connect(lambda: condition() and loop.quit())
        timer.start()
        loop.exec()

    def settle(self, seconds=0.15):
        self.until(lambda: not self.controller.worker.is_busy)
        end = time.perf_counter() + seconds
        self.until(lambda: time.perf_counter() > end)

    def film(self, act=lambda count: None):
        """The median and the 95th percentile of the milliseconds between frames."""
        timer, counter = (
            QTimer(interval=INPUT_MS, timerType=Qt.TimerType.PreciseTimer),
            itertools.count(),
        )
        timer.timeout.connect(lambda: act(next(counter)))
        timer.start()
        self.frames, end = [], time.perf_counter() + SECONDS
        self.until(lambda: time.perf_counter() > end)
        timer.stop()
        return (1000 * np.percentile(np.diff(self.frames), [50, 95])).tolist()

    def film_drag(self, widget, path):
        def send(kind, at, button, held):
            QApplication.sendEvent(
                widget, QMouseEvent(kind, at, widget.mapToGlobal(at), button, held, NO_KEY)
            )

        send(QEvent.Type.MouseButtonPress, path(0), LEFT, LEFT)
        times = self.film(
            lambda count: send(QEvent.Type.MouseMove, path(count + 1), NO_BUTTON, LEFT)
        )
        send(QEvent.Type.MouseButtonRelease, path(0), LEFT, NO_BUTTON)
        self.settle()
        return times

    def click_to_frame(self):
        """From a click on Step until that step's first picture."""
        position, began = self.controller.scene.experiment.position, time.perf_counter()
        self.frames = []
        self.window.findChild(QWidget, "step").click()
        self.until(lambda: self.frames and self.picture[0].state.position > position)
        seconds = self.frames[0] - began
        self.settle(0.6)  # The glide ends.
        return seconds


def circling(middle, radius):
    return lambda n: middle + radius * QPointF(math.cos(n / 20) - 1, math.sin(n / 20))


def opened(source, picture, settings):
    probe = Probe()
    probe.settle()
    probe.stall = 0.0
    probe.controller.open(
        lambda: with_flags(from_data_menu(source), **settings).viewed(picture=picture)
    )
    probe.settle()
    return probe


def click(probe):
    return float(np.median([probe.click_to_frame() for _ in range(6)]))


def frames(probe):
    window, found = probe.window, {}
    probe.click_to_frame()
    probe.controller.set_view(recipe=True, more_scores=True, focus=Focus(row=0))
    probe.settle()
    for name in ("scores", "objective", "table"):
        if (card := window.findChild(QWidget, f"{name}_card")).body.isHidden():
            card.findChild(QWidget, f"{name}_fold").click()

    window.player.set_speed(2.0)
    window.player.toggle()
    found["play"] = probe.film()
    window.player.pause()
    window.findChild(QWidget, "finish").click()
    probe.settle()
    timeline = window.findChild(QWidget, "timeline")
    sweep = circling(QPointF(0.95 * timeline.width(), 20), 0.45 * timeline.width())
    found["scrub"] = probe.film_drag(timeline, sweep)
    if hasattr(probe.view, "panes"):
        pane = probe.view.panes[0]
        viewport, corner = pane.viewport(), pane.box.scenePos()
        found["pan"] = probe.film_drag(viewport, circling(corner + QPointF(120, 30), 25))

        def zoom(count):
            at, turn = corner + QPointF(300, 250), QPoint(0, 15 if count // 30 % 2 else -15)
            phase = Qt.ScrollPhase.NoScrollPhase
            QApplication.sendEvent(
                viewport, QWheelEvent(at, at, QPoint(), turn, NO_BUTTON, NO_KEY, phase, False)
            )

        found["zoom"] = probe.film(zoom)
        pane.reset_zoom()
        centroid = QPointF(*pane.mapping().pixels(pane.plot.centres()[-1])) + pane.box.scenePos()
        found["drag"] = probe.film_drag(viewport, circling(centroid, 60))
    found["stall"] = 1000 * probe.stall
    found["memory"] = peak_megabytes()
    return found


if __name__ == "__main__":
    probe = opened(*json.loads(sys.argv[2]))
    print(json.dumps({"click": click, "frames": frames}[sys.argv[1]](probe)))
    probe.window.shut()
