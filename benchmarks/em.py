"""One iteration of EM, against scikit-learn and StepMix.

Ours is a whole run, set-up included, divided by its E-steps. A peer is timed on the two calls
that make up its loop, so its checks and its own start cost it nothing.
"""

import numpy as np
from sklearn.mixture import GaussianMixture
from stepmix import StepMix

from benchmarks.common import Row, best_time, blobs, finished, some_rows
from centroidlab.algorithms import Dataset, Run
from centroidlab.algorithms.gaussian import COVARIANCE
from centroidlab.resources import load

K, ITERATIONS, PEER_ITERATIONS = 10, 20, 3
DTYPES = (np.float32, np.float64)


def our_time(data: Dataset, **settings: object) -> float:
    seconds = best_time(lambda: finished(data, iterations=ITERATIONS, tolerance=0, **settings))
    return seconds / ITERATIONS


def scikit_learn_time(run: Run, dtype: type) -> float:
    kind, x = run.settings.covariance, run.data.x.astype(dtype)
    variances = run.data.moments[1]
    floor = run.settings.floor * variances.mean()
    precisions = 1 / (variances + floor)
    shaped = {
        "full": [np.diag(precisions)] * K,
        "tied": np.diag(precisions),
        "diag": [precisions] * K,
        "spherical": [1 / (variances.mean() + floor)] * K,
    }
    model = GaussianMixture(
        K,
        covariance_type=kind,
        reg_covar=float(floor),
        weights_init=np.full(K, 1 / K, dtype),
        means_init=run.state.centres.astype(dtype),
        precisions_init=np.array(shaped[kind], dtype),
        max_iter=1,
    )
    best_time(lambda: model.fit(x), 1)  # Sets the model up.
    return best_time(lambda: model._m_step(x, model._e_step(x)[1]), PEER_ITERATIONS)


def stepmix_time(run: Run, dtype: type) -> float:
    x = run.data.x.astype(dtype)
    model = StepMix(K, measurement="binary", max_iter=1, progress_bar=0, random_state=0)
    best_time(lambda: model.fit(x[:500]), 1)  # Sets the model up.
    start = {"weights": run.state.weights, "measurement": {"pis": run.state.centres.astype(dtype)}}
    model.set_parameters(model.get_parameters() | start)
    weights = np.ones(len(x), dtype)

    def iterate() -> None:
        shares = np.exp(model._e_step(x, sample_weight=weights)[1])
        model._m_step(x, shares, sample_weight=weights)

    return best_time(iterate, PEER_ITERATIONS)


def race(work: str, data: Dataset, target: float, **settings: object) -> Row:
    settings["start"] = some_rows(Run(data, **settings).data.x, K)
    run = Run(data, **settings)
    bernoulli = run.settings.algorithm == "bernoulli"
    peer, timer = ("StepMix", stepmix_time) if bernoulli else ("scikit-learn", scikit_learn_time)
    times = {f"{peer} {dtype.__name__}": timer(run, dtype) for dtype in DTYPES}
    fastest = min(times, key=times.get)
    return f"{work}, an iteration", fastest, our_time(data, **settings), times[fastest], target


def measure() -> list[Row]:
    long, wide = Dataset.of(*blobs(1_000_000, 2, K, 1)), Dataset.of(*blobs(100_000, 20, K, 3))
    digits = load("mnist", rows="all")
    return [
        race("Gaussian EM, full, 1,000,000 × 2", long, 12, algorithm="gaussian"),
        *(
            race(f"Gaussian EM, {c}, 100,000 × 20", wide, 3, algorithm="gaussian", covariance=c)
            for c in COVARIANCE.choices
        ),
        race("Gaussian EM, diag, MNIST 70,000", digits, 3, algorithm="gaussian"),
        race("Bernoulli EM, MNIST 70,000", digits, 8, algorithm="bernoulli"),
    ]
