"""A thread for long work, so that the window never waits for it."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from centroidlab.algorithms.base.chunks import Cancelled, watched

QUICK = 0.012
"""Seconds. Work that takes less is waited for, so that its result is in the very next frame."""


@dataclass
class Job:
    work: Callable[[], Any]
    done: Callable[[Any], None]
    failed: Callable[[Exception], None]
    fraction: float | None = None
    is_cancelled: bool = False

    def run(self) -> Any:
        with watched(self._hear):
            return self.work()

    def _hear(self, fraction: float | None) -> None:
        if self.is_cancelled:
            raise Cancelled
        if fraction is not None:
            self.fraction = fraction


class Worker(QObject):
    """Runs one job at a time, and calls back on the GUI thread.

    Only the newest of the waiting jobs is kept. A cancelled job calls nothing back.
    """

    _finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "centroidlab-worker")
        self._running: tuple[Job, Future[Any], float] | None = None
        self._waiting: Job | None = None
        self._was_quick = True
        self._is_calling_back = False
        self._is_closed, self._closing = False, threading.Lock()
        self._finished.connect(self._collect, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._running is not None or self._waiting is not None

    @property
    def seconds(self) -> float:
        """How long the running job has taken so far."""
        return 0.0 if self._running is None else time.perf_counter() - self._running[2]

    @property
    def fraction(self) -> float | None:
        return None if self._running is None else self._running[0].fraction

    def submit(self, job: Job) -> None:
        if self._is_closed:
            return
        self._waiting = job
        if self._running is None:
            self._start_next()
            if self._was_quick and not self._is_calling_back:
                self.wait(QUICK)

    def wait(self, seconds: float | None) -> None:
        """Give the running job this long (None for ever), and call back at once if it is enough."""
        if self._running is not None:
            wait([self._running[1]], seconds)
            self._collect()

    def cancel(self) -> None:
        self._waiting = None
        if self._running is not None:
            self._running[0].is_cancelled = True

    def close(self) -> None:
        """Returns at once. A running job ends by itself, at its next checkpoint if it has one."""
        with self._closing:
            self._is_closed = True
        self.cancel()
        self._thread.shutdown(wait=False)
        if self._running is not None:
            _hold(*self._running[:2])
        self._running = None

    def _announce(self, future: Future[Any]) -> None:
        with self._closing:  # Once it is closed, Qt may delete this object at any moment.
            if not self._is_closed:
                self._finished.emit()

    def _start_next(self) -> None:
        if self._running is None and self._waiting is not None:
            job, self._waiting = self._waiting, None
            future = self._thread.submit(job.run)
            self._running = job, future, time.perf_counter()
            future.add_done_callback(self._announce)

    def _collect(self) -> None:
        if self._running is None or not self._running[1].done():
            return
        (job, future, began), self._running = self._running, None
        self._was_quick = time.perf_counter() - began < QUICK
        self._is_calling_back = True
        try:
            if job.is_cancelled:
                return
            if isinstance(error := future.exception(), Exception):
                job.failed(error)
            else:
                job.done(future.result())
        finally:
            self._is_calling_back = False
            self._start_next()


def _hold(job: Job, future: Future[Any]) -> None:
    """Keep a job alive until it ends, so that its widgets are destroyed on the GUI thread."""
    is_done = future.done()
    QTimer.singleShot(50, lambda: None if is_done else _hold(job, future))
