"""Starting Qt, or saying in plain words why it cannot start."""

import ctypes
import gc
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.report.sentences import error_text

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

DEBIAN_PACKAGES = (
    "libegl1 libgl1 libx11-6 libxkbcommon0 libfontconfig1 libfreetype6 libglib2.0-0 libdbus-1-3 "
    "libxkbcommon-x11-0 libx11-xcb1 libxcb1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 "
    "libxcb-image0 libxcb-util1 libxcb-randr0 libxcb-render0 libxcb-render-util0 libxcb-shape0 "
    "libxcb-shm0 libxcb-sync1 libxcb-xfixes0 libxcb-xkb1"
)
_uses, _borrowed = 0, ExitStack()


def application(needs_screen: bool = True) -> "QApplication":
    """The QApplication, made if there is none. Pictures can be drawn without a screen."""
    try:
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise _missing_library(error) from error
    app = QApplication.instance()
    return app if isinstance(app, QApplication) else _started(needs_screen)


@contextmanager
def qt_in_use(needs_screen: bool = True) -> Iterator[None]:
    """Around a window's life, or an export. After the last use, Python is as it was found."""
    global _uses
    application(needs_screen)
    if not _uses:
        _borrowed.enter_context(_borrowed_collector())
    _uses += 1
    try:
        yield
    finally:
        _uses -= 1
        if not _uses:
            _borrowed.close()


def _started(needs_screen: bool) -> "QApplication":
    from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication

    from centroidlab.gui.style.theme import icon

    platform, arguments = os.environ.get("QT_QPA_PLATFORM", ""), ["centroidlab"]
    if not needs_screen and sys.platform == "linux":  # Elsewhere, offscreen finds no fonts.
        arguments += ["-platform", "offscreen"]
    elif sys.platform == "linux" and platform in ("", "xcb"):
        if not os.environ.get("DISPLAY") and (platform or not os.environ.get("WAYLAND_DISPLAY")):
            raise _no_display("DISPLAY is not set")
        if not os.environ.get("WAYLAND_DISPLAY"):
            # Qt would blame libxcb-cursor0 whatever is missing. The loader names the real one.
            plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
            try:
                ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
            except OSError as error:
                raise _missing_library(error) from error
    heard: list[str] = []

    def hear(kind: QtMsgType, context: object, message: str) -> None:
        heard.append(message.splitlines()[0] if message else "")
        if kind == QtMsgType.QtFatalMsg:  # Qt aborts when this returns, out of `except`'s reach.
            print(error_text(_no_display(heard[0].strip())), file=sys.stderr, flush=True)
            os._exit(2)

    qInstallMessageHandler(hear)
    app = QApplication(arguments)
    if needs_screen:  # Without one, Qt would remark on every window feature that it lacks.
        qInstallMessageHandler(None)
    app.setApplicationName("Centroid Lab")
    app.setStyle("Fusion")
    app.setWindowIcon(icon("app"))  # Also for the Dock on macOS.
    # Without an id of its own, the taskbar shows the window under Python's name and icon.
    if sys.platform == "win32":
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID("CentroidLab.Window")
    return app


@contextmanager
def _borrowed_collector() -> Iterator[None]:
    """Collect cycles on the GUI thread only: on a worker, destroying a Qt object can deadlock."""
    was_on, interval = gc.isenabled(), sys.getswitchinterval()
    # Switch it off before the import, as collecting during it adds a tenth to the launch time.
    gc.disable()
    from pyqtgraph.util.garbage_collector import GarbageCollector

    was_frozen = gc.get_freeze_count() > 1000  # Python 3.12 itself freezes a few hundred objects.
    collector = GarbageCollector(interval=1.0)
    sys.setswitchinterval(0.001)  # The GUI thread gets its turn from a busy worker sooner.
    if not was_frozen:
        # Imported modules never become garbage. Freezing them keeps each collection short.
        gc.freeze()
    try:
        yield
    finally:
        with suppress(RuntimeError):  # A script may end with a window open, and Qt gone.
            collector.timer.stop()
        # Collect on this thread now, before one of the caller's threads can come upon Qt's garbage.
        gc.collect()
        if not was_frozen:
            gc.unfreeze()
        sys.setswitchinterval(interval)
        if was_on:
            gc.enable()


def _no_display(cause: str) -> InputError:
    return InputError(
        N_(
            "There is no display to open the window on ({cause}). Start it from a desktop or "
            "through `ssh -X`, or print a run with `centroidlab run iris`."
        ),
        cause=cause,
    )


def _missing_library(error: Exception) -> InputError:
    if library := re.search(r"lib[\w.+-]+\.so[\d.]*(?=: )", str(error)):
        return InputError(
            N_(
                "Qt needs the system library {library}, which is missing. On Debian or Ubuntu: "
                "sudo apt-get install {packages}"
            ),
            library=library[0],
            packages=DEBIAN_PACKAGES,
        )
    return InputError(
        N_("Qt could not be loaded ({cause}). Install Centroid Lab again, with `pip install .`"),
        cause=error,
    )
