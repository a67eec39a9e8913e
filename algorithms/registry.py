"""The table of algorithms. The window, the command line and the API offer whatever is in it."""

from centroidlab.algorithms.base.settings import unknown
from centroidlab.algorithms.bernoulli import Bernoulli
from centroidlab.algorithms.core.method import Method
from centroidlab.algorithms.gaussian import Gaussian
from centroidlab.algorithms.kmeans import KMeans

METHODS: dict[str, type[Method]] = {
    "kmeans": KMeans,
    "gaussian": Gaussian,
    "bernoulli": Bernoulli,
}


def method_named(name: str) -> type[Method]:
    if name not in METHODS:
        raise unknown("algorithm", name, METHODS)
    return METHODS[name]


def all_options() -> set[str]:
    """The settings that only some algorithms read."""
    return {name for kind in METHODS.values() for name in kind.options}


def foreign_options(algorithm: str) -> set[str]:
    """The settings that other algorithms read, and this one does not."""
    return all_options() - {*method_named(algorithm).options}
