"""Work cut into chunks, shared among threads, and open to cancelling.

Chunks have fixed sizes and their results come back in order, so the number of threads never
changes a result. BLAS is held to one thread meanwhile, as its own split would change the sums.
"""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ContextDecorator, contextmanager
from functools import cache
from importlib import import_module
from typing import TypeVar

import numpy as np
from threadpoolctl import OpenBLASController, ThreadpoolController

from centroidlab.algorithms.base.arrays import Floats

T = TypeVar("T")
R = TypeVar("R")

CHUNK_CELLS = 2**17
"""Values in a chunk's largest array: 1 MB of float64, near enough to a core's own cache."""
LEAST_SHARED, LARGEST_SHARE = 2**25, 2**29
"""The least and the most operations to give one thread. Less is not worth waking it for, and more
would delay Cancel.
"""

# glibc hands freed blocks back to the system unless it has seen a larger one freed. Without this
# untouched array, each chunk's arrays would be paged in afresh, which can double the time.
np.empty(2**24, dtype=np.uint8)

Watcher = Callable[[float | None], None]
"""Hears how far a long job is, from 0 to 1 where that is known. It raises to cancel the job."""


class Cancelled(Exception):
    """Raised by a watcher to stop the job that it watches."""


class _ThisThread(threading.local):
    watcher: Watcher | None = None
    in_pool = False


_this_thread = _ThisThread()


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Send this thread's `checkpoint` calls to `watcher`."""
    outer, _this_thread.watcher = _this_thread.watcher, watcher
    try:
        yield
    finally:
        _this_thread.watcher = outer


def checkpoint(fraction: float | None = None) -> None:
    """A place where long work reports its progress and may be cancelled."""
    if _this_thread.watcher is not None:
        _this_thread.watcher(fraction)


@contextmanager
def stage(fraction: float) -> Iterator[None]:
    """One piece of a longer job. Checkpoints inside report `fraction`, not the piece's own."""
    checkpoint(fraction)
    outer = _this_thread.watcher
    with watched(lambda _: outer(fraction) if outer else None):
        yield


class _OneBlasThread(ContextDecorator):
    """Holds BLAS to one thread for as long as any of our threads is inside."""

    def __init__(self) -> None:
        self._blas = ThreadpoolController().select(user_api="blas")
        self._lock = threading.Lock()
        self._inside = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit = self._blas.limit(limits=1)
                # threadpoolctl would from now on ignore every thread but this one.
                OpenBLASController.clear_controlling_thread()
            self._inside += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.restore_original_limits()
                OpenBLASController.clear_controlling_thread()


one_blas_thread = _OneBlasThread()


@cache
def one_scipy_thread() -> _OneBlasThread:
    """SciPy brings a BLAS of its own, and loads it later. Use this inside `one_blas_thread`."""
    import_module("scipy.linalg")
    return _OneBlasThread()


def thread_count() -> int:
    """`CENTROIDLAB_THREADS` if it is a positive number, else the usable cores, up to 8."""
    if _this_thread.in_pool:
        return 1
    chosen = os.environ.get("CENTROIDLAB_THREADS", "")
    if chosen.isdecimal() and int(chosen) > 0:
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Keyed by process too, because a forked child inherits the pool but not its threads."""
    return ThreadPoolExecutor(
        threads, "centroidlab-chunks", lambda: setattr(_this_thread, "in_pool", True)
    )


def slices(count: int, size: int) -> list[slice]:
    """Cut `count` rows into pieces of `size`."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def row_chunks(count: int, width: int) -> list[slice]:
    """Chunks for work that needs `width` values for each row."""
    return slices(count, max(CHUNK_CELLS // max(width, 1), 128))


def plain_chunks(count: int, centres: Floats) -> list[slice]:
    """For a textbook function of rows and centres: small data whole, and large in bounded parts."""
    return slices(count, max(min(2**20 // max(centres.shape), 2**26 // centres.size), 128))


def shared_out(count: int, cost: int) -> list[slice]:
    """One large piece for each thread, of rows that take `cost` operations each.

    The pieces depend on the number of threads, so only work with no rounding may use them.
    """
    threads = min(thread_count(), 1 + count * cost // LEAST_SHARED)
    pieces = threads * (1 + count * cost // (threads * LARGEST_SHARE))
    return slices(count, -(-count // pieces))


def in_order(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """`map`, on all threads. Only a few results wait at a time, which bounds the memory."""
    if len(items) != 1:
        return _shared_among_threads(work, items)
    with one_blas_thread:  # Small data comes here many times a step, so this way is kept short.
        checkpoint()
        return iter([work(items[0])])


def _shared_among_threads(work: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    threads = thread_count()
    with one_blas_thread:
        if threads == 1:
            for item in items:
                checkpoint()
                yield work(item)
            return
        pool = _pool(threads - 1, os.getpid())
        queue: deque[tuple[T, Future[R]]] = deque()
        try:
            for item in items:
                if len(queue) == 4 * threads:
                    yield _next_result(work, queue)
                queue.append((item, pool.submit(work, item)))
            while queue:
                yield _next_result(work, queue)
        finally:  # After a cancel, nothing may go on working behind the caller's back.
            wait([future for _, future in queue if not future.cancel()])


def _next_result(work: Callable[[T], R], queue: deque[tuple[T, Future[R]]]) -> R:
    """Rather than sleep until it is ready, this thread takes on work that no other has begun."""
    for place in range(len(queue)):
        checkpoint()
        if queue[0][1].done():
            break
        item, future = queue[place]
        if future.cancel():
            done: Future[R] = Future()
            done.set_result(work(item))
            queue[place] = item, done
    result = queue[0][1].result()
    queue.popleft()
    return result


def for_each(work: Callable[[T], object], items: Sequence[T]) -> None:
    """Do `work` for its effect, such as filling a part of an array, on all threads."""
    deque(in_order(work, items), maxlen=0)
