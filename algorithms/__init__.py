"""The mathematics: NumPy only, with no window and no files."""

from centroidlab.algorithms.algorithm import Algorithm, Assignment, Line, Parameters, Update
from centroidlab.algorithms.dataset import Dataset
from centroidlab.algorithms.problems import InputError, Notice
from centroidlab.algorithms.registry import ALGORITHMS
from centroidlab.algorithms.run import Run
from centroidlab.algorithms.sample import Sample
from centroidlab.algorithms.settings import Settings
from centroidlab.algorithms.state import Edit, State, Step

__all__ = [
    "ALGORITHMS",
    "Algorithm",
    "Assignment",
    "Dataset",
    "Edit",
    "InputError",
    "Line",
    "Notice",
    "Parameters",
    "Run",
    "Sample",
    "Settings",
    "State",
    "Step",
    "Update",
]
