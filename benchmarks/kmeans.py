"""Whole K-means runs, against the fastest of scikit-learn, its Intel build, faiss and mlpack."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

import numpy as np
from sklearn.cluster import KMeans

from benchmarks.common import Row, best_time, blobs, finished, some_rows
from centroidlab.resources import load

TRIAL = 15
"""Iterations of a trial in which slow peers drop out."""
GRACE = {"scikit-learn Elkan float32": 3, "mlpack Hamerly": 3, "mlpack Pelleg-Moore": 5}
"""Bounds and trees gain later, so these stay in at up to so many times the best trial, not 1.6."""
DRAWS = 4


def peers(x: np.ndarray, start: np.ndarray, reached: int) -> dict[str, Callable[[int], object]]:
    """Each takes an iteration limit, and is handed the data ready in its dtype."""

    def fit(kind: type, rows: np.ndarray, method: str, limit: int) -> None:
        centres = start.astype(rows.dtype)
        kind(len(start), init=centres, tol=0, max_iter=limit, algorithm=method).fit(rows)

    singles, doubles = x.astype(np.float32), x.astype(np.float64, copy=False)
    found = {
        f"scikit-learn {name.title()} {rows.dtype}": partial(fit, KMeans, rows, name)
        for rows in (singles, doubles)
        for name in ("lloyd", "elkan")
    }
    if find_spec("sklearnex"):  # It is built for x86 only.
        from sklearnex.cluster import KMeans as IntelKMeans

        found["scikit-learn-intelex float32"] = partial(fit, IntelKMeans, singles, "lloyd")

    def fit_faiss(limit: int) -> None:
        import faiss

        steps = min(limit, reached)  # It is told how many iterations convergence takes.
        model = faiss.Kmeans(x.shape[1], len(start), niter=steps, max_points_per_centroid=len(x))
        model.train(singles, init_centroids=start.astype(np.float32))

    def fit_mlpack(method: str, limit: int) -> None:
        import mlpack

        mlpack.kmeans(
            clusters=len(start),
            input_=doubles,
            initial_centroids=start.copy(),
            algorithm=method,
            max_iterations=min(limit, reached),
            allow_empty_clusters=True,
            labels_only=True,
        )

    if find_spec("mlpack") and x.shape[1] <= 8:  # In more columns it is far behind the others.
        for name in ("Pelleg-Moore", "Hamerly"):
            found[f"mlpack {name}"] = partial(fit_mlpack, name.lower())
    return found | {"faiss float32": fit_faiss}


def race(work: str, x: np.ndarray, classes: np.ndarray, k: int, target: float) -> Row:
    start = some_rows(x, k)
    ours = partial(finished, x, labels=classes, start=start)
    iterations = ours().state.iteration
    seconds = best_time(ours)
    field = peers(x, start, iterations)
    trial = {name: best_time(partial(fit, TRIAL), 2, 0.2) for name, fit in field.items()}
    times = {
        name: best_time(partial(field[name], 300), patience=1.5)
        for name in field
        if trial[name] <= GRACE.get(name, 1.6) * min(trial.values())
    }
    fastest = min(times, key=times.get)
    return f"{work}, k = {k}, {iterations} iterations", fastest, seconds, times[fastest], target


def measure(seed: int) -> list[Row]:
    digits = load("mnist")
    x, classes = digits.values, digits.texts["digit"].codes
    return [race("K-means, MNIST 70,000", x, classes, k, 3) for k in (10, 50)] + [
        race("K-means, 1,000,000 × 2", *blobs(1_000_000, 2, 10, 1, seed + draw), 10, 3)
        for draw in range(DRAWS)
    ]
