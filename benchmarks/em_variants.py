"""One iteration of binomial EM and of hard EM, which no peer offers as such.

Each peer is therefore the few lines that one would write around SciPy's or scikit-learn's
densities. It must reach our parameters, or the row is not reported.
"""

import numpy as np
from scipy import special, stats
from sklearn.mixture import GaussianMixture

from benchmarks.common import Row, best_time, blobs, finished, some_rows
from centroidlab.algorithms import Dataset

K, TRIALS, ITERATIONS = 10, 20, 20


def our_time(data: Dataset, **settings: object) -> float:
    """A whole run, set-up included, divided by its E-steps."""
    steps = finished(data, iterations=ITERATIONS, tolerance=0, **settings).state.iteration
    return best_time(lambda: finished(data, iterations=ITERATIONS, tolerance=0, **settings)) / steps


def binomial(n: int, d: int) -> Row:
    rng = np.random.default_rng(0)
    x = rng.binomial(TRIALS, rng.uniform(0.1, 0.9, (K, d))[rng.integers(K, size=n)]).astype(float)
    start, data = rng.uniform(0.2, 0.8, (K, d)), Dataset.of(x)
    settings = {"algorithm": "binomial", "trials": TRIALS, "start": start}

    def by_products() -> np.ndarray:
        """It leaves out the coefficients, and with them the log-likelihood."""
        return x @ special.logit(start).T + TRIALS * np.log1p(-start).sum(axis=1)

    def by_logpmf() -> np.ndarray:
        return np.column_stack([stats.binom.logpmf(x, TRIALS, p).sum(axis=1) for p in start])

    def iterate(densities) -> np.ndarray:
        shares = special.softmax(densities() + np.log(1 / K), axis=1)
        return shares.T @ x / (TRIALS * shares.sum(axis=0)[:, None])

    assert np.allclose(iterate(by_products), finished(data, iterations=2, **settings).state.centres)
    times = {
        "SciPy binom": best_time(lambda: iterate(by_logpmf)),
        "SciPy softmax of a product": best_time(lambda: iterate(by_products)),
    }
    peer = min(times, key=times.get)
    return (
        f"Binomial EM, {n:,} × {d}, an iteration",
        peer,
        our_time(data, **settings),
        times[peer],
        2,
    )


def hard(n: int, d: int, spread: float) -> Row:
    x = blobs(n, d, K, spread)[0]
    start, data = some_rows(x, K), Dataset.of(x)
    settings = {"algorithm": "gaussian", "hard": True, "start": start}
    precisions = np.array([np.diag(1 / (x.var(axis=0) * (1 + 1e-6)))] * K)
    given = {"weights_init": [1 / K] * K, "means_init": start, "precisions_init": precisions}
    model = GaussianMixture(K, max_iter=1, **given)
    best_time(lambda: model.fit(x), 1)  # Sets the model up.
    model._initialize(x, None)

    def iterate() -> None:
        labels = model._estimate_weighted_log_prob(x).argmax(axis=1)
        model._m_step(x, np.where(labels[:, None] == np.arange(K), 0, -np.inf))

    iterate()
    assert np.allclose(model.means_, finished(data, iterations=2, **settings).state.centres)
    work = f"Hard EM, full, {n:,} × {d}, an iteration"
    return work, "scikit-learn", our_time(data, **settings), best_time(iterate), 2


def measure() -> list[Row]:
    return [
        binomial(1_000_000, 1),
        binomial(100_000, 20),
        hard(1_000_000, 2, 1),
        hard(100_000, 20, 3),
    ]
