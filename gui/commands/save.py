"""Keeping the user's work: Save, the question before it is discarded, and recovery from a crash."""

import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.dialogs.base import Role, ask, ask_for_path
from centroidlab.resources.experiment.choices import from_data_menu, with_work_of
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.report.exports import write_experiment
from centroidlab.resources.sources import open_source

BACKUP_MS = 1000
LARGEST_BACKUP = 10**7
"""Bytes of data. With more, a backup holds only the drawing and the notes."""
Work = tuple[object, str]


def _work(experiment: Experiment) -> Work:
    """What cannot be had again by choosing settings."""
    return experiment.drawing, experiment.notes


class Saving(QObject):
    saved = Signal(Path)

    def __init__(self, window: QWidget, controller: Controller, folder: Path) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller
        self.worker, self._backer = Worker(self), Worker(self)
        self._files: dict[object, Path] = {}
        """By document."""
        self._on_disk: dict[Path, Work] = {}
        self._backed_up: Work | None = None
        self._recovering: tuple[Experiment, Path] | None = None
        self._backup = folder / f"unsaved-{secrets.token_hex(6)}.clab"
        self._lock = _lock_on(self._backup)
        self._timer = QTimer(self, interval=BACKUP_MS)
        self._timer.timeout.connect(self._back_up)
        self._timer.start()
        controller.opened.connect(self._opened)
        self._opened(controller.experiment)

    @property
    def _experiment(self) -> Experiment:
        return self._controller.settled

    @property
    def has_unsaved_work(self) -> bool:
        work = _work(self._experiment)
        return any(work) and work not in self._on_disk.values()

    def save(self, then: Callable[[], object] | None = None) -> None:
        """Each opened source is an experiment of its own, which must not replace another's file."""
        if (path := self._files.get(self._experiment.document)) is not None:
            self._write(path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        name = f"{self._experiment.source or Path(self._experiment.dataset.name).stem}.clab"
        filters = f"{_('Experiment')} (*.clab)"
        ask_for_path(self._window, _("Save"), partial(self._write, then=then), filters, name)

    def unless_unsaved(self, go_on: Callable[[], object]) -> None:
        """Do what would discard the drawing and the notes, once that is safe or agreed to."""
        if not self.has_unsaved_work:
            go_on()
            return
        ask(
            self._window,
            _("Your drawing or notes have not been saved."),
            (_("Save…"), Role.AcceptRole, partial(self.save, go_on)),
            (_("Discard them"), Role.DestructiveRole, go_on),
            (_("Cancel"), Role.RejectRole, lambda: None),
        )

    def offer_recovery(self) -> None:
        """A backup whose lock is free belongs to a window that ended without closing."""
        for backup in sorted(self._backup.parent.glob("unsaved-*.clab")):
            if (lock := _lock_on(backup)).tryLock(0):
                lock.unlock()
                ask(
                    self._window,
                    _("Centroid Lab ended with an unsaved drawing or notes."),
                    (_("Bring them back"), Role.AcceptRole, partial(self._recover, backup)),
                    (
                        _("Discard them"),
                        Role.DestructiveRole,
                        partial(_remove, backup),
                    ),
                    (_("Later"), Role.RejectRole, lambda: None),
                )
                return

    def close(self) -> None:
        """The user has saved the work, or let it go."""
        self._timer.stop()
        self._backer.close()
        self._drop_backup()

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        experiment = self._experiment

        def written(nothing: None) -> None:
            self._remember(experiment, path)
            self._controller.remarked.emit(_("Saved {files}.").format(files=path.name))
            self.saved.emit(path)
            if then is not None:
                then()

        self.worker.submit(
            Job(partial(write_experiment, experiment, path), written, self._controller.tell)
        )

    def _remember(self, experiment: Experiment, path: Path) -> None:
        self._files[experiment.document], self._on_disk[path.resolve()] = path, _work(experiment)

    def _opened(self, experiment: Experiment) -> None:
        if experiment.saved_file is not None:
            self._remember(experiment, experiment.saved_file)
        elif self._recovering is not None and self._recovering[0] is experiment:
            self._lock.tryLock(0)
            with suppress(OSError):  # From here on the work is this window's to back up.
                self._recovering[1].replace(self._backup)

    def _recover(self, backup: Path) -> None:
        def read() -> Experiment:
            self._recovering = replace(open_source(backup), origin=None), backup
            return self._recovering[0]

        self._controller.open(read)

    def _back_up(self) -> None:
        experiment = self._experiment
        if self._backer.is_busy or self._controller.is_opening:
            return
        if not self.has_unsaved_work:
            self._drop_backup()
        elif _work(experiment) != self._backed_up:
            self._backed_up = _work(experiment)
            dataset = experiment.dataset
            if not experiment.source and (dataset.photo or dataset.values.nbytes > LARGEST_BACKUP):
                experiment = with_work_of(experiment, from_data_menu("iris"))
            with suppress(OSError):  # Then the write fails too, and says why.
                self._backup.parent.mkdir(parents=True, exist_ok=True)
            self._lock.tryLock(0)
            write = partial(write_experiment, experiment, self._backup)
            self._backer.submit(Job(write, lambda nothing: None, self._controller.tell))

    def _drop_backup(self) -> None:
        self._backed_up = None
        if self._lock.isLocked():
            _remove(self._backup)
            self._lock.unlock()


def _remove(backup: Path) -> None:
    with suppress(OSError):  # On Windows a scanner may hold it. It is then offered once more.
        backup.unlink()


def _lock_on(backup: Path) -> QLockFile:
    lock = QLockFile(str(backup.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # A lock is stale when its process is gone, however old it is.
    return lock
