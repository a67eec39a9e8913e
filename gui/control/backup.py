"""Copies of unsaved work in the preferences folder, and bringing them back after a crash.

A window's copies are `unsaved-NAME.N.clab`, one for each source that has such work. It holds
`unsaved-NAME.lock` meanwhile, so copies whose lock is free have lost their window.
"""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.scene.frame import Scene
from centroidlab.resources.experiment.choices import from_data_menu, with_work_of
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.experiment.work import Work, bytes_in, work_in, work_on_data
from centroidlab.resources.report.exports import write_experiment
from centroidlab.resources.sources import open_source

BACKUP_MS = 1000
BYTES_AT_A_TIME = 10**7
"""More data than this is copied only if the work needs it, and less often in proportion."""


class Backups(QObject):
    def __init__(
        self,
        parent: QObject,
        controller: Controller,
        folder: Path,
        unsaved: Callable[[], list[Experiment]],
    ) -> None:
        super().__init__(parent)
        self._controller, self._folder, self._unsaved = controller, folder, unsaved
        self._worker = Worker(self)
        name = f"unsaved-{secrets.token_hex(6)}"
        self._lock = _lock_on(folder / name)
        paths = (folder / f"{name}.{number:06}.clab" for number in count())
        self._paths: dict[object, Path] = defaultdict(paths.__next__)
        """By document."""
        self._written: dict[Path, Work] = {}
        self._recovering: dict[object, Path] = {}
        self._timer = QTimer(self, interval=BACKUP_MS)
        self._timer.timeout.connect(self._back_up)
        self._timer.start()
        controller.shown.connect(self._take_over)

    def orphans(self) -> list[Path]:
        """The copies, oldest first, of one window that ended without closing."""
        for copy in sorted(self._folder.glob("unsaved-*.clab")):
            if (lock := _lock_on(copy)).tryLock(0):
                lock.unlock()
                name = _window_of(copy)
                return sorted(p for p in self._folder.glob("*.clab") if _window_of(p) == name)
        return []

    def recover(self, copies: list[Path]) -> None:
        """The last is shown, and Undo reaches the others."""

        def read() -> list[Experiment]:
            found = {copy: open_source(copy) for copy in copies}
            self._recovering = {each.document: copy for copy, each in found.items()}
            return [
                replace(each, origin=None, only_copy=None if each.source else object())
                for each in found.values()
            ]

        self._controller.adjust(lambda now: replace(now, student=None))  # No code runs on them.
        self._controller.open_all(read)

    def close(self) -> None:
        """The user has saved the work, or let it go."""
        self._timer.stop()
        self._worker.cancel()
        # Wait for a write in progress, which could otherwise put a copy back after its removal.
        self._worker.wait(None)
        self._keep_only(())

    def _take_over(self, scene: Scene) -> None:
        """Once recovered work is on screen, its copies are this window's to keep up."""
        if scene.experiment.document in self._recovering:
            self._lock.tryLock(0)
            for document, copy in self._recovering.items():
                with suppress(OSError):
                    self._written[copy.replace(self._paths[document])] = Work()
            self._recovering = {}

    def _back_up(self) -> None:
        if self._worker.is_busy or self._controller.is_opening:
            return
        wanted = {self._paths[each.document]: each for each in self._unsaved()}
        changed = {p: each for p, each in wanted.items() if work_in(each) != self._written.get(p)}
        self._written |= {path: work_in(each) for path, each in changed.items()}
        copies = {path: _lightened(each) for path, each in changed.items()}
        size = sum(bytes_in(each.dataset) for each in copies.values() if not each.source)
        self._timer.setInterval(round(BACKUP_MS * max(1, size / BYTES_AT_A_TIME)))
        if not copies:
            self._keep_only(wanted)
            return
        with suppress(OSError):  # Then the write fails too, and says why.
            self._folder.mkdir(parents=True, exist_ok=True)
        self._lock.tryLock(0)

        def write() -> None:
            for path, experiment in copies.items():
                write_experiment(experiment, path)

        tidy = partial(self._keep_only, list(wanted))
        self._worker.submit(Job(write, lambda nothing: tidy(), self._controller.tell))

    def _keep_only(self, wanted: Iterable[Path]) -> None:
        remove(needless := self._written.keys() - wanted)
        self._written = {p: work for p, work in self._written.items() if p not in needless}
        if not self._written:
            self._lock.unlock()


def remove(copies: Iterable[Path]) -> None:
    for copy in copies:
        with suppress(OSError):  # On Windows a scanner may hold it. It is then offered once more.
            copy.unlink()


def _lightened(experiment: Experiment) -> Experiment:
    """The experiment without its large data, which a drawing and notes do not need."""
    is_large = not experiment.source and bytes_in(experiment.dataset) > BYTES_AT_A_TIME
    is_needless = is_large and not work_on_data(experiment)
    return with_work_of(experiment, from_data_menu("iris")) if is_needless else experiment


def _window_of(copy: Path) -> str:
    return copy.name.partition(".")[0]


def _lock_on(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_name(f"{_window_of(copy)}.lock")))
    lock.setStaleLockTime(0)  # A lock is stale when its process is gone, however old it is.
    return lock
