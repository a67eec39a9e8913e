"""K-means with other distances, K-medians, K-medoids and fuzzy c-means, each beside a peer.

Every peer gets the same start and takes as many iterations, and its result is checked against ours.
"""

from collections.abc import Callable, Iterator
from functools import partial

import kmedoids
import numpy as np
from scipy.spatial.distance import cdist
from skfuzzy.cluster import cmeans
from sklearn.metrics import pairwise_distances

from benchmarks.common import Row, best_time, blobs, finished, some_rows
from centroidlab.algorithms import State
from centroidlab.algorithms.fuzzy import memberships
from centroidlab.resources import load

Peer = Callable[[int], np.ndarray]
"""From a number of iterations to the centres."""


def race(work: str, x: np.ndarray, peers: dict[str, Peer], **settings: object) -> Iterator[Row]:
    ours = partial(finished, x, **settings)
    end: State = ours().state
    seconds = best_time(ours, patience=1)
    for name, peer in peers.items():
        found = []
        theirs = best_time(lambda: found.append(peer(end.iteration)), patience=1)  # noqa: B023
        np.testing.assert_allclose(found[0], end.centres, atol=1e-6)
        title = f"{work}, k = {len(end.ids)}, {end.iteration} iterations"
        yield title, name, seconds, theirs, 1 if "FastPAM" in name else 2  # That is our own way.


def lloyd(
    x: np.ndarray, start: np.ndarray, metric: str, middle: Callable, count: int
) -> np.ndarray:
    """No library offers these, so this is the loop that a user of SciPy would write."""
    centres = start
    for _ in range(count - 1):
        labels = cdist(x, centres, metric).argmin(axis=1)
        centres = np.array([middle(x[labels == j], axis=0) for j in range(len(start))])
    cdist(x, centres, metric).argmin(axis=1)
    return centres


def fuzzy(x: np.ndarray, start: np.ndarray, m: float, count: int) -> np.ndarray:
    first = memberships(cdist(x, start, "sqeuclidean"), m).T
    return cmeans(x.T, len(start), m, error=0, maxiter=count - 1, init=first)[0]


def pam(x: np.ndarray, rows: np.ndarray, method: Callable, count: int) -> np.ndarray:
    distances = pairwise_distances(x) if x.shape[1] > 16 else cdist(x, x)
    return x[method(distances, rows.copy(), max_iter=count - 1).medoids]


def measure() -> list[Row]:
    digits, rows = load("mnist").values, []
    tables = {
        "500,000 × 2": blobs(500_000, 2, 10, 1)[0],
        "100,000 × 20": blobs(100_000, 20, 10, 4)[0],
        "MNIST 10,000": digits[:10_000],
    }
    for size, x in tables.items():
        doubles, start = x.astype(np.float64), some_rows(x, 10)
        run = partial(race, x=x, start=start, iterations=10)
        peer = {"SciPy's cdist, NumPy's median": partial(lloyd, x, start, "cityblock", np.median)}
        rows += run(f"K-medians, {size}", peers=peer, algorithm="kmedians")
        for distance, metric in (("manhattan", "cityblock"), ("cosine", "cosine")):
            peer = {"SciPy's cdist, NumPy's mean": partial(lloyd, doubles, start, metric, np.mean)}
            rows += run(f"K-means, {distance}, {size}", peers=peer, distance=distance)
        m = 2 if x.shape[1] == 2 else 1.3  # With many columns, m = 2 would merge the centres.
        peer = {"scikit-fuzzy": partial(fuzzy, doubles, start, m)}
        rows += run(f"Fuzzy c-means, m = {m}, {size}", peers=peer, algorithm="fuzzy", fuzziness=m)
    for size, x in {"5,000 × 2": blobs(5000, 2, 10, 1)[0], "MNIST 5,000": digits[:5000]}.items():
        first, doubles = np.arange(10), x.astype(np.float64)
        peers = {
            "kmedoids PAM": partial(pam, doubles, first, kmedoids.pam),
            "kmedoids FastPAM1": partial(pam, doubles, first, kmedoids.fastpam1),
        }
        settings = {"algorithm": "kmedoids", "start_rows": first + 1, "iterations": 6}
        rows += race(f"K-medoids, {size}", x, peers, **settings)
    return rows
