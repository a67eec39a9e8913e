"""Opening a CSV of 1,000,000 rows, against pandas."""

import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import Row
from centroidlab.resources.reading import read

ROWS = 1_000_000
TARGET = 1 / 3
"""The least ratio of the peer's time to ours."""


def race(work: str, table: pd.DataFrame) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "million.csv")
        table.to_csv(path, index=False)
        assert np.array_equal(read(path).values, table.select_dtypes("number"))
        readers = [partial(reader, path) for reader in (read, pd.read_csv)]
        rounds = [
            [timeit.timeit(reader, "gc.enable()", number=1) for reader in readers] for _ in range(3)
        ]
    ours, peer = np.min(rounds, axis=0).tolist()
    return f"Open a CSV, 1,000,000 × 5, {work}", "pandas.read_csv", ours, peer, TARGET


def measure() -> list[Row]:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(50, 20, (ROWS, 4)), columns=list("abcd"))
    table["class"] = rng.choice(["setosa", "versicolor", "virginica"], ROWS)
    return [race("4 decimals", table.round(4)), race("17 digits", table)]
