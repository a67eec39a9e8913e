"""The window: launch and first frame against Orange, and frame times against their budgets."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmarks.common import Row
from benchmarks.jobs import CHECKOUT, compile_bytecode

ORANGE_PACKAGES = ("Orange3", "Orange3-Educational", "PyQt5", "PyQtWebEngine")
GESTURES = ("play", "scrub", "pan", "zoom", "drag")
EM = {"algorithm": "gaussian", "iterations": 40}
CASES = {
    "Iris, EM": ("iris", "scatter", EM | {"start": "partition"}),
    "10,000, K-means": ("uniform", "scatter", {"rows": 10_000, "k": 10}),
    "70,000, K-means": ("uniform", "scatter", {"rows": 70_000, "k": 10}),
    "70,000, EM": ("blobs", "scatter", EM | {"rows": 70_000, "k": 10}),
    "1,000,000, K-means": ("uniform", "scatter", {"rows": 1_000_000, "k": 10}),
    "1,000,000, EM": (
        "blobs",
        "scatter",
        EM | {"rows": 1_000_000, "k": 10, "iterations": 300, "tolerance": 0},
    ),
    "MNIST tiles, K-means": ("mnist", "tiles", {"rows": "all"}),
    "MNIST tiles, EM": ("mnist", "tiles", EM | {"rows": "all", "algorithm": "bernoulli"}),
    "MNIST scatter, K-means": ("mnist", "scatter", {"rows": "all"}),
}


def printed(*command: str, platform: str = "offscreen") -> str:
    """The last line that a process prints, with a folder and preferences of its own."""
    if platform == "xcb":
        command = ("xvfb-run", "-a", "-s", "-screen 0 1600x1000x24", *command)
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"QT_QPA_PLATFORM": platform, "XDG_CONFIG_HOME": folder}
        environment.pop("PYTHONDONTWRITEBYTECODE", None)  # A user's libraries are compiled.
        environment["PYTHONPATH"] = str(CHECKOUT)
        done = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, check=False
        )
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout.splitlines()[-1]


def orange() -> list[str]:
    """Orange needs Qt 5, so it has an environment of its own: `ORANGE_PYTHON`, or one from uv."""
    script = str(Path(__file__).with_name("window_orange.py"))
    if python := os.environ.get("ORANGE_PYTHON"):
        return [python, script]
    packages = [word for package in ORANGE_PACKAGES for word in ("--with", package)]
    uv = [os.environ.get("UV", "uv"), "run", "--isolated", "--no-project", "--compile-bytecode"]
    return [*uv, *packages, "python", script]


def job_command(checkout: Path, *words: str) -> list[str]:
    return [sys.executable, "-m", "benchmarks.window_job", str(checkout / "main.py"), *words]


def launches(*commands: list[str]) -> list[float]:
    """The best of five for each. They take turns, so that a busy moment falls on all."""

    def once(command: list[str]) -> float:
        began = time.time()
        return float(printed(*command)) - began

    return [min(each) for each in zip(*([*map(once, commands)] for _ in range(5)), strict=True)]


def probe(what: str, case: str, platform: str = "offscreen") -> Any:
    command = sys.executable, "-m", "benchmarks.window_probe", what, json.dumps(CASES[case])
    return json.loads(printed(*command, platform=platform))


def print_frames(platform: str) -> None:
    print(f"\nMilliseconds between frames on the {platform} platform: median (95th percentile).\n")
    print(f"| Case | {' | '.join(map(str.title, GESTURES))} | Longest stall | Peak MB |")
    print("|---|" + "--:|" * (len(GESTURES) + 2))
    for name in CASES:
        case = probe("frames", name, platform)
        times = ("{:.0f} ({:.0f})".format(*case[each]) if each in case else "" for each in GESTURES)
        print(f"| {name} | {' | '.join(times)} | {case['stall']:.0f} | {case['memory']:.0f} |")


def measure() -> list[Row]:
    compile_bytecode(CHECKOUT)
    print_frames("xcb" if shutil.which("xvfb-run") else "offscreen")
    peer = orange()
    times = launches(job_command(CHECKOUT, "launch"), [*peer, "0"])
    rows = [("Launch to the first painted Iris plot", "Orange", *times, 3)]
    for count, target in ((10_000, 20), (70_000, 50)):
        ours, theirs = probe("click", f"{count:,}, K-means"), float(printed(*peer, str(count)))
        rows.append((f"Click to first frame, {count:,} points", "Orange", ours, theirs, target))
    return rows
