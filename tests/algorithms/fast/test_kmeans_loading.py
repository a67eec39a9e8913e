"""When Numba is loaded, where its cache goes, and what happens without it."""

import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from centroidlab.algorithms import Run


def printed(*arguments, **environment):
    command = [sys.executable, *arguments]
    found = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert found.returncode == 0, found.stderr
    return found.stdout.split()


def test_small_data_never_loads_numba():
    script = """
import sys
from centroidlab.algorithms import Run, sweep_k
from centroidlab.resources import load
for name, k in ("iris", 3), ("iris", 100), ("wine", 3), ("mnist", 10), ("mnist", 60):
    for start in "kmeans++", "partition":
        Run(load(name), k=k, start=start, iterations=2).finish()
list(sweep_k(load("mnist"), k_max=3, runs=1))
print("numba" in sys.modules)
"""
    assert printed("-c", script) == ["False"]


def test_without_numba_large_data_runs_plainly_in_little_memory(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    monkeypatch.setenv("CENTROIDLAB_THREADS", "2")
    x = np.random.default_rng(0).integers(256, size=(25_000, 400), dtype=np.uint8)
    tracemalloc.start()
    run = Run(x, k=3)
    state = run.seek(run.reach(2))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert run.method.tuned is None
    assert peak < 4 * x.nbytes  # One float64 copy would be 8 times.
    distances = [((x - centre) ** 2).sum(axis=1) for centre in run.at(0).centres]
    assert_array_equal(state.labels, np.argmin(distances, axis=0))
    assert_allclose(state.centres, [x[state.labels == j].mean(axis=0) for j in range(3)], 1e-14)


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems name the user's cache otherwise")
@pytest.mark.parametrize("has_home", [True, False])
def test_a_read_only_install_compiles_only_once(tmp_path, has_home):
    pytest.importorskip("numba")
    (script := tmp_path / "script.py").write_text(
        "from centroidlab.algorithms.fast.compiling import kernel\n"
        "@kernel\n"
        "def twice(x): return 2 * x\n"
        "print(twice(21), len(twice.stats.cache_hits))\n"
    )
    home, temporary = tmp_path / "home", tmp_path / "temporary"
    # A file in a folder's place stops even the superuser from writing there.
    (tmp_path / "__pycache__").touch()
    home.mkdir() if has_home else home.touch()
    temporary.mkdir()
    places = {"XDG_CACHE_HOME": str(home), "TMPDIR": str(temporary), "NUMBA_CACHE_DIR": ""}
    assert [printed(script, **places) for _ in range(2)] == [["42", "0"], ["42", "1"]]
    assert any((home if has_home else temporary).rglob("*.nbi"))
