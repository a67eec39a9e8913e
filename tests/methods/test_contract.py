"""What every method must do. A new one is tested by being registered."""

import csv
import json
import re

import numpy as np
import pytest
from PIL import Image

from centroidlab.algorithms import METHODS, Run
from centroidlab.algorithms.stepping import history
from centroidlab.main import main
from centroidlab.resources import load
from centroidlab.resources.language import set_language
from centroidlab.resources.report import sentences

from ..algorithms.runs import bits
from .conftest import THROWAWAY

BUILT_IN = list(METHODS)
every_method = pytest.mark.parametrize("method", [*BUILT_IN, *THROWAWAY])


def source_for(method):
    """A source and its settings: small, and of a kind that the method takes."""
    settings = {"algorithm": method, "iterations": 4}
    if METHODS[method].needs_binary:
        return "mnist", settings | {"rows": 60, "k": 3}
    if METHODS[method].needs_counts:
        return "mnist", settings | {"rows": 60, "k": 3, "columns": "300,301"}
    return "iris", settings | {"columns": "2,3"}


def flags(settings):
    return [
        f"-k{value}" if name == "k" else f"--{name}={value}" for name, value in settings.items()
    ]


def finished(method):
    source, settings = source_for(method)
    run = Run(load(source), **settings)
    run.finish()
    return run


def words_of(run):
    """All that a method writes about its steps."""
    method = run.method
    for step in run.steps:
        now = run.at(step.position).snapshot
        yield from (method.sentence(run.steps, now), sentences.heading(method, step))
        yield from (sentences.notice_text(notice, run.data) for notice in step.notices)
        yield method.explain_row(now, 0).how
        yield from (method.explain_cluster(now, j).how for j in range(min(len(now.ids), 2)))
        yield from (table.title for table in method.worksheet(now))
    yield method.convergence()


@every_method
def test_going_back_gives_the_same_bits_when_nothing_was_kept(method, monkeypatch):
    run = finished(method)
    expected = [bits(run.at(position)) for position in range(len(run))]
    monkeypatch.setattr(history, "CACHE_BYTES", 8)
    forgetful = finished(method)
    assert [bits(forgetful.at(p)) for p in reversed(range(len(run)))] == expected[::-1]


@every_method
def test_the_main_button_foresees_each_step(method):
    source, settings = source_for(method)
    run = Run(load(source), **settings)
    while not run.finished:
        foreseen = run.timeline.phase_at(len(run))
        assert run.step().phase == foreseen


@every_method
def test_a_saved_run_reopens_the_same(method, tmp_path):
    source, settings = source_for(method)
    assert main(["run", source, *flags(settings), "--export", str(tmp_path / "run.clab")]) == 0
    assert bits(Run(load(tmp_path / "run.clab")).finish()) == bits(finished(method).state)


@every_method
def test_every_export_and_the_worksheet_work(method, tmp_path, capsys, qapp):
    (source, settings), run = source_for(method), finished(method)
    exports = [f"--export={tmp_path}/run.{kind}" for kind in ("png", "svg", "gif", "pdf", "csv")]
    assert main(["run", source, *flags(settings), "--worksheet", *exports]) == 0
    assert len(re.findall(r"^(?:Iteration 1 · |Merge 1 of )", capsys.readouterr().out, re.M)) == 1
    pages = re.findall(rb"/Type /Page\b", (tmp_path / "run.pdf").read_bytes())
    assert len(pages) == len(run)
    with Image.open(tmp_path / "run.gif") as film, Image.open(tmp_path / "run.png") as still:
        assert film.n_frames >= len(run)
        assert still.size == (1920, 1080)
    assert "Accuracy" in (tmp_path / "run.svg").read_text("utf-8")
    with (tmp_path / "run.csv").open(encoding="utf-8-sig") as file:
        clusters = [int(line["cluster"]) for line in csv.DictReader(file) if line["cluster"]]
    assert clusters == np.take([*run.state.ids, -1], run.state.labels).tolist()
    assert main(["run", source, *flags(settings), "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert record["sizes"] == run.state.sizes.tolist()
    assert sum(record["sizes"]) + (record["noise"] or 0) == record["data"]["rows"]


@pytest.mark.parametrize("method", BUILT_IN)
def test_every_text_is_translated(method):
    run = finished(method)
    english = list(words_of(run))
    set_language("ja")
    assert [text for text, other in zip(english, words_of(run), strict=True) if text == other] == []


@every_method
def test_the_window_steps_it_explains_it_and_compares_it(method, launch):
    (source, settings), run = source_for(method), finished(method)
    user = launch(source, **settings)
    for step in run.steps[1:3]:
        assert user.reads("step") == sentences.phase_name(run.method, step.phase)
        user.click("step")
    user.press(".", "W")
    assert user.sees("inspector")
    assert len(user.find("worksheet_0").all_lines()) > 1
    user.press("End", "C", "L", "U", "M")
    assert bits(user.state) == bits(run.state)
    user.press("Ctrl+2")
    user.click("copy_run", "finish", "disagreement")
    assert [len(frame.marked) for frame in user.controller.scene.frames] == [0, 0]


@pytest.mark.parametrize(
    "method", [name for name in BUILT_IN if source_for(name)[0] == "iris"] + [*THROWAWAY]
)
@pytest.mark.parametrize(
    ("source", "more"),
    [("mnist", {"rows": 40}), ("iris", {"columns": [2]}), ("blobs", {"rows": 1500})],
)
def test_every_picture_shows_it(method, source, more, launch):
    user = launch(source, algorithm=method, iterations=2, **more)
    before = user.find("stage").grab().toImage()
    user.press("End", "C", ".")
    assert user.state.stop is not None
    assert user.find("stage").grab().toImage() != before
