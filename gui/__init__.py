"""The window. Importing this package does not load Qt; calling its functions does."""

import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from centroidlab.algorithms import Dataset
from centroidlab.gui.app import application
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.resources.experiment.choices import from_data_menu, with_possible_k
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.experiment.opening import Source
from centroidlab.resources.sources import experiment_of, with_flags

if TYPE_CHECKING:
    from centroidlab.gui.window import MainWindow

__all__ = ["open_window"]

_windows: set["MainWindow"] = set()
"""Keeps each window alive until it is closed, even if the caller lets go of it."""


def open_window(
    source: Source | Dataset | Experiment | ArrayLike | None = None, **settings: Any
) -> "MainWindow":
    """Show a window, and return it. Keywords are those of `Run`.

    Bad settings raise an `InputError`. In a script, call `QApplication.exec()` afterwards.
    """
    experiment = from_data_menu("iris") if source is None else experiment_of(source)
    builder = SceneBuilder()
    scene = builder.build(with_possible_k(with_flags(experiment, **settings)))
    application()
    from PySide6.QtCore import Qt

    from centroidlab.gui.window import MainWindow

    window = MainWindow(builder, scene)
    _windows.add(window)
    window.closed.connect(lambda: _windows.discard(window), Qt.ConnectionType.SingleShotConnection)
    window.show()
    window.saving.offer_recovery()
    return window


def run_window(experiment: Experiment, figures: Path | None) -> int:
    """The program itself: a window, until it is closed."""
    window = open_window(experiment)
    from PySide6.QtCore import Qt

    if figures is not None:
        window.exporting.record_into(figures)
    sys.excepthook = lambda kind, error, traceback: window.report_crash(error)
    window.closed.connect(application().quit, Qt.ConnectionType.QueuedConnection)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return application().exec()
