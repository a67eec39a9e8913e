"""Data drawn by hand."""

import numpy as np

from centroidlab.algorithms import ALGORITHMS, Dataset, InputError, Settings
from centroidlab.algorithms.arrays import frozen
from centroidlab.algorithms.dataset import Text
from centroidlab.algorithms.problems import N_
from centroidlab.resources.choices import with_possible_k, with_work_of
from centroidlab.resources.experiment import Experiment
from centroidlab.resources.language import _

WIDTH, HEIGHT = 15.0, 10.0
CLASSES = "ABCDEF"
MOST_POINTS = 20_000


def clustered(experiment: Experiment) -> Experiment:
    """A run on the drawing. The method stays, if it suits; k is the number of colours used."""
    if not experiment.drawing:
        raise InputError(N_("Draw some points first."))
    points = np.array(experiment.drawing)
    classes = Text.of([CLASSES[int(number)] for number in points[:, 2]])
    has_classes = len(classes.levels) > 1
    dataset = Dataset(
        _("Your drawing"),
        frozen(points[:, :2].copy()),
        ("x", "y"),
        {"class": classes} if has_classes else {},
        label="class" if has_classes else None,
    )
    method = experiment.settings.algorithm
    method = Settings.algorithm if ALGORITHMS[method].needs_binary else method
    settings = Settings(algorithm=method, start="points")
    return with_work_of(experiment, with_possible_k(Experiment(dataset, settings)))
