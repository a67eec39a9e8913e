"""Whole jobs through the command line, against the first release in the same environment.

Each is a fresh process, so its imports count, and so does loading Numba from a warm cache.
"""

import compileall
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from benchmarks.common import Row
from centroidlab.resources import load

RELEASED = "6aacd87"
CHECKOUT = Path(__file__).resolve().parents[1]
REPEATS = 3


def jobs() -> dict[str, str]:
    wine = shlex.quote(",".join(load("wine").columns[:12]))  # The most that the release takes.
    return {
        "Bernoulli EM on MNIST 70,000": "run mnist --rows all --algorithm bernoulli",
        "A GIF of K-means on Iris": "run iris --export out.gif",
        "A GIF of EM on Iris": "run iris --algorithm gaussian --export out.gif",
        "A GIF of K-means on 600 digits": "run mnist --export out.gif",
        "A PDF of EM on Iris": "run iris --algorithm gaussian --export out.pdf",
        "EM on the coffee photo": "run coffee --algorithm gaussian",
        "100 restarts of EM on Iris": "study restarts iris --algorithm gaussian",
        "100 restarts of K-means on 600 digits": "study restarts mnist",
        "100 restarts of Gaussian EM on 600 digits": "study restarts mnist --algorithm gaussian",
        "100 restarts of Bernoulli EM on 600 digits": "study restarts mnist --algorithm bernoulli",
        "EM on pairs of 12 wine columns": f"study pairs wine --algorithm gaussian --columns {wine}",
    }


def seconds(checkout: Path, job: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": folder}
        command = [sys.executable, str(checkout / "main.py"), *shlex.split(job)]
        began = perf_counter()
        subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, check=True)
        return perf_counter() - began


def compile_bytecode(checkout: Path) -> None:
    for package in ("algorithms", "resources", "gui"):
        compileall.compile_dir(checkout / package, quiet=1)


@contextmanager
def released_checkout() -> Iterator[Path]:
    """The release's files, for a while. It and this checkout both have their bytecode ready."""
    with tempfile.TemporaryDirectory() as folder:
        archive, released = Path(folder, "released.tar"), Path(folder, "released")
        subprocess.run(["git", "archive", "-o", archive, RELEASED], cwd=CHECKOUT, check=True)
        shutil.unpack_archive(archive, released)
        compile_bytecode(CHECKOUT)
        compile_bytecode(released)
        yield released


def measure() -> list[Row]:
    rows = []
    with released_checkout() as released:
        for work, job in jobs().items():
            # The two take turns, so that a busy moment on the machine falls on both.
            times = [(seconds(CHECKOUT, job), seconds(released, job)) for _ in range(REPEATS)]
            ours, theirs = map(min, zip(*times, strict=True))
            rows.append((work, f"release {RELEASED}", ours, theirs, 2))
    return rows
