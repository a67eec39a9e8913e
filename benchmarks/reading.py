"""Opening a CSV of 1,000,000 rows, against pandas."""

import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from centroidlab.resources.reading import read

ROWS = 1_000_000
TARGET = 1 / 3
"""The least ratio of the peer's time to ours."""


def measure() -> list[tuple[str, str, float, float, float]]:
    """The work, the peer, our seconds, the peer's seconds, and the target."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(50, 20, (ROWS, 4)).round(4), columns=list("abcd"))
    table["class"] = rng.choice(["setosa", "versicolor", "virginica"], ROWS)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "million.csv")
        table.to_csv(path, index=False)
        assert np.array_equal(read(path).values, table[list("abcd")])
        readers = [partial(reader, path) for reader in (read, pd.read_csv)]
        rounds = [
            [timeit.timeit(reader, "gc.enable()", number=1) for reader in readers] for _ in range(3)
        ]
    ours, peer = np.min(rounds, axis=0).tolist()
    return [("Open a CSV, 1,000,000 × 5", "pandas.read_csv", ours, peer, TARGET)]


if __name__ == "__main__":
    for work, peer, ours, theirs, _ in measure():
        print(f"{work}: {ours:.2f} s; {peer}: {theirs:.2f} s")
