"""The window. Importing this package does not load Qt; calling its functions does."""

import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from centroidlab.algorithms import Dataset
from centroidlab.gui.app import application, qt_in_use
from centroidlab.gui.launch import LONGEST_WAIT, Launch
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.resources.experiment.choices import from_data_menu, with_possible_k
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.experiment.opening import Source
from centroidlab.resources.experiment.work import as_given
from centroidlab.resources.sources import experiment_of, with_flags

if TYPE_CHECKING:
    from centroidlab.gui.window import MainWindow

__all__ = ["open_window"]

_windows: dict["MainWindow", ExitStack] = {}
"""Keeps each window alive until it is closed, even if the caller lets go of it."""


def open_window(
    source: Source | Dataset | Experiment | ArrayLike | None = None, **settings: Any
) -> "MainWindow":
    """Show a window, and return it. Keywords are those of `Run`.

    Bad settings raise an `InputError`. In a script, call `QApplication.exec()` afterwards.
    """
    experiment = from_data_menu("iris") if source is None else experiment_of(source)
    experiment, builder = _prepared(with_flags(experiment, **settings)), SceneBuilder()
    return _shown(builder, builder.build(experiment, LONGEST_WAIT), experiment.position)


def run_window(read: Callable[[], Experiment], figures: Path | None) -> int:
    """The program itself: a window, until it is closed. It does not wait long for `read`."""
    launch = Launch(lambda: _prepared(read()))
    try:
        if (scene := launch.first_scene()) is not None:
            window = _shown(launch.builder, scene, launch.experiment().position)
        else:
            window = open_window()
            window.controller.open(launch.experiment)
    except BaseException:  # Such as Ctrl+C, or no display. The exit must not wait for the reading.
        launch.cancel()
        raise
    del launch, scene  # Or the first data would be kept for as long as the program runs.
    from PySide6.QtCore import Qt

    if figures is not None:
        window.exporting.record_into(figures)
    sys.excepthook = lambda kind, error, traceback: window.report_crash(error)
    window.closed.connect(application().quit, Qt.ConnectionType.QueuedConnection)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return application().exec()


def _prepared(experiment: Experiment) -> Experiment:
    return with_possible_k(experiment if experiment.saved_file else as_given(experiment))


def _shown(builder: SceneBuilder, scene: Scene, position: int) -> "MainWindow":
    """`scene` may be short of the position. The window then goes on from there."""
    with ExitStack() as life:
        life.enter_context(qt_in_use())
        from PySide6.QtCore import Qt

        from centroidlab.gui.window import MainWindow

        window = MainWindow(builder, scene)
        _windows[window] = life.pop_all()  # Qt stays in use until the window closes.
    once = Qt.ConnectionType.SingleShotConnection
    window.closed.connect(lambda: _windows.pop(window).close(), once)
    window.show()
    if scene.experiment.position < position and not scene.is_at_end:
        window.controller.resume(position)
    window.saving.offer_recovery()
    return window
