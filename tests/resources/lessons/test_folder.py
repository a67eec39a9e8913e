"""A lesson from someone else reads nothing outside its own folder, and no endless text."""

import struct

import numpy as np
import pytest
from PIL import Image

from centroidlab.algorithms import InputError
from centroidlab.resources.experiment.saved import save
from centroidlab.resources.sources import open_source


def fill(folder):
    (folder / "pictures").mkdir(parents=True)
    for name in ("table.csv", "table"):
        (folder / name).write_text("a,b\n1.5,2\n3.5,4\n9.5,9\n8.5,1\n")
    for number in range(4):
        pixels = np.eye(4, k=number, dtype="u1") * 255
        Image.fromarray(pixels).save(folder / "pictures" / f"{number}.png")
    images = struct.pack(">4I", 0x803, 4, 2, 2) + bytes(range(16))
    (folder / "a-images-idx3-ubyte").write_bytes(images)
    (folder / "a-labels-idx1-ubyte").write_bytes(struct.pack(">2I", 0x801, 4) + bytes(range(4)))
    save(open_source(folder / "table.csv"), folder / "saved.clab")


@pytest.fixture
def course(tmp_path, monkeypatch):
    for name in ("course", "course-private"):
        fill(tmp_path / name)
    monkeypatch.chdir(tmp_path / "course-private")
    return tmp_path / "course"


def link(path, target):
    path.unlink(missing_ok=True)
    try:
        path.symlink_to(target, target.is_dir())
    except OSError:
        pytest.skip("This account may not make links.")


def lesson(folder, data, text="x"):
    page = f"[[page]]\ntitle = 'P'\ntext = '{text}'\ndata = '{data}'\nrun = {{ k = 2 }}"
    (folder / "a.lesson").write_text(f"title = 'T'\n{page}")
    return open_source(folder / "a.lesson")


DATA = ["table.csv", "table", "pictures", "a-images-idx3-ubyte", "saved.clab"]


@pytest.mark.parametrize("name", DATA)
def test_data_is_read_from_beside_the_lesson_and_from_nowhere_else(course, name):
    assert lesson(course, name).origin.source == course / name
    for outside in (f"../course-private/{name}", course.with_name("course-private") / name):
        with pytest.raises(InputError, match="Move the file itself beside the lesson"):
            lesson(course, outside)


@pytest.mark.parametrize(
    ("data", "linked", "target"),
    [
        *((name, name, name) for name in DATA if name != "pictures"),
        ("more", "more", "pictures"),
        ("more/table.csv", "more", "."),
        ("pictures", "pictures/more", "pictures"),
        ("pictures", "pictures/0.png", "pictures/0.png"),
        ("a-images-idx3-ubyte", "a-labels-idx1-ubyte", "a-labels-idx1-ubyte"),
        ("a-labels-idx1-ubyte", "a-images-idx3-ubyte", "a-images-idx3-ubyte"),
    ],
)
def test_no_link_leads_out(course, data, linked, target):
    link(course / linked, course.with_name("course-private") / target)
    with pytest.raises(InputError, match="outside the lesson's folder"):
        lesson(course, data)


def test_links_that_stay_inside_are_followed(course):
    link(course / "pictures" / "circle", course / "pictures")
    link(course / "pictures" / "4.png", course / "pictures" / "0.png")
    link(shortcut := course.with_name("shortcut"), course)
    assert len(lesson(shortcut, "pictures").dataset.values) == 5


def test_a_bare_name_is_not_looked_for_in_the_working_folder(course):
    (course / "table").unlink()
    with pytest.raises(InputError, match="no built-in data or file called “table”"):
        lesson(course, "table")


def test_a_text_past_the_limit_is_refused_by_its_key(course):
    assert len(lesson(course, "iris", "words, on." * 5_000).lesson.page.text) == 50_000
    with pytest.raises(InputError, match=r"page 1, `text`.*50,000"):
        lesson(course, "iris", "x" * 50_001)
