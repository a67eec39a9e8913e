"""Appending an experiment to a lesson, as a page that opens to the same state."""

import codecs
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit

from centroidlab.algorithms import InputError, Run, Settings
from centroidlab.resources.experiment.archive import has_changed
from centroidlab.resources.experiment.experiment import Experiment, Rival, View
from centroidlab.resources.experiment.moments import furthest
from centroidlab.resources.experiment.opening import open_data
from centroidlab.resources.experiment.saved import save
from centroidlab.resources.files import write_bytes, written
from centroidlab.resources.lessons.figures import LETTERS
from centroidlab.resources.lessons.pages import UNSET, changed, open_page, with_plain_keys
from centroidlab.resources.lessons.prose import as_markdown
from centroidlab.resources.lessons.script import content_of, lesson_from, table_in
from centroidlab.resources.reading.refusals import naming
from centroidlab.resources.reading.streams import encoding_of
from centroidlab.resources.report import sentences

LONGEST_RUN = 2000
"""Characters. Longer settings, such as a start of images, go in the file with the data."""


def add_page(experiment: Experiment, path: Path) -> None:
    """What the file holds stays, byte for byte. Unless the new page opens, nothing is written."""
    with naming(path.name):
        old = content_of(path) if path.exists() else b""
        encoding, table = encoding_of(old), table_in(old)
    head = "" if table else tomlkit.dumps({"title": path.stem}) + "\n"
    with ExitStack() as unless_done:
        page = _page(_pinned(experiment), table.get("view"), path, unless_done)
        text = head + "[[page]]\n" + "".join(_line(*pair, encoding) for pair in page.items())
        content = old + _encoded("\n" * bool(old) + text, old, encoding)
        lesson = lesson_from(path, content)
        open_page(lesson, len(lesson.script.pages) - 1, {})
        write_bytes(path, content)
        unless_done.pop_all()


def _pinned(experiment: Experiment) -> Experiment:
    """A page draws synthetic data once for all its runs, so each has to say from which seed."""
    if not experiment.dataset.draw:
        return experiment

    def pinned(settings: Settings) -> Settings:
        return replace(settings, data_seed=settings.drawing_seed)

    rivals = tuple(replace(rival, settings=pinned(rival.settings)) for rival in experiment.rivals)
    return replace(experiment, settings=pinned(experiment.settings), rivals=rivals)


def _page(experiment: Experiment, lessons_view: Any, path: Path, undo: ExitStack) -> dict[str, Any]:
    settings = experiment.settings
    rivals = Rival(settings, experiment.edits), *experiment.rivals
    shown = rivals if experiment.view.tab == "compare" else rivals[:1]
    runs = [Run(experiment.dataset, rival.settings, edits=rival.edits) for rival in shown]
    longest = max(runs, key=lambda run: run.reach(experiment.position))
    state = longest.at(longest.reach(experiment.position))

    name = experiment.replay or experiment.source
    base = open_data(name).settings if name else experiment.dataset.defaults
    run = _changes(base, settings)
    if len(str(run)) > LONGEST_RUN or changed(base, run) != settings:
        name, base, run = "", settings, {}
    page = {
        "title": sentences.heading(longest.method, state),
        "text": as_markdown(experiment.notes),
        "data": name or _data_beside(path, experiment, base, undo),
        "run": run | {"seed": settings.seed},
        "others": [_changes(settings, rival.settings) for rival in experiment.rivals],
        "edits": [
            {"run": letter} | _without_none(asdict(edit))
            for letter, rival in zip(LETTERS, rivals, strict=False)
            for edit in rival.edits
        ],
        "at": _moment(runs, longest, state.position),
        "view": _view(experiment.view, lessons_view),
    }
    return {key: value for key, value in page.items() if value or key == "text"}


def _changes(base: Settings, wanted: Settings) -> dict[str, Any]:
    """The table that makes one from the other. A given start unsets k, hence the second look."""
    table: dict[str, Any] = {}
    for _look in range(2):
        for name in changed(base, table).differences(wanted):
            table[name] = UNSET if (value := getattr(wanted, name)) is None else value
    return table


def _moment(runs: list[Run], longest: Run, position: int) -> int | str:
    """By its name if it has one, as that still means something once the page is edited."""
    steps = longest.steps[: position + 1]
    if position == 0:
        return "start"
    if all(run.finished and len(run) <= position + 1 for run in runs):
        return "end"
    name = f"{steps[-1].phase} {sum(step.phase == steps[-1].phase for step in steps)}"
    with suppress(InputError):  # An edit has no name, and another method may lack this phase.
        if furthest(runs, name) == position:
            return name
    return position


def _view(view: View, lessons_view: Any) -> dict[str, Any]:
    """What differs from the usual view, and whatever the lesson sets for all its pages."""
    own = asdict(replace(view, tab="run" if view.tab == "draw" else view.tab, notes=False))
    inherited = with_plain_keys(lessons_view) if isinstance(lessons_view, dict) else {}
    usual = asdict(View())
    return {
        name: UNSET if value is None else _without_none(value) if name == "focus" else value
        for name, value in own.items()
        if value != usual[name] or name in inherited
    }


def _data_beside(lesson: Path, experiment: Experiment, settings: Settings, undo: ExitStack) -> str:
    """Saves the data, unless an earlier page has. No file is replaced. Returns the name."""
    data = Experiment(experiment.dataset, settings, source=experiment.source)
    with TemporaryDirectory() as folder:
        fingerprint = save(data, saved := Path(folder, "data.clab"))
        for path in _names_beside(lesson):
            if not os.path.lexists(path):
                with written(path) as temporary:
                    shutil.copyfile(saved, temporary)
                undo.callback(path.unlink)
                break
            if path.is_file() and not path.is_symlink() and not has_changed(path, fingerprint):
                break
    return path.name


def _names_beside(lesson: Path) -> Iterator[Path]:
    return (lesson.with_name(f"{lesson.stem[:80]}-data-{number}.clab") for number in count(1))


def _without_none(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if value is not None}


def _line(key: str, value: Any, encoding: str) -> str:
    # Between these quotes LaTeX can be typed as it is, but no letter can be escaped.
    if key == "text" and "'''" not in value and _fits(value, encoding):
        return f"text = '''\n{value}\n'''\n"
    return f"{key} = {_inline(value).as_string()}\n"


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(each) for key, each in value.items()})
        return table
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    return tomlkit.item(value)


def _fits(text: str, encoding: str) -> bool:
    return text.encode(encoding, "ignore").decode(encoding) == text


def _encoded(text: str, old: bytes, encoding: str) -> bytes:
    """In the file's own encoding and line ends. A letter that it lacks is escaped."""
    if encoding == "utf-16":  # That would write a second byte-order mark.
        encoding = "utf-16-be" if old.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    before = old.decode(encoding)
    text = "\n" * bool(before and not before.endswith("\n")) + text
    text = text.replace("\n", "\r\n" if "\r\n" in before else "\n")
    escaped = (each if _fits(each, encoding) else f"\\U{ord(each):08x}" for each in text)
    return "".join(escaped).encode(encoding)
