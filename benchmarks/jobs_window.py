"""Whole jobs in the window, from the click until all work is at rest, against the first release."""

import json

from benchmarks.common import Row
from benchmarks.jobs import CHECKOUT, RELEASED, released_checkout
from benchmarks.window import job_command, launches, printed
from centroidlab.resources import load

REPEATS, PATIENCE = 3, 4.0
"""A job is not repeated once it has had this many seconds."""


def jobs() -> dict[str, tuple[str, str]]:
    """What to do, and the command line that opens the window for it."""
    restarts = json.dumps({"tab": "restarts", "restarts": 20})
    pairs = json.dumps({"tab": "pairs", "paired": load("wine").columns[:12]})
    return {
        "Bernoulli EM on MNIST 70,000": ("finish", "mnist --rows all --algorithm bernoulli"),
        "A GIF of K-means on Iris": ("out.gif", "iris"),
        "A GIF of EM on Iris": ("out.gif", "iris --algorithm gaussian"),
        "A GIF of K-means on 600 digits": ("out.gif", "mnist"),
        "A PDF of EM on Iris": ("out.pdf", "iris --algorithm gaussian"),
        "EM on the coffee photo": ("finish", "coffee --algorithm gaussian"),
        "20 restarts from each start, EM on Iris": (restarts, "iris --algorithm gaussian"),
        "20 restarts from each start, K-means on 600 digits": (restarts, "mnist"),
        "EM on pairs of 12 wine columns": (pairs, "wine --algorithm gaussian"),
    }


def measure() -> list[Row]:
    peer = f"release {RELEASED}"
    with released_checkout() as released:
        both = CHECKOUT, released
        rows = [("Launch", peer, *launches(*(job_command(each, "launch") for each in both)), 1)]
        for work, (job, words) in jobs().items():
            commands = [job_command(each, job, *words.split()) for each in both]
            printed(*commands[0])  # Untimed, as the first use compiles the tuned path.
            times: list[list[float]] = []
            while len(times) < REPEATS and sum(map(sum, times)) < PATIENCE:
                times.append([float(printed(*command)) for command in commands])
            rows.append((f"{work}, in the window", peer, *map(min, zip(*times, strict=True)), 2))
    return rows
