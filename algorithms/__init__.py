"""The mathematics: NumPy only, with no window and no files."""

import pkgutil
from importlib import import_module

from centroidlab.algorithms.base.problems import InputError, Notice
from centroidlab.algorithms.base.settings import Edit, Settings
from centroidlab.algorithms.core.method import METHODS, Method
from centroidlab.algorithms.core.steps import Step
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.stepping.run import Run
from centroidlab.algorithms.stepping.state import State
from centroidlab.algorithms.studies.results import (
    Optimum,
    Result,
    criterion_picks,
    distinct_optima,
    picks_at_limit,
)
from centroidlab.algorithms.studies.runs import feature_pairs, pair_settings, restarts, sweep_k

# Every file in this folder is imported, so a new method needs no line here. These go first,
# which sets the order of the families, and of the methods in each.
_FIRST = ("kmeans", "gaussian", "bernoulli", "kmedians", "kmedoids", "fuzzy")
for _name in (*_FIRST, *(module.name for module in pkgutil.iter_modules(__path__))):
    import_module(f"{__name__}.{_name}")

__all__ = [
    "METHODS", "Dataset", "Edit", "InputError", "Method", "Notice", "Optimum", "Result", "Run",
    "Sample", "Settings", "State", "Step", "criterion_picks", "distinct_optima", "feature_pairs",
    "pair_settings", "picks_at_limit", "restarts", "sweep_k",
]  # fmt: skip
