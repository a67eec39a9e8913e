"""The table of algorithms. The window, the command line and the API offer whatever is in it."""

from centroidlab.algorithms.algorithm import Algorithm
from centroidlab.algorithms.bernoulli import Bernoulli
from centroidlab.algorithms.gaussian import Gaussian
from centroidlab.algorithms.kmeans import KMeans
from centroidlab.algorithms.settings import unknown

ALGORITHMS: dict[str, type[Algorithm]] = {
    "kmeans": KMeans,
    "gaussian": Gaussian,
    "bernoulli": Bernoulli,
}


def algorithm_named(name: str) -> type[Algorithm]:
    if name not in ALGORITHMS:
        raise unknown("algorithm", name, ALGORITHMS)
    return ALGORITHMS[name]


def all_options() -> set[str]:
    """The settings that only some algorithms read."""
    return {name for kind in ALGORITHMS.values() for name in kind.options}


def foreign_options(algorithm: str) -> set[str]:
    """The settings that other algorithms read, and this one does not."""
    return all_options() - {*algorithm_named(algorithm).options}
