"""An experiment added to a lesson opens there as it was, and the rest of the file is untouched."""

from dataclasses import replace

import numpy as np
import pytest

from centroidlab.algorithms import Edit, InputError
from centroidlab.algorithms.core.method import METHODS
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.resources.experiment.experiment import END, Focus, Rival
from centroidlab.resources.lessons.adding import add_page
from centroidlab.resources.lessons.pages import open_page
from centroidlab.resources.lessons.prose import Prose
from centroidlab.resources.lessons.script import read_lesson
from centroidlab.resources.reading.typed import typed_points
from centroidlab.resources.sources import open_source

OLD = """# 私のメモ: 第一回の授業で使います
title = "Mine"   # a comment
data = "wine"
run = { k = 5, scale = "standard" }
view = { across = "alcohol", trails = false }
[[page]]
title = "One"
text = "t" # no line break follows"""


def state(source, position=0, **settings):
    opened = open_source(source)
    return replace(opened, settings=opened.settings.changed(**settings), position=position)


def added(experiment, path):
    add_page(experiment, path)
    lesson = read_lesson(path)
    return open_page(lesson, len(lesson.script.pages) - 1, {})


def check_same(experiment, path):
    page = added(experiment, path)
    before, after = (SceneBuilder().build(each) for each in (experiment, page))
    assert (page.view, after.experiment.position) == (experiment.view, before.experiment.position)
    for one, other in zip(before.frames, after.frames, strict=True):
        assert np.array_equal(one.data.x, other.data.x)
        assert np.array_equal(one.state.labels, other.state.labels)
        assert np.array_equal(one.state.centres, other.state.centres)
        assert one.state.objective == other.state.objective
    return page


@pytest.fixture
def path(tmp_path):
    (tmp_path / "mine.lesson").write_text(OLD, encoding="utf-8")
    return tmp_path / "mine.lesson"


@pytest.mark.parametrize("name", METHODS)
def test_every_method_comes_back_at_its_step(path, name):
    rows = np.random.default_rng(0).integers(0, 2, (14, 4))
    typed = typed_points("; ".join(" ".join(map(str, row)) for row in rows))
    check_same(state(typed, 3, algorithm=name, k=2, seed=4), path)


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        ("iris", {"columns": [2, 3], "start": [[1, 0], [4, 1.5]], "scale": "range"}),
        ("iris", {"start_rows": [[1, 2], [60]], "label": ""}),
        ("faithful", {"algorithm": "gaussian", "k": 2, "start_weights": [1, 3], "hard": True}),
        ("moons", {"seed": 5}),
        ("replay-em-20", {}),
        ("mnist", {"rows": 50, "start": np.random.default_rng(0).random((3, 784))}),
    ],
)
@pytest.mark.parametrize("position", [0, 2, END])
def test_settings_and_starts_come_back(path, source, settings, position):
    page = check_same(state(source, position, **settings), path)
    assert page.lesson.page.at == {0: "start", 2: "update 1", END: "end"}[position]
    assert path.stat().st_size < 2000


def test_compared_runs_come_back_with_their_hand_edits_and_the_view(path):
    iris = state("iris", 3, columns=[2, 3], k=2)
    edit = Edit(2, ((1.0, 0.5), (6.1, 2.0)), (0, 1))
    rivals = Rival(iris.settings.changed(algorithm="gaussian"), (edit,)), Rival(iris.settings)
    both = replace(iris, edits=(replace(edit, position=3),), rivals=rivals)
    page = check_same(both.viewed(tab="compare", focus=Focus(row=4), folded=("table",)), path)
    assert (page.edits, page.rivals) == (both.edits, rivals)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp932"])
def test_what_the_file_held_stays_byte_for_byte(path, encoding):
    path.write_text("\ufeff" * (encoding == "utf-16-be") + OLD, encoding=encoding, newline="\r\n")
    old = path.read_bytes()
    page = added(replace(state("iris"), notes="重心を見る"), path).lesson
    assert (path.read_bytes()[: len(old)], page.number) == (old, 1)
    assert page.page.text.strip() == "重心を見る"
    assert "\n" not in path.read_bytes().decode(encoding).replace("\r\n", "")


@pytest.mark.parametrize(
    "notes",
    ["{k} $x$ *a* _b_ `c` ![d](e.png) \\f <b>", "# a\n\n1. b\n\n- c\n\n> d\n\n~~~", "''' \"\"\""],
)
def test_notes_read_as_they_were_typed(path, notes):
    page = added(replace(state("iris"), notes=notes), path).lesson
    assert Prose(page.page.text, page.figures).words() == notes


def test_own_data_is_put_beside_a_new_lesson_once_and_replaces_nothing(tmp_path):
    (tmp_path / "heights.csv").write_text("v\n0\n1\n3\n10\n", encoding="utf-8")
    (folder := tmp_path / "talk").mkdir()
    (folder / "new-data-1.clab").write_text("someone's")
    for position in (1, 2):
        check_same(state(tmp_path / "heights.csv", position, k=2), folder / "new.lesson")
    names = sorted(each.name for each in folder.iterdir())
    assert names == ["new-data-1.clab", "new-data-2.clab", "new.lesson"]
    assert (folder / "new-data-1.clab").read_text() == "someone's"


@pytest.mark.parametrize("old", ["title = ", 'title = "t"\npage = []', 'titel = "t"'])
def test_a_lesson_that_cannot_take_a_page_is_left_as_it_was(path, old):
    path.write_text(old)
    with pytest.raises(InputError, match=r"mine\.lesson"):
        add_page(state(typed_points("1; 2; 9"), k=2), path)
    assert (path.read_text(), list(path.parent.iterdir())) == (old, [path])
