"""The mathematics: NumPy only, with no window and no files."""

from centroidlab.algorithms.algorithm import Algorithm, Assignment, Line, Parameters, Update
from centroidlab.algorithms.dataset import Dataset
from centroidlab.algorithms.problems import InputError, Notice
from centroidlab.algorithms.registry import ALGORITHMS
from centroidlab.algorithms.results import Optimum, Result, criterion_picks, distinct_optima
from centroidlab.algorithms.run import Run
from centroidlab.algorithms.sample import Sample
from centroidlab.algorithms.settings import Settings
from centroidlab.algorithms.state import Edit, State, Step
from centroidlab.algorithms.studies import feature_pairs, pair_settings, restarts, sweep_k

__all__ = [
    "ALGORITHMS",
    "Algorithm",
    "Assignment",
    "Dataset",
    "Edit",
    "InputError",
    "Line",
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
