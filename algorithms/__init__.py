"""The mathematics: NumPy only, with no window and no files."""

from centroidlab.algorithms.base.problems import InputError, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.core.method import Assignment, Line, Method, Parameters, Update
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.registry import METHODS
from centroidlab.algorithms.stepping.run import Run
from centroidlab.algorithms.stepping.state import Edit, State, Step
from centroidlab.algorithms.studies.results import Optimum, Result, criterion_picks, distinct_optima
from centroidlab.algorithms.studies.runs import feature_pairs, pair_settings, restarts, sweep_k

__all__ = [
    "METHODS",
    "Assignment",
    "Dataset",
    "Edit",
    "InputError",
    "Line",
    "Method",
    "Notice",
    "Optimum",
    "Parameters",
    "Result",
    "Run",
    "Sample",
    "Settings",
    "State",
    "Step",
    "Update",
    "criterion_picks",
    "distinct_optima",
    "feature_pairs",
    "pair_settings",
    "restarts",
    "sweep_k",
]
