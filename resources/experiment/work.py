"""What the user has made by hand, and so cannot have again by choosing data and settings."""

from collections.abc import Hashable, Iterable
from dataclasses import replace

from centroidlab.algorithms import Dataset
from centroidlab.resources.experiment.experiment import Experiment, Rival

Work = frozenset[Hashable]
"""A set of pieces, such as the notes or one hand edit. It is safe if a file holds them all."""
TYPED_STARTS = "start_centres", "start_rows", "start_weights", "start_variances"


def work_in(experiment: Experiment) -> Work:
    pieces = experiment.drawing, experiment.drawn_from, experiment.notes
    return work_on_data(experiment) | frozenset(filter(None, pieces))


def work_on_data(experiment: Experiment) -> Work:
    """What stays behind when other data is opened, unlike the drawing and the notes."""
    pieces: set[Hashable] = {experiment.only_copy}
    for run in (Rival(experiment.settings, experiment.edits), *experiment.rivals):
        pieces |= {*run.edits, *(getattr(run.settings, name) for name in TYPED_STARTS)}
    return frozenset(pieces - {None} - experiment.given)


def as_given(experiment: Experiment) -> Experiment:
    """Its starts and edits came with it, from a lesson, a replay or a flag."""
    pieces = work_on_data(experiment) - {experiment.only_copy}
    return replace(experiment, given=experiment.given | pieces)


def left_behind(past: Iterable[Experiment], now: Experiment) -> list[Experiment]:
    """Each earlier source as the user left it, if they had made something there.

    Turning a lesson's page lets the edits go, as changing a setting does.
    """
    last, present = {each.document: each for each in past}, work_on_data(now)
    last.pop(now.document, None)
    return [each for each in last.values() if not each.lesson and work_on_data(each) - present]


def bytes_in(dataset: Dataset) -> int:
    """Roughly the memory that a dataset takes. A short string counts as 60 bytes."""
    texts = sum(text.codes.nbytes + 60 * len(text.levels) for text in dataset.texts.values())
    return dataset.values.nbytes + texts + (dataset.photo.pixels.nbytes if dataset.photo else 0)
