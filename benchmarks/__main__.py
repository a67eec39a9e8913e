"""Measure the chosen sections, and print one Markdown table."""

import argparse
import os
import platform
import sys
from importlib import import_module, metadata
from pathlib import Path

from centroidlab.algorithms.base.chunks import thread_count

SEEDED = ("kmeans", "shapes", "starts")
SECTIONS = (
    *SEEDED,
    "em",
    "em_variants",
    "family",
    "hierarchy",
    "density",
    "photo",
    "studies",
    "budgets",
    "reading",
    "window",
    "process",
    "jobs",
    "jobs_window",
)
PEERS = ("scikit-learn", "scikit-learn-intelex", "faiss-cpu", "mlpack", "stepmix")
PEERS += ("kmedoids", "scikit-fuzzy", "fastcluster")
LIBRARIES = ("numpy", "numba", "scipy", *PEERS)


def processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor() or platform.machine()


def hardware() -> str:
    found = {name: next(iter(metadata.distributions(name=name)), None) for name in LIBRARIES}
    versions = ", ".join(f"{name} {package.version}" for name, package in found.items() if package)
    return (
        f"{processor()}, {thread_count()} threads, {platform.system()}, "
        f"Python {platform.python_version()}; {versions}."
    )


def figure(value: float) -> str:
    return f"{value:.3g}" if value < 100 else f"{value:,.0f}"


def line(work: str, peer: str, ours: float, theirs: float, target: float) -> str:
    """A row as docs/speed.md has it. A missed target is bold."""
    ratio = theirs / ours
    times = f"{ratio:,.{1 if ratio < 100 else 0}f}×"
    marked = times if ratio >= target else f"**{times}**"
    return f"| {work} | {peer} | {figure(ours)} | {figure(theirs)} | {marked} | {target:.2g}× |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)}; all by default")
    parser.add_argument("--seed", type=int, default=0, help="draws the K-means tables and shapes")
    arguments = parser.parse_args()
    sections, seed = arguments.sections or SECTIONS, arguments.seed
    if unknown := set(sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    # The peers get as many threads as we use. OpenMP reads this when they are first imported.
    os.environ["OMP_NUM_THREADS"] = str(thread_count())

    rows = []
    for name in sections:
        print(f"Measuring {name}…", file=sys.stderr, flush=True)
        measure = import_module(f"benchmarks.{name}").measure
        rows += measure(seed) if name in SEEDED else measure()
    print(f"\n{hardware()} Seed {seed}. Figures are seconds unless the row names a unit.\n")
    print("| Work | Peer | Ours | Peer's | Ratio | Target |")
    print("|---|---|--:|--:|--:|--:|")
    for row in rows:
        print(line(*row))


if __name__ == "__main__":
    main()
