"""The window. Importing this package does not load Qt; calling its functions does."""

import signal
import sys
from collections.abc import Callable
from contextlib import ExitStack
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from centroidlab.algorithms import Dataset, Run
from centroidlab.gui.app import application, qt_in_use
from centroidlab.gui.launch import LONGEST_WAIT, Launch
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.resources.experiment.choices import from_data_menu, with_possible_k
from centroidlab.resources.experiment.experiment import Experiment, StudentFile
from centroidlab.resources.experiment.opening import Source
from centroidlab.resources.experiment.work import as_given
from centroidlab.resources.sources import experiment_of, with_flags

if TYPE_CHECKING:
    from centroidlab.gui.window import MainWindow

__all__ = ["open_window", "show"]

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


class NotebookPage:
    def __init__(self, html: str) -> None:
        self.html = html
        """The whole page, as `--export` writes it."""

    def _repr_html_(self) -> str:
        """In a frame, so that the page and the notebook leave each other alone."""
        look = 'style="width: 100%; height: 740px; border: 0"'
        rights = 'sandbox="allow-scripts" title="Centroid Lab"'
        return f'<iframe {rights} {look} srcdoc="{escape(self.html)}"></iframe>'


def show(run: Run | Source | Dataset | Experiment | ArrayLike, **settings: Any) -> NotebookPage:
    """The web page of a run, for a notebook's cell to end with. It needs no display.

    It also takes whatever `open_window` takes, such as the name of a lesson.
    """
    from centroidlab.gui.headless import web_page

    if isinstance(run, Run):
        run = Experiment(run.data.dataset, run.settings, edits=run.edits)
    experiment = with_flags(experiment_of(run), **settings)
    with qt_in_use(needs_screen=False):
        return NotebookPage(web_page(SceneBuilder(), experiment))


def run_window(
    read: Callable[[], Experiment], figures: Path | None, code: StudentFile | None = None
) -> int:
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
    # Let go of the first data, which would otherwise stay in memory until the program ends.
    del launch, scene
    from PySide6.QtCore import Qt

    if code is not None:
        window.checking.compare(code.path)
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
