"""While a question is open, nothing may give its answer away."""

from dataclasses import replace

import numpy as np

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.experiment.experiment import Experiment, View
from centroidlab.resources.experiment.lesson import Answer, Question
from centroidlab.resources.lessons.typed_numbers import is_near, readings


def is_right(question: Question, answer: Answer) -> bool:
    if isinstance(answer, int):
        return answer in question.right
    if isinstance(answer, str):
        return question.number is not None and is_near(answer, question.number)
    return bool(np.linalg.norm(np.subtract(answer, question.target) / question.reach) <= 1)


def with_answer(experiment: Experiment, answer: Answer) -> Experiment:
    """The run goes on to where the answer shows."""
    progress = experiment.lesson
    if progress is None or (question := progress.open_question) is None:
        return experiment
    if isinstance(answer, str) and not readings(answer):
        raise InputError(N_("Type a number, such as 0.25, 25% or 1/4."))
    return replace(experiment, lesson=replace(progress, answer=answer), position=question.reveal)


def check_no_peeking(old: Experiment, new: Experiment) -> None:
    """Refuse any change that could show what happens next."""
    if new.lesson is not old.lesson or (question := old.open_question) is None:
        return
    cosmetic = replace(new, position=old.position, view=old.view, notes=old.notes)
    moves_away = (new.view.tab, new.view.focus) != (old.view.tab, old.view.focus)
    if cosmetic != old or moves_away or new.position > question.asked_at:
        raise InputError(N_("Make your prediction first, or press “Show me”."))


def without_hints(view: View) -> View:
    return replace(view, regions=False, links=False, contours=False, unsure=False)
