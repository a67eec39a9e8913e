"""The script of the process that a student's code runs in. `process.py` starts and watches it.

It answers each pickled request on its standard input with a pickled dict on its standard output.
It imports nothing of Centroid Lab, so it starts quickly, and it never sees the expected values.
"""

import faulthandler
import io
import os
import pickle
import reprlib
import sys
import sysconfig
import threading
import traceback
from collections.abc import Callable
from importlib.machinery import FileFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import psutil

LIBRARIES = (__file__, "<frozen", *map(sysconfig.get_path, ("stdlib", "purelib", "platlib")))
functions: dict[str, Callable[..., Any]] = {}


class Tail(io.BytesIO):
    """Keeps only the end of what is printed, so that a flood costs no memory."""

    end = b""

    def write(self, data: Any) -> int:
        self.end = (self.end + bytes(data[-400:]))[-400:]
        return len(data)


class UncachedLoader(SourceFileLoader):
    """A cached module can miss an edit made within the second, and litters the student's folder."""

    def set_data(self, *arguments: Any, **keywords: Any) -> None:
        pass


def load_file(path: str, source: bytes | str, names: list[str]) -> dict[str, Any]:
    """Like an import, so `if __name__ == "__main__":` is skipped. Modules beside it are found."""
    folder = str(Path(path).parent)
    os.chdir(folder)
    sys.path.insert(0, folder)
    sys.path_importer_cache[folder] = FileFinder(folder, (UncachedLoader, [".py"]))
    sys.argv = [path]
    module = sys.modules["student"] = ModuleType("student")
    module.__file__ = path
    exec(compile(source, path, "exec"), vars(module))
    functions.update({n: vars(module)[n] for n in names if callable(vars(module).get(n))})
    return {"values": list(functions)}


def load_function(name: str, pickled: bytes, search_path: list[str]) -> dict[str, Any]:
    sys.path[:] = search_path
    functions[name] = pickle.loads(pickled)
    return {"values": list(functions)}


def call(name: str, arguments: list[Any], outputs: int) -> dict[str, Any]:
    given = [argument.copy() for argument in arguments]
    returned = functions[name](*given)
    parts = returned if outputs > 1 and isinstance(returned, tuple | list) else [returned]
    if len(parts) != outputs:
        parts = [returned]
    changed = [i for i, old in enumerate(arguments) if not np.array_equal(old, given[i])]
    return {"values": [as_array(part) for part in parts], "changed": changed}


def as_array(value: Any) -> Any:
    """Any table of numbers becomes an array of floats, and anything else a short description."""
    try:
        array = np.asarray(value)
        if value is not None and array.dtype.kind in "biufO" and array.size <= 10**7:
            return array.astype(float)
    except (TypeError, ValueError):
        pass
    return reprlib.repr(value)


def described(error: BaseException) -> dict[str, Any]:
    """The error, and the last line of the student's own on the way to it."""
    frames = traceback.extract_tb(error.__traceback__)
    places = [(frame.filename, frame.lineno, frame.name) for frame in frames]
    text = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places, text = [(error.filename, error.lineno, "")], error.msg
    own = [place for place in places if not place[0].startswith(LIBRARIES)]
    return {"error": (type(error).__name__, text[:400], own[-1] if own else None)}


def end_with(parent: int) -> None:
    try:
        psutil.Process(parent).wait()
    finally:
        os._exit(1)


def serve(parent: int, longest: float) -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1):  # The student's `input` and `print` must not reach the two pipes.
        os.dup2(nothing, stream)
    threading.Thread(target=end_with, args=[parent], daemon=True).start()
    tail = Tail()
    sys.stdout = io.TextIOWrapper(tail, "utf-8", "replace", write_through=True)
    actions: dict[str, Any] = {each.__name__: each for each in (load_file, load_function, call)}
    while True:
        action, *arguments = pickle.load(requests)
        # If the parent is killed, this ends even a loop in C, which would keep `end_with` waiting.
        faulthandler.dump_traceback_later(longest, exit=True, file=nothing)
        tail.end = b""
        try:
            reply = actions[action](*arguments)
        except BaseException as error:  # `sys.exit` too.
            reply = described(error)
        faulthandler.cancel_dump_traceback_later()
        pickle.dump(reply | {"printed": tail.end.decode(errors="replace")}, replies)
        replies.flush()


if __name__ == "__main__":
    serve(int(sys.argv[1]), float(sys.argv[2]))
