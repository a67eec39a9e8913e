"""Every way in for data: the Open dialog, a drop, a paste, a recent file and a built-in name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.dialogs.base import ask_for_path
from centroidlab.gui.dialogs.reading import ReadingDialog
from centroidlab.gui.style.preferences import Preferences
from centroidlab.resources.experiment.choices import with_possible_k
from centroidlab.resources.experiment.experiment import Origin, is_saved_file
from centroidlab.resources.reading import SUFFIXES, Pasted
from centroidlab.resources.reading.options import PICTURES
from centroidlab.resources.sources import open_source


def source_in(data: QMimeData | None) -> Path | Pasted | None:
    """What a drag or the clipboard holds: a file, or text from a spreadsheet."""
    if data is None:
        return None
    if files := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]:
        return Path(files[0])
    return Pasted(data.text()) if data.text().strip() and not data.hasUrls() else None


class Opening(QObject):
    offered = Signal(str, object)
    """A button for the message that is showing, and what it does."""

    def __init__(
        self,
        window: QWidget,
        controller: Controller,
        preferences: Preferences,
        unless_unsaved: Callable[[Callable[[], None]], None],
    ) -> None:
        super().__init__(window)
        self._window, self._controller, self._preferences = window, controller, preferences
        self._unless_unsaved = unless_unsaved
        self._attempt: Origin | None = None
        controller.arrived.connect(self._opened)
        # Queued, so that the message is up before a button is added to it.
        controller.refused.connect(self._offer_correction, Qt.ConnectionType.QueuedConnection)

    def choose_file(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (".clab", ".lesson", *SUFFIXES))
        filters = f"{_('Data, experiments and lessons')} ({patterns});;{_('All files')} (*)"
        ask_for_path(self._window, _("Open"), self.open, filters)

    def choose_folder(self) -> None:
        ask_for_path(self._window, _("Open a folder of images"), self.open, None)

    def paste(self) -> None:
        if (source := source_in(QGuiApplication.clipboard().mimeData())) is None:
            self._controller.refuse(_("The clipboard holds no table and no file."))
        else:
            self.open(source)

    def open_named(self, name: str) -> None:
        self._controller.open(partial(open_source, name))

    def open(self, source: Path | Pasted) -> None:
        read = partial(self._read, Origin(source))
        if isinstance(source, Path) and is_saved_file(source):
            self._unless_unsaved(read)  # It brings its own drawing and notes.
        else:
            read()

    def check_reading(self) -> None:
        experiment = self._controller.experiment
        if experiment.origin is not None:
            self._correct(experiment.origin)

    def _offer_correction(self) -> None:
        """After a refusal: a table that could not be read may only need an option."""
        attempt, self._attempt = self._attempt, None
        source = attempt and attempt.source
        is_table = (
            isinstance(source, Path)
            and source.is_file()
            and source.suffix.lower() not in (*PICTURES, ".clab", ".lesson")
        )
        if attempt is not None and (is_table or isinstance(source, Pasted)):
            self.offered.emit(_("Choose how to read it…"), partial(self._correct, attempt))

    def _correct(self, origin: Origin) -> None:
        ReadingDialog(self._window, self._controller, origin, self._read)

    def _read(self, origin: Origin) -> None:
        self._attempt = origin
        self._controller.open(lambda: with_possible_k(open_source(origin.source, origin.options)))

    def _opened(self) -> None:
        attempt, self._attempt = self._attempt, None
        experiment = self._controller.experiment
        if attempt is None or not isinstance(attempt.source, Path):
            return
        if experiment.lesson or experiment.origin == attempt:
            self._preferences.add_recent(attempt.source)
