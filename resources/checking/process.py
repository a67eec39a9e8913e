"""A student's code in a process of its own, with limits on time and memory. It is no sandbox.

The limits are kept by watching the process. `RLIMIT_AS` would be simpler, but Windows has no such
limit and macOS refuses to set it.
"""

import linecache
import os
import pickle
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

import psutil

from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.language import _
from centroidlab.resources.checking.source import read_source
from centroidlab.resources.checking.tasks import TASKS, Task, Values

PROCESSOR_SECONDS, CLOCK_SECONDS = 8.0, 20.0
"""A busy computer stretches only the second, which is there for code that sleeps or waits."""
MOST_BYTES = 2**30

ENVIRONMENT = {
    "MPLBACKEND": "Agg",  # `plt.show()` must not wait for a window to be closed.
    "OMP_NUM_THREADS": "1",  # Idle threads spin, which would count as the student's time.
    "OPENBLAS_NUM_THREADS": "1",
}
Functions = Mapping[str, Callable[..., Any]]


@dataclass(frozen=True)
class Outcome:
    """What came of loading the code, or of one call."""

    values: Values = ()
    changed: Sequence[int] = ()
    """Which of its arguments the function changed."""
    printed: str = ""
    problem: str = ""
    """Why there are no values, in words."""
    mistake: str = "error"
    """With a problem: "error" or "timeout"."""
    is_fatal: bool = False
    """The process is gone."""


class Process:
    """Use it in `closing`. It starts when it is needed, and again after it has died."""

    def __init__(self, code: Path | Functions) -> None:
        self._code = code
        self._child: subprocess.Popen[bytes] | None = None
        self._family: set[psutil.Process] = set()
        self._began = self._used_before = 0.0
        self._asking: Thread | None = None

    def load(self, name: str = "") -> Outcome:
        """Its values are the names of the functions. Of a notebook's, only `name` is loaded."""
        request: tuple[Any, ...]
        if isinstance(self._code, Path):
            path = self._code.absolute()
            request = "load_file", str(path), read_source(path), list(TASKS)
        else:
            try:
                request = "load_function", name, _pickled(self._code[name]), sys.path
            except (TypeError, pickle.PicklingError) as error:
                text = _("It uses something that cannot be sent to another process: {cause}")
                return Outcome(problem=text.format(cause=error))
        if self._child is None:
            self._start()
        self.restart_clock()
        return self._ask(request)

    @property
    def is_running(self) -> bool:
        return self._child is not None

    def restart_clock(self) -> None:
        """The calls from here on share one allowance of time."""
        self._began, self._used_before = time.monotonic(), self._usage()[0]

    def call(self, task: Task, arguments: Values) -> Outcome:
        return self._ask(("call", task.name, arguments, len(task.outputs)))

    def close(self) -> int:
        """Ends the process and any that it has started. Returns its exit status."""
        if (child := self._child) is None:
            return 0
        self._usage()
        if sys.platform != "win32":  # The group also has those whose own parent has ended.
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        for member in self._family:
            with suppress(psutil.Error):
                member.kill()
        self._child, self._family = None, set()
        if self._asking:
            self._asking.join(2)
        if self._asking and not self._asking.is_alive():  # Or closing would wait for that thread.
            for pipe in filter(None, (child.stdin, child.stdout)):
                with suppress(OSError):
                    pipe.close()
        return child.wait()

    def _start(self) -> None:
        script = Path(__file__).with_name("child.py")
        self._child = subprocess.Popen(
            # -P keeps the script's own folder out of the student's imports.
            [sys.executable, "-P", script, str(os.getpid()), str(CLOCK_SECONDS + 5)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | ENVIRONMENT,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._root = psutil.Process(self._child.pid)

    def _usage(self) -> tuple[float, int]:
        """Processor seconds and bytes, with all that it started: on Windows, Python itself."""
        with suppress(psutil.Error):
            self._family |= {self._root, *self._root.children(recursive=True)}
        seconds, size = 0.0, 0
        for member in self._family:
            with suppress(psutil.Error):
                seconds += sum(member.cpu_times()[:2])
                size += member.memory_info().rss
        return seconds, size

    def _ask(self, request: tuple[Any, ...]) -> Outcome:
        replies = SimpleQueue[dict[str, Any] | None]()
        self._asking = Thread(target=_exchange, args=(self._child, request, replies), daemon=True)
        self._asking.start()
        while True:
            checkpoint()
            with suppress(Empty):
                reply = replies.get(timeout=0.05)
                break
            if (stopped := self._past_a_limit()) is not None:
                self.close()
                return stopped
        if reply is None:
            text = _("Python itself stopped, with exit status {status}.")
            return Outcome(problem=text.format(status=self.close()), is_fatal=True)
        problem = _error_text(*reply.pop("error")) if "error" in reply else ""
        return Outcome(**reply, problem=problem)

    def _past_a_limit(self) -> Outcome | None:
        seconds, size = self._usage()
        if size > MOST_BYTES:
            text = _("It took over {size:,} MB of memory. Look for a list that grows without end.")
            return Outcome(problem=text.format(size=MOST_BYTES >> 20), is_fatal=True)
        is_late = time.monotonic() - self._began > CLOCK_SECONDS
        if is_late or seconds - self._used_before > PROCESSOR_SECONDS:
            text = _("It did not finish in {seconds:g} seconds. Look for a loop that never ends.")
            text = text.format(seconds=CLOCK_SECONDS if is_late else PROCESSOR_SECONDS)
            return Outcome(problem=text, mistake="timeout", is_fatal=True)
        return None


def _exchange(child: Any, request: object, replies: SimpleQueue[Any]) -> None:
    """On a thread, since a pipe has no time limit. None says that the process has ended."""
    try:
        pickle.dump(request, child.stdin)
        child.stdin.flush()
        replies.put(pickle.load(child.stdout))
    except (OSError, EOFError, ValueError, pickle.UnpicklingError):
        replies.put(None)


def _pickled(function: Callable[..., Any]) -> bytes:
    """The function as it is now, with the variables and the other functions that it uses."""
    import cloudpickle

    if (module := sys.modules.get(getattr(function, "__module__", ""))) is None:
        return bytes(cloudpickle.dumps(function))
    cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(function))
    finally:
        cloudpickle.unregister_pickle_by_value(module)


def _error_text(kind: str, message: str, place: tuple[str, int | None, str] | None) -> str:
    text = {
        "NotImplementedError": _("It is not written yet."),
        "SystemExit": _("It calls exit(), which ends the whole program."),
        "EOFError": _("It waits for input(), and nobody is there to type."),
    }.get(kind, f"{kind}: {message}".removesuffix(": "))
    if place is None or place[1] is None:
        return text
    file, number = Path(place[0]), place[1]
    linecache.checkcache(place[0])
    where = _("Line {number}").format(number=number)
    # A notebook's cell has no name, so there the function's is given.
    where += f" ({file.name if file.is_file() else place[2]})"
    line = linecache.getline(place[0], number).strip()[:200]
    return f"{text}\n{where}" + f": {line}" * bool(line)
