"""One web page that plays a run, a comparison or a lesson. Its script is `style/assets/page.js`."""

import hashlib
import json
import zlib
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial
from html import escape
from itertools import pairwise
from pathlib import Path
from string import Template
from typing import NamedTuple

import numpy as np

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.core.cards import Dial
from centroidlab.gui.export.plate import check_pictured
from centroidlab.gui.export.steps import scene_at
from centroidlab.gui.export.tab_slide import Finished
from centroidlab.gui.export.web import words as web_words
from centroidlab.gui.export.web.drawings import Drawings
from centroidlab.gui.export.web.easel import Easel
from centroidlab.gui.export.web.words import Record
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.gui.scene.points import MARKER_ROWS
from centroidlab.gui.style.theme import ASSETS, DARK, LIGHT, Theme
from centroidlab.gui.views.layers import STAND_IN
from centroidlab.resources.experiment.experiment import END, Experiment
from centroidlab.resources.experiment.lesson import GAVE_UP
from centroidlab.resources.experiment.study import study_of
from centroidlab.resources.files import write_bytes
from centroidlab.resources.language import language
from centroidlab.resources.lessons.answering import with_answer
from centroidlab.resources.lessons.pages import open_page
from centroidlab.resources.report.exports import has_steps
from centroidlab.resources.report.printable import marked

LARGEST = 100
"""Megabytes of pictures, before they are compressed. A phone has to hold them all."""


class Shot(NamedTuple):
    """A scene, and where the page is to keep it."""

    scene: Scene
    chapter: Record
    """A page of a lesson, or all that there is."""
    following: int = 0
    """The position of the next step that the page holds."""
    finished: Finished | None = None


class WebPage:
    """Like a film, it takes `shots` that any thread makes, and draws them on the GUI thread."""

    def __init__(self, path: Path = Path(), title: str = "") -> None:
        self.path, self._title = path, title
        self._chapters: list[Record] = []
        self._drawings = Drawings()
        self._easels = [Easel(look, narrow) for narrow in (False, True) for look in (LIGHT, DARK)]

    def add(self, shot: Shot) -> Callable[[], None]:
        scene, chapter, question = shot.scene, shot.chapter, shot.scene.experiment.open_question
        if not self._chapters or chapter is not self._chapters[-1]:
            self.discard()
            self._chapters.append(chapter)
            self._title = self._title or web_words.title_of(scene)
        if has_steps(scene.experiment):
            check_pictured(scene)
            titles = web_words.pane_titles(scene)
            panes = [
                self._pane(scene, place) | {"title": each} for place, each in enumerate(titles)
            ]
        else:
            panes = [{"picture": self._drawn(lambda easel: easel.study(scene, shot.finished))}]
        step: Record = {"panes": panes, "next": web_words.next_step(scene, shot.following)}
        if question is None:
            chapter["steps"].append(step)
        else:
            step["targets"] = [easel.target(scene.main, question) for easel in self._easels]
            chapter["asking"] = step
        if self._drawings.length > LARGEST * 10**6:
            text = N_(
                "The pictures of this web page would take over {most} MB. "
                "Export fewer iterations, rows or runs."
            )
            raise InputError(text, most=LARGEST)
        return lambda: None

    def end(self) -> Callable[[], None]:
        """Returns what writes the file."""
        return lambda: write_bytes(self.path, self.html().encode())

    def discard(self) -> None:
        for easel in self._easels:
            easel.clear()

    def html(self) -> str:
        """Users' text is packed with the pictures, and is escaped or set only as text."""
        words = web_words.fixed_words()
        record = {"words": words, "chapters": self._chapters, **self._drawings.record()}
        packed = zlib.compress(json.dumps(record, separators=(",", ":")).encode())
        page, style, script = (
            (ASSETS / f"page.{kind}").read_text(encoding="utf-8") for kind in ("html", "css", "js")
        )
        return Template(page).substitute(
            {name: escape(text) for name, text in words.items()},
            language=language(),
            title=escape(marked(self._title)),
            light=_colours(LIGHT),
            dark=_colours(DARK),
            style=style,
            script=script,
            digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            record=b64encode(packed).decode(),
        )

    def _pane(self, scene: Scene, place: int) -> Record:
        frame, is_alone = scene.frames[place], len(scene.frames) == 1
        picture = self._drawn(lambda easel: easel.picture(frame, place, is_alone))
        return web_words.frame_words(frame) | {"picture": picture, "cards": [*self._cards(frame)]}

    def _cards(self, frame: Frame) -> Iterator[Record]:
        """Those that are open. A slider is left out, as the page cannot run anything."""
        if (explanation := frame.explanation) and "inspector" not in frame.view.folded:
            picture = self._drawn(partial(Easel.working, frame=frame, explanation=explanation))
            yield web_words.inspector_words(explanation) | {"picture": picture}
        for card, content in frame.cards:
            if content is not None and not isinstance(content, Dial):
                draw = partial(Easel.card, frame=frame, card=card, content=content)
                words = {"title": card.title, "words": content.words(), "under": card.under}
                yield words | {"picture": self._drawn(draw), "wide": card.wide}

    def _drawn(self, draw: Callable[[Easel], bytes]) -> int:
        before = STAND_IN.set(self._drawings.stand_in)
        try:
            return self._drawings.add([draw(easel) for easel in self._easels])
        finally:
            STAND_IN.reset(before)


