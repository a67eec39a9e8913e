"""Data drawn by hand."""

from dataclasses import replace

import numpy as np

from centroidlab.algorithms import Dataset, InputError
from centroidlab.algorithms.arrays import frozen
from centroidlab.algorithms.dataset import Text
from centroidlab.algorithms.problems import N_
from centroidlab.resources.experiment import Experiment, View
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
    old, distinct = experiment.settings, len(np.unique(points[:, :2], axis=0))
    settings = dataset.defaults.changed(
        algorithm="kmeans" if old.algorithm == "bernoulli" else old.algorithm,
        start="points",
        k=min(len(classes.levels) if has_classes else 3, distinct),
    )
    view = replace(View(), recipe=experiment.view.recipe)
    return Experiment(
        dataset, settings, view=view, drawing=experiment.drawing, notes=experiment.notes
    )
