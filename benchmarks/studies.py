"""Restarts and a sweep of k, against the same studies in scikit-learn."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture

from benchmarks.common import Row, best_time
from centroidlab.algorithms import restarts, sweep_k
from centroidlab.resources import load

RUNS = 5


def many_restarts() -> Row:
    iris = load("iris")
    ours = best_time(lambda: [result.scores.as_dict() for result in restarts(iris, runs=1000)])
    theirs = best_time(lambda: KMeans(3, n_init=1000, tol=0, random_state=0).fit(iris.values))
    return "1,000 restarts of K-means on Iris", "scikit-learn Lloyd float64", ours, theirs, 1


def em_restarts() -> Row:
    """The peer is given our start and our tolerance."""
    iris = load("iris")
    peer = GaussianMixture(
        3, n_init=100, init_params="k-means++", tol=1e-6, max_iter=300, random_state=0
    )
    ours = best_time(
        lambda: [result.scores.as_dict() for result in restarts(iris, algorithm="gaussian")]
    )
    theirs = best_time(lambda: peer.fit(iris.values))
    return "100 restarts of EM on Iris", "scikit-learn float64", ours, theirs, 1.5


def sweep() -> Row:
    digits = load("mnist", rows=10_000)
    x = digits.values[:10_000].astype(np.float32)

    def peer() -> None:
        for k in range(2, 13):
            model = KMeans(k, n_init=RUNS, tol=0, algorithm="elkan", random_state=0)
            silhouette_score(x, model.fit_predict(x))

    ours = best_time(lambda: list(sweep_k(digits, k_min=2, k_max=12, runs=RUNS)))
    work = f"k from 2 to 12 on 10,000 digits, {RUNS} restarts and the silhouette"
    return work, "scikit-learn Elkan float32", ours, best_time(peer), 2


def measure() -> list[Row]:
    return [many_restarts(), em_restarts(), sweep()]