def shots(builder: SceneBuilder, experiment: Experiment) -> Iterator[Shot]:
    """Every step of the open tab, or of each page of the open lesson."""
    if experiment.view.tab == "draw":
        experiment = experiment.viewed(tab="run")
    progress = experiment.lesson
    count = progress.page_count if progress else 1
    for number in range(count):
        page = open_page(progress.lesson, number, progress.flags) if progress else experiment.at(0)
        for done, shot in _chapter(builder, page.viewed(pick=None)):
            checkpoint((number + done) / count)
            yield shot


def _chapter(builder: SceneBuilder, page: Experiment) -> Iterator[tuple[float, Shot]]:
    """Its shots, each with the share of them that came before."""
    chapter: Record = {"steps": [], "first": 0, "stops": []}
    if page.lesson:
        chapter["lesson"] = web_words.lesson_words(page.lesson)
    finished = None
    if not has_steps(page) and (study := study_of(page, builder.build(page).main.settings)):
        finished = study, list(study.results())
    if page.open_question:
        yield 0, Shot(builder.build(page), chapter, page.position + 1, finished)
    shown = with_answer(page, GAVE_UP)
    if not has_steps(page):
        yield 0, Shot(builder.build(shown), chapter, 0, finished)
        return
    end = builder.build(shown.at(END))
    played, length = end.played, end.experiment.position + 1
    asked, first = (min(each.position, length - 1) for each in (page, shown))
    most = _most_steps(end.main, in_lesson=page.lesson is not None)
    stops = page.lesson.stops if page.lesson else ()
    positions = sorted({*(played[i] for i in _thinned(len(played), most)), asked, first, *stops})
    chapter["first"] = positions.index(first)
    chapter["stops"] = [positions.index(stop) for stop in stops]
    if len(positions) < length:
        text = _("This page shows {shown:,} of the run's {length:,} steps.")
        chapter["thinned"] = text.format(shown=len(positions), length=length)
    for done, (position, following) in enumerate(pairwise([*positions, length])):
        scene = scene_at(builder, shown, position)
        yield done / len(positions), Shot(scene, chapter, following)


def _most_steps(frame: Frame, in_lesson: bool) -> int:
    """How many steps of one run a page keeps. Images take far more time and room than shapes."""
    if frame.picture == "photo" or (in_lesson and frame.picture == "tiles"):
        return 20
    return 60 if in_lesson or len(frame.data) > MARKER_ROWS else 300


def _thinned(length: int, most: int) -> list[int]:
    """The first steps and the last, where most happens, and evenly spaced ones between."""
    if length <= most:
        return list(range(length))
    end = most // 4
    between = np.linspace(end, length - end - 1, most - 2 * end).round().astype(int)
    return [*range(end), *between.tolist(), *range(length - end, length)]


def _colours(look: Theme) -> str:
    return " ".join(f"--{name}: {value};" for name, value in asdict(look).items())
