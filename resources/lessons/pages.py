"""From a page of a lesson to the experiment that it sets."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

import msgspec

from centroidlab.algorithms import InputError, Run, Settings, distinct_optima, restarts
from centroidlab.algorithms.base.problems import N_, unknown
from centroidlab.algorithms.base.settings import setting_names
from centroidlab.resources.data.builtin import BUILTINS
from centroidlab.resources.data.exercises import EXERCISES
from centroidlab.resources.data.replays import REPLAYS
from centroidlab.resources.experiment.choices import as_typed
from centroidlab.resources.experiment.experiment import Experiment, Rival, View
from centroidlab.resources.experiment.lesson import Lesson, Page, Progress, Scope, Table
from centroidlab.resources.experiment.opening import no_such_name, open_data
from centroidlab.resources.experiment.work import as_given
from centroidlab.resources.lessons.figures import Figures, position_of
from centroidlab.resources.lessons.folder import file_within
from centroidlab.resources.lessons.questions import ask
from centroidlab.resources.reading.typed import typed_points

SEARCHED_SEEDS = 40


def open_page(lesson: Lesson, number: int, flags: Mapping[str, Any]) -> Experiment:
    """`flags` override the lesson's settings, other than a seed that the page fixes."""
    try:
        return _opened(lesson, number, flags)
    except (InputError, msgspec.ValidationError) as error:
        raise InputError(
            N_("“{file}”, page {page}: {problem}"),
            file=lesson.path.name,
            page=number + 1,
            problem=error,
        ) from error


def _opened(lesson: Lesson, number: int, flags: Mapping[str, Any]) -> Experiment:
    script, page = lesson.script, lesson.script.pages[number]
    has_own_data = bool(page.data or page.points)
    base = _data(lesson, page if has_own_data else script)
    own = ({} if has_own_data else _keys(script.run)) | _keys(page.run)
    fixed_seed = {"seed": own["seed"]} if "seed" in own else {}
    settings = _changed(base.settings, own).changed(**{**flags, **fixed_seed})
    if page.find:
        optima = distinct_optima(restarts(base.dataset, settings, runs=SEARCHED_SEEDS))
        settings = optima[0 if page.find == "best" else -1].best.settings if optima else settings
    if base.dataset.draw:  # All of a page's runs see the same rows.
        settings = replace(settings, data_seed=settings.drawing_seed)
    rivals = tuple(Rival(_changed(settings, _keys(other))) for other in page.others)
    runs = [Run(base.dataset, each) for each in (settings, *(rival.settings for rival in rivals))]

    view = _view(_keys(script.view) | _keys(page.view))
    shown = runs if view.tab == "compare" else runs[:1]
    at = max(position_of(run, page.at) for run in shown)
    question, known = None, {}
    if page.ask:
        question, focus, pairs = ask(page, runs, min(at, len(runs[0]) - 1))
        view, known = replace(view, focus=focus or view.focus), dict(pairs)
        if page.reveal is not None:  # Every run on screen gets that far, the longest too.
            question = replace(question, reveal=max(position_of(run, page.reveal) for run in shown))
    moments = {"now": at, "then": question.reveal if question else at + 1}
    figures = Figures(runs, moments, view).in_text(_all_text(page), known)
    progress = Progress(lesson, number, flags, figures, question)
    opened = replace(
        base,
        settings=settings,
        replay=base.replay if settings == base.settings else "",
        start_is_chosen=True,
        rivals=rivals,
        position=at,
        view=view,
        lesson=progress,
        only_copy=None,
    )
    return as_given(opened)


def _all_text(page: Page) -> str:
    return " ".join((page.title, page.text, page.question, *page.choices, page.then))


def _data(lesson: Lesson, scope: Scope) -> Experiment:
    if scope.points:
        return as_typed(open_data(typed_points(scope.points)))
    if not scope.data:
        raise InputError(N_("Give the lesson or the page its `data` or its `points`."))
    if scope.data in (*BUILTINS, *EXERCISES, *REPLAYS):
        return open_data(scope.data)
    path = file_within(lesson.path.parent, scope.data)
    if not os.path.lexists(path) and not set(scope.data) & set("./\\"):
        raise no_such_name(scope.data)
    return open_data(path)


def _keys(table: Table) -> Table:
    """Settings may be spelled as their flags are."""
    return {name.replace("-", "_"): value for name, value in table.items()}


def _changed(settings: Settings, table: Table) -> Settings:
    """TOML has no None, so "default" stands for it."""
    _check_names(N_("setting"), table, setting_names())
    changes = {name: None if value == "default" else value for name, value in table.items()}
    return settings.changed(**changes)


def _view(table: Table) -> View:
    _check_names(N_("view option"), table, [field.name for field in fields(View)])
    return msgspec.convert(table, View)


def _check_names(kind: str, table: Table, names: Sequence[str]) -> None:
    for name in table:
        if name not in names:
            raise unknown(kind, name, names)
