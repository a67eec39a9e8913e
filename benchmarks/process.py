"""A whole process that clusters MNIST: imports, reading the digits, and K-means from one start."""

import subprocess
import sys
from functools import partial
from importlib.util import find_spec

from benchmarks.common import Row, best_time
from benchmarks.jobs import CHECKOUT, compile_bytecode

OURS = "run", "mnist", "--rows", "all", "--start-rows", "1,2,3,4,5,6,7,8,9,10"
PEER = """
import gzip, sys
import numpy as np
from {package}.cluster import KMeans
parts = [np.frombuffer(gzip.open(file).read(), np.uint8, offset=16) for file in sys.argv[1:]]
x = np.concatenate(parts).reshape(-1, 784).astype(np.float32)
KMeans(10, init=x[:10], tol=0, algorithm="{algorithm}").fit(x)
"""


def seconds(*words: object) -> float:
    command = [sys.executable, *map(str, words)]
    return best_time(partial(subprocess.run, command, capture_output=True, check=True))


def measure() -> list[Row]:
    compile_bytecode(CHECKOUT)
    files = sorted(CHECKOUT.glob("resources/data/mnist/*images*"), reverse=True)
    peers = {f"scikit-learn {name}": ("sklearn", name.lower()) for name in ("Lloyd", "Elkan")}
    if find_spec("sklearnex"):
        peers["scikit-learn-intelex"] = "sklearnex", "lloyd"
    times = {
        name: seconds("-c", PEER.format(package=package, algorithm=algorithm), *files)
        for name, (package, algorithm) in peers.items()
    }
    fastest, ours = min(times, key=times.get), seconds(CHECKOUT / "main.py", *OURS)
    work = "A whole process: K-means on MNIST 70,000"
    return [(work, f"{fastest} float32", ours, times[fastest], 2)]
