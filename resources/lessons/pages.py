"""From a page of a lesson to the experiment that it sets."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from typing import Any

from centroidlab.algorithms import (
    Dataset,
    Edit,
    InputError,
    Run,
    Settings,
    distinct_optima,
    restarts,
)
from centroidlab.algorithms.base.problems import N_, check_choice, unknown
from centroidlab.algorithms.base.settings import setting_names
from centroidlab.resources.data.builtin import BUILTINS
from centroidlab.resources.data.exercises import EXERCISES
from centroidlab.resources.data.replays import REPLAYS
from centroidlab.resources.experiment.choices import as_typed
from centroidlab.resources.experiment.experiment import Experiment, Rival, View
from centroidlab.resources.experiment.lesson import Lesson, Page, Progress, Scope, Table
from centroidlab.resources.experiment.moments import furthest
from centroidlab.resources.experiment.opening import no_such_name, open_data
from centroidlab.resources.experiment.work import as_given
from centroidlab.resources.lessons.figures import LETTERS, Figures
from centroidlab.resources.lessons.folder import file_within
from centroidlab.resources.lessons.mistakes import at_key, converted, on_page
from centroidlab.resources.lessons.questions import ask, number_asked
from centroidlab.resources.lessons.stops import stops_of
from centroidlab.resources.lessons.texts import figures_in, pictures_in
from centroidlab.resources.reading.typed import typed_points

SEARCHED_SEEDS = 40
UNSET = "default"
"""TOML has no None, so this stands for it."""


def open_page(lesson: Lesson, number: int, flags: Mapping[str, Any]) -> Experiment:
    """`flags` override the lesson's settings, other than a seed that the page fixes."""
    with on_page(lesson.path, number):
        return _opened(lesson, number, flags)


def _opened(lesson: Lesson, number: int, flags: Mapping[str, Any]) -> Experiment:
    script, page = lesson.script, lesson.script.pages[number]
    has_own_data = bool(page.data or page.points)
    scope = page if has_own_data else script
    with at_key("points" if scope.points else "data"):
        base = _data(lesson, scope)
    with at_key("run"):
        own = ({} if has_own_data else with_plain_keys(script.run)) | with_plain_keys(page.run)
        fixed_seed = {"seed": own["seed"]} if "seed" in own else {}
        settings = changed(base.settings, own).changed(**{**flags, **fixed_seed})
        if page.find:
            settings = _found(base.dataset, settings, page.find)
        if base.dataset.draw:  # All of a page's runs see the same rows.
            settings = replace(settings, data_seed=settings.drawing_seed)
        runs = [Run(base.dataset, settings)]
    with at_key("others"):
        others = [changed(settings, with_plain_keys(other)) for other in page.others]
        runs += [Run(base.dataset, other) for other in others]
    with at_key("edits"):
        edits = _edits(page, len(runs))
        edits[0] = edits[0] or base.edits  # A saved file, as the data, brings its own.
        for run, own_edits in zip(runs, edits, strict=True):
            run.set_edits(own_edits)
            run.reach(max((edit.position for edit in own_edits), default=0))
    with at_key("view"):
        view = _view(with_plain_keys(script.view), with_plain_keys(page.view))

    shown = runs if view.tab == "compare" else runs[:1]
    with at_key("at"):
        at = furthest(shown, page.at)
    question, known = None, {}
    if page.ask:
        question, focus, pairs = ask(page, runs, min(at, len(runs[0]) - 1))
        view, known = replace(view, focus=focus or view.focus), dict(pairs)
        if page.reveal is not None:  # Every run on screen gets that far, the longest too.
            with at_key("reveal"):
                question = replace(question, reveal=furthest(shown, page.reveal))
    figures = Figures(runs, {"now": at, "then": question.reveal if question else at + 1}, view)
    if question and page.ask == "number":
        with at_key("answer"):
            quantity = number_asked(page, figures)
        question, known = replace(question, number=quantity), {"answer": quantity.text}
    with at_key("stops"):
        following = next(iter(script.pages[number + 1 :]), None)
        stops = stops_of(page, following, shown, view, at, question)
    progress = Progress(
        lesson,
        number,
        flags,
        figures_in(page, figures, known),
        question,
        start=at,
        stops=stops,
        pictures=pictures_in(page, lesson.path.parent),
    )
    opened = replace(
        base,
        settings=settings,
        replay=base.replay if settings == base.settings else "",
        start_is_chosen=True,
        edits=edits[0],
        rivals=tuple(map(Rival, others, edits[1:])),
        position=at,
        view=view,
        lesson=progress,
        only_copy=None,
    )
    return as_given(opened)


def _found(dataset: Dataset, settings: Settings, which: str) -> Settings:
    optima = distinct_optima(restarts(dataset, settings, runs=SEARCHED_SEEDS))
    return optima[0 if which == "best" else -1].best.settings if optima else settings


def _edits(page: Page, runs: int) -> list[tuple[Edit, ...]]:
    """Those of each run."""
    found: dict[str, tuple[Edit, ...]] = dict.fromkeys(LETTERS[:runs], ())
    for edit in page.edits:
        check_choice(N_("run"), edit.run, found)
        found[edit.run] += (
            Edit(edit.position, edit.centres, edit.ids, edit.weights, edit.variances),
        )
    return list(found.values())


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


def with_plain_keys(table: Table) -> Table:
    """Settings may be spelled as their flags are."""
    return {name.replace("-", "_"): value for name, value in table.items()}


def changed(settings: Settings, table: Table) -> Settings:
    _check_names(N_("setting"), table, setting_names())
    changes = {name: None if value == UNSET else value for name, value in table.items()}
    return settings.changed(**changes)


def _view(lessons: Table, pages: Table) -> View:
    unset = [name for name in lessons if pages.get(name) == UNSET]
    table = {name: value for name, value in (lessons | pages).items() if name not in unset}
    _check_names(N_("view option"), table, [field.name for field in fields(View)])
    return converted(table, View, "view.")


def _check_names(kind: str, table: Table, names: Sequence[str]) -> None:
    for name in table:
        if name not in names:
            raise unknown(kind, name, names)
