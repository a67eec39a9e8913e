"""All the words and numbers of a web page. Its script has none of its own."""

from base64 import b64encode
from collections.abc import Mapping
from dataclasses import asdict
from functools import partial
from html import escape
from typing import Any

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.forms import Explanation
from centroidlab.gui.panels.prose import FORMULA_SCALE
from centroidlab.gui.panels.readouts import reading
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.resources.experiment.comparison import LETTERS
from centroidlab.resources.experiment.lesson import Progress
from centroidlab.resources.lessons.figures import shown_line
from centroidlab.resources.lessons.prose import Insert, Picture, Prose, words_of
from centroidlab.resources.lessons.texts import PROSE_KEYS
from centroidlab.resources.report import names, sentences
from centroidlab.resources.report.formulas import SIZE, box_of, typeset
from centroidlab.resources.report.printout import no_class_note

Record = dict[str, Any]


def fixed_words() -> dict[str, str]:
    return {
        "reset": _("Reset"),
        "back": _("Back"),
        "play": _("Play"),
        "pause": _("Pause"),
        "finish": _("Finish"),
        "timeline": _("Timeline"),
        "previous": _("Previous"),
        "next": _("Next"),
        "show_me": _("Show me"),
        "check": _("Check"),
        "your_answer": _("Your answer"),
        "only_plays": _("This page only plays. To drag, or to change a setting, use Centroid Lab."),
        "no_number": _("Type a number, such as 0.25, 25% or 1/4."),
        "right": _("Right."),
        "wrong": _("Not quite."),
        "prediction": _("Your prediction"),
        "needs": _("This page needs JavaScript, and a browser from 2023 or later."),
    }


def title_of(scene: Scene) -> str:
    experiment = scene.experiment
    if experiment.lesson:
        return _(experiment.lesson.lesson.script.title)
    methods = dict.fromkeys(_(frame.method.title) for frame in scene.frames)
    data = names.title_of(experiment.dataset, experiment.source)
    return " · ".join(filter(None, [data, *(name for name in methods if name not in data)]))


def lesson_words(progress: Progress) -> Record:
    def line(text: str) -> str:
        return shown_line(text, progress.figures)

    def html(text: str) -> str:
        return Prose(text and _(text), progress.figures).html(partial(_drawn, progress.pictures))

    page, question = progress.page, progress.question
    words: Record = {
        "title": line(page.title),
        "html": {name: html(getattr(page, name)) for name in PROSE_KEYS},
        "count": f"{progress.number + 1} / {progress.page_count}",
        "choices": [line(text) for text in question.choices] if question else [],
        "right": question.right if question else [],
    }
    if question and (number := question.number):
        solution = _("The answer is {number}.").format(number=number.text)
        words["number"] = asdict(number) | {"is_percent": number.is_percent, "solution": solution}
    return words


def _drawn(pictures: Mapping[str, bytes], insert: Insert) -> str:
    words = escape(words_of(insert))
    if isinstance(insert, Picture):
        data = b64encode(pictures.get(insert.file, b"")).decode()
        return f'<img alt="{words}" src="data:image/png;base64,{data}">'
    svg = typeset(*insert)
    _left, top, width, height = (FORMULA_SCALE * each / SIZE for each in box_of(svg))
    kind = "inline" if insert.is_inline else "display"
    style = f"width: {width:.3f}em; vertical-align: {-top - height:.3f}em"
    return (
        f'<span class="formula {kind}" role="img" aria-label="{words}" style="{style}">{svg}</span>'
    )


def next_step(scene: Scene, following: int) -> str:
    """The name of the main button, which leads to the position `following`."""
    if scene.is_at_end:
        return _("Converged") if scene.longest.state.stop == "converged" else _("Stopped")
    upcoming = {
        sentences.phase_name(frame.method, frame.timeline.phase_at(following))
        for frame in scene.frames
        if not frame.is_at_end
    }
    is_plain = len(upcoming) == 1 and following == scene.experiment.position + 1
    return upcoming.pop() if is_plain else _("Step")


def pane_titles(scene: Scene) -> list[str]:
    if len(scene.frames) == 1 or scene.experiment.view.tab != "compare":
        return scene.titles
    return [f"{letter} · {title}" for letter, title in zip(LETTERS, scene.titles, strict=False)]


def frame_words(frame: Frame) -> Record:
    method, state, steps = frame.method, frame.state, frame.steps
    remarks = sentences.remarks(method, steps, state.position, frame.shows_classes)
    return {
        "heading": sentences.heading(method, state),
        "stop": sentences.stop_text(method, state),
        "sentence": method.sentence(steps, state.snapshot),
        "remarks": "\n".join(remarks),
        "note": no_class_note(frame.data) * frame.shows_classes,
        "readouts": _readouts(frame),
    }


def inspector_words(explanation: Explanation) -> Record:
    return {
        "title": explanation.title,
        "lead": explanation.how,
        "words": "; ".join(f"{line.working}: {line.result}" for line in explanation.sums),
        "footnote": explanation.footnote,
    }


def _readouts(frame: Frame) -> list[tuple[str, str, str]]:
    """The name, the value and the change of each."""
    method, steps, position = frame.method, frame.steps, frame.state.position
    before = sentences.previous_iteration(steps, position)
    scores = ("accuracy", "f_value") * frame.shows_classes
    wanted = [(name, names.SCORES[name].name, before) for name in scores]
    if method.objective_name:
        before = sentences.before_objective(method, steps, position)
        wanted.append(("objective", method.objective_name, before))
    return [
        (_(title), now := reading(frame.state, name), numbers.change(now, reading(then, name)))
        for name, title, then in wanted
    ]
