"""Keeping the user's work: Save, the question before it is discarded, and recovery from a crash."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.backup import Backups, remove
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.dialogs.base import Role, ask, ask_for_path
from centroidlab.resources.experiment.archive import ChangedMeanwhile, Fingerprint, has_changed
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.experiment.work import Work, work_in
from centroidlab.resources.report.names import title_of

Action = Callable[[], object]


@dataclass(frozen=True)
class _File:
    """A .clab file, as this window last read or wrote it."""

    path: Path
    fingerprint: Fingerprint
    work: Work


class Saving(QObject):
    saved = Signal(Path)

    def __init__(self, window: QWidget, controller: Controller, folder: Path) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller
        self.worker = Worker(self)
        self._backups = Backups(self, controller, folder, self.unsaved)
        self._files: dict[object, _File] = {}
        """By document: each opened source has a file of its own, and replaces no other's."""
        self._on_disk: dict[Path, _File] = {}
        self._queue: deque[tuple[Experiment, Path | None]] = deque()
        """The save under way, then those that wait. With no path, it goes to its own file."""
        self._afterwards: Action | None = None
        controller.opened.connect(self._opened)
        self._opened(controller.experiment)

    def unsaved(self) -> list[Experiment]:
        """The experiments with unsaved work: any that Undo reaches, then the present one."""
        earlier = (replace(each, drawing=(), notes="") for each in self._controller.left_behind)
        return [
            each
            for each in (*earlier, self._controller.settled)
            if (work := work_in(each)) and not any(work <= f.work for f in self._on_disk.values())
        ]

    def save(self) -> None:
        self._save(self._controller.settled, None)

    def save_as(self) -> None:
        self._save_as(self._controller.settled, None)

    def unless_unsaved(self, go_on: Action) -> None:
        """Before an action that would discard unsaved work, ask the user. With none, just do it."""
        again = partial(self.unless_unsaved, go_on)
        if self._queue:
            self._afterwards = again
            return
        for key, file in list(self._on_disk.items()):
            if has_changed(file.path, file.fingerprint):
                del self._on_disk[key]
        if not (unsaved := self.unsaved()):
            go_on()
            return
        last = unsaved[-1]
        if last.document is self._controller.settled.document:
            text = _("Your work in {names} has not been saved.")
        else:
            text = _("Your earlier work in {names} has not been saved. Undo still reaches it.")
        names = ", ".join(f"“{title_of(each.dataset, each.source)[:60]}”" for each in unsaved[::-1])
        ask(
            self._window,
            text.format(names=names),
            (_("Save…"), Role.AcceptRole, partial(self._save, last, again)),
            (_("Discard it"), Role.DestructiveRole, go_on),
            (_("Cancel"), Role.RejectRole, lambda: None),
        )

    def offer_recovery(self) -> None:
        if copies := self._backups.orphans():
            ask(
                self._window,
                _("Centroid Lab ended with unsaved work."),
                (_("Bring it back"), Role.AcceptRole, partial(self._backups.recover, copies)),
                (_("Discard it"), Role.DestructiveRole, partial(remove, copies)),
                (_("Later"), Role.RejectRole, lambda: None),
            )

    def cancel(self) -> None:
        self._queue.clear()
        self._afterwards = None
        self.worker.cancel()

    def close(self) -> None:
        """Every save that was asked for is finished, however long it takes."""
        self._afterwards = None
        while self.worker.is_busy:
            self.worker.wait(None)
        self._backups.close()

    def _save(self, experiment: Experiment, then: Action | None) -> None:
        with_a_file = [*self._files, *(waiting.document for waiting, _path in self._queue)]
        if experiment.document in with_a_file:
            self._write(experiment, then, None)
        else:
            self._save_as(experiment, then)

    def _save_as(self, experiment: Experiment, then: Action | None) -> None:
        name = f"{experiment.source or Path(experiment.dataset.name).stem[:100]}.clab"
        filters = f"{_('Experiment')} (*.clab)"
        ask_for_path(self._window, _("Save"), partial(self._write, experiment, then), filters, name)

    def _write(self, experiment: Experiment, then: Action | None, path: Path | None) -> None:
        self._queue.append((experiment, path))
        self._afterwards = then or self._afterwards
        if len(self._queue) == 1:
            self._next()

    def _next(self) -> None:
        # Imported late, for a quick launch.
        from centroidlab.resources.experiment.saved import save

        if not self._queue:
            then, self._afterwards = self._afterwards, None
            if then is not None:
                then()
            return
        (experiment, path), expected = self._queue[0], None
        # With no path just confirmed by the user, overwrite only a file that has not changed.
        if path is None:
            file = self._files[experiment.document]
            path, expected = file.path, file.fingerprint
        write = partial(save, experiment, path, expected)
        self.worker.submit(Job(write, partial(self._written, path), partial(self._failed, path)))

    def _written(self, path: Path, fingerprint: Fingerprint) -> None:
        self._remember(self._queue.popleft()[0], path, fingerprint)
        self._controller.remarked.emit(_("Saved {files}.").format(files=path.name))
        self.saved.emit(path)
        self._next()

    def _failed(self, path: Path, error: Exception) -> None:
        """Later saves to the same file would fail too, so the question is about the newest."""
        experiment = self._queue.popleft()[0]
        then, self._afterwards = self._afterwards, None
        for later in list(self._queue):
            if later[0].document is experiment.document and later[1] is None:
                self._queue.remove(later)
                experiment = later[0]
        if isinstance(error, ChangedMeanwhile):
            text = _("“{file}” was changed elsewhere after you opened or saved it here.")
            ask(
                self._window,
                text.format(file=path.name),
                (_("Save as…"), Role.AcceptRole, partial(self._save_as, experiment, then)),
                (
                    _("Replace it"),
                    Role.DestructiveRole,
                    partial(self._write, experiment, then, path),
                ),
                (_("Cancel"), Role.RejectRole, lambda: None),
            )
        else:
            self._controller.tell(error)
        self._next()

    def _remember(self, experiment: Experiment, path: Path, fingerprint: Fingerprint) -> None:
        file = _File(path, fingerprint, work_in(experiment))
        self._files[experiment.document] = self._on_disk[path.resolve()] = file

    def _opened(self, experiment: Experiment) -> None:
        if experiment.origin is not None and experiment.saved_file is not None:
            self._remember(experiment, experiment.saved_file, experiment.origin.fingerprint)
