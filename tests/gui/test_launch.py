"""The window comes first, and never waits for a worker."""

import signal
import sys
import threading

import pytest
from PySide6.QtWidgets import QApplication

from centroidlab import gui
from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.core.forms import Table
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.resources.sources import open_source, with_flags


@pytest.fixture
def start(launch, monkeypatch):
    """Runs the program up to its event loop."""
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(signal, "signal", lambda *given: None)
    monkeypatch.setattr(QApplication, "exec", lambda *given: 0)
    monkeypatch.setattr(QApplication, "quit", lambda *given: None)

    def start(read, wait):
        monkeypatch.setattr("centroidlab.gui.launch.LONGEST_WAIT", wait)
        before = set(gui._windows)
        gui.run_window(read, None)
        return launch.adopt(*gui._windows.keys() - before)

    return start


def held_up(free, source, ended=None):
    def read():
        try:
            for _wait in range(6000):  # Bounded, so that a failed test cannot hang the exit.
                if free.wait(0.01):
                    break
                checkpoint(0.5)
            return open_source(source)
        finally:
            (ended or free).set()

    return read


def test_a_slow_source_shows_its_progress_in_the_window_and_then_itself(start):
    free = threading.Event()
    user = start(held_up(free, "wine"), wait=0)
    user.until(lambda: user.sees("cancel") and user.find("progress").value() == 500)
    free.set()
    user.wait()
    assert user.controller.scene.experiment.source == "wine"


def test_cancel_stops_the_reading(start):
    ended = threading.Event()
    user = start(held_up(threading.Event(), "wine", ended), wait=0)
    user.until(lambda: user.sees("cancel"))
    user.click("cancel")
    assert ended.wait(30)
    assert user.controller.experiment.source == "iris"


def test_a_quick_refusal_goes_to_the_terminal_and_a_late_one_to_the_window(start):
    with pytest.raises(InputError, match="only 149"):
        start(lambda: with_flags(open_source("iris"), k=999), wait=30)
    free = threading.Event()
    user = start(held_up(free, "none.csv"), wait=0)
    free.set()
    user.wait()
    assert "none.csv" in user.reads("message")


def test_a_long_run_is_caught_up_with_in_the_window(start, monkeypatch):
    experiment = with_flags(open_source("iris"), algorithm="gaussian", tolerance=0).at(30)
    build, free = gui.SceneBuilder.build, threading.Event()

    def one_step_at_a_time(self, wanted, patience):
        shown = getattr(self, "shown", 0)
        self.shown = shown + 1 if free.wait(0.01) else 1
        return build(self, wanted.at(min(wanted.position, self.shown)))

    monkeypatch.setattr(gui.SceneBuilder, "build", one_step_at_a_time)
    user = start(lambda: experiment, wait=30)
    user.until(lambda: user.sees("cancel"))
    assert user.reads("progress_text") == "Step 1 of 30"
    free.set()
    user.wait()
    assert user.state.position == 30


def test_a_worker_closes_without_waiting_for_work_that_has_no_checkpoint(user):
    free, ended, heard = threading.Event(), threading.Event(), []
    worker = Worker(user.window)
    worker.submit(Job(lambda: (free.wait(20), ended.set()), heard.append, heard.append))
    worker.close()
    worker.deleteLater()
    user.wait()
    assert not ended.is_set()
    free.set()
    user.until(ended.is_set)
    user.wait()
    assert heard == []


def test_closing_the_worksheet_ends_a_copy(user, monkeypatch):
    user.press("Right")
    user.menu("worksheet")
    free, threads = threading.Event(), []

    def lines(self):
        for number in range(1000):
            threads.append(threading.current_thread())
            free.wait(20)
            yield [str(number)]

    monkeypatch.setattr(Table, "lines", lines)
    user.click("copy_worksheet", wait=False)
    user.until(lambda: threads)
    user.click("close_dialog")
    free.set()
    threads[0].join(30)
    assert len(threads) == 1
