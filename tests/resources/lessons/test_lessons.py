"""Lecturers can write lessons of their own."""

import pytest

from centroidlab.algorithms import InputError
from centroidlab.resources.lessons.figures import filled
from centroidlab.resources.sources import open_source

OWN = """title = "私の授業"
data = "heights.csv"
run = { k = 2, start-rows = [1, 2] }
[[page]]
title = "One"
text = "Error {assign 1.objective}, then {end.objective}."
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932"])
def test_a_lecturers_own_lesson_opens_with_the_data_beside_it(tmp_path, encoding):
    (tmp_path / "heights.csv").write_text("v\n0\n1\n3\n10\n", encoding="utf-8")
    (tmp_path / "mine.lesson").write_text(OWN, encoding=encoding, newline="\r\n")
    progress = open_source(tmp_path / "mine.lesson").lesson
    assert progress.lesson.script.title == "私の授業"
    assert filled(progress.page.text, progress.figures) == "Error 85.00, then 4.667."


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('title = "One"', 'titel = "One"', "page 1: Unknown key “titel”"),
        ('"One"', '"One', "Page 1, `title`: Line 5"),
        ("end.objective", "end.objektive", "page 1, `text`: Unknown figure “objektive”"),
        ("k = 2", "kay = 2", "page 1, `run`: Unknown setting “kay”"),
        ("k = 2", "self = 2", "page 1, `run`: Unknown setting “self”"),
        pytest.param("k = 2", f"floor = {10**400}", "Expected `int` <=", id="huge"),
        ("heights.csv", r"a\u0000/b.csv", "data"),
        ("heights.csv", "weights.csv", "“weights.csv”"),
    ],
)
def test_a_slip_in_a_lesson_is_named(tmp_path, old, new, cause):
    (tmp_path / "heights.csv").write_text("v\n0\n1\n3\n10\n", encoding="utf-8")
    (tmp_path / "mine.lesson").write_text(OWN.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=f"mine.lesson.*{cause}"):
        open_source(tmp_path / "mine.lesson")


def page_after_removing_a_centroid(folder, at):
    (folder / "mine.lesson").write_text(
        'title = "t"\npoints = "0 0; 1 0; 10 0; 20 0; 22 0"\n'
        "run = { start = [[0, 0], [10, 0], [20, 0]] }\n"
        f'[[page]]\ntitle = "t"\ntext = "t"\nat = {at}\nask = "centroid"\nquestion = "Where?"\n'
        "edits = [{ position = 1, centres = [[0, 0], [30, 0]], ids = [0, 2] }]\n"
    )
    return open_source(folder / "mine.lesson").lesson


def test_a_question_finds_a_centroid_by_its_number_after_another_was_removed(tmp_path):
    progress = page_after_removing_a_centroid(tmp_path, at=1)
    assert (progress.figures["cluster"], progress.question.target) == ("2", (21, 0))


def test_a_question_about_a_centroid_is_refused_if_the_clusters_change_meanwhile(tmp_path):
    with pytest.raises(InputError, match="same clusters at both steps"):
        page_after_removing_a_centroid(tmp_path, at=0)
