"""Data drawn by hand."""

import numpy as np

from centroidlab.algorithms import METHODS, Dataset, InputError, Settings
from centroidlab.algorithms.base.arrays import frozen
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.data.dataset import Text
from centroidlab.resources.experiment.board import CLASSES
from centroidlab.resources.experiment.choices import with_possible_k, with_work_of
from centroidlab.resources.experiment.experiment import Experiment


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
    name = experiment.settings.algorithm
    name = Settings.algorithm if METHODS[name].needs_binary or METHODS[name].needs_counts else name
    settings = Settings(algorithm=name, start="points")
    drawn = Experiment(dataset, settings, drawn_from=experiment.drawing)
    return with_work_of(experiment, with_possible_k(drawn))
