"""A program that opens a window gets its interpreter back as it was."""

import gc
import sys
import weakref

import pytest

import centroidlab.gui.window
from centroidlab.gui import open_window
from centroidlab.main import main


def interpreter():
    return gc.isenabled(), gc.get_freeze_count() > 1000, round(sys.getswitchinterval(), 4)


@pytest.fixture(params=[(True, False, 0.005), (False, True, 0.02)], ids=["usual", "tuned"])
def callers(request, qapp):
    def adopt(is_on, is_frozen, interval):
        (gc.enable if is_on else gc.disable)()
        (gc.freeze if is_frozen else gc.unfreeze)()
        sys.setswitchinterval(interval)

    before = interpreter()
    adopt(*request.param)
    yield request.param
    adopt(*before)


def test_the_collector_is_given_back_when_the_last_window_closes(callers):
    for _ in range(2):
        first, second = open_window(), open_window()
        first.close()
        assert interpreter() == (False, True, 0.001)
        second.close()
        assert interpreter() == callers


def test_it_is_given_back_when_the_window_cannot_be_made(callers, monkeypatch):
    monkeypatch.setattr(centroidlab.gui.window, "MainWindow", None)
    with pytest.raises(TypeError):
        open_window()
    assert interpreter() == callers


def test_it_is_given_back_after_an_export(callers, tmp_path):
    assert main(["run", "iris", "--export", str(tmp_path / "iris.png")]) == 0
    assert interpreter() == callers


def test_cycles_are_still_collected_while_a_window_is_open(user):
    class Loop:
        def __init__(self):
            self.itself = self

    loops = [weakref.ref(Loop()) for _ in range(5000)]
    user.until(lambda: not any(loop() for loop in loops))
