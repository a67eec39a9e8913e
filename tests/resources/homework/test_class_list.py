"""Class lists as people save them."""

import pytest

from centroidlab.algorithms import InputError
from centroidlab.resources.homework.class_list import read_class_list

THREE = ["Ann Lee", "Bo Müller", "Cy O'Neil"]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (path := tmp_path / "class.csv").write_bytes(text.encode(encoding))
        return read_class_list(path)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\nBo Müller\nCy O'Neil",
        "# week 3\r\n\r\n  Ann  Lee \r\nBo Müller\r\n\r\nCy O'Neil\r\n",
        "Name\nAnn Lee\nBo Müller\nCy O'Neil\n",
        "ID,Full name,Email\n1,Ann Lee,a@x\n2,Bo Müller,b@x\n3,Cy O'Neil,c@x\n,,\n",
        "Week 3\nFirst name;Last name;ID number\nAnn;Lee;1\nBo;Müller;2\nCy;O'Neil;3\n",
        "Last name,First name\nLee,Ann\nMüller,Bo\nO'Neil,Cy\n",
        "Name\tSurname\nAnn\tLee\nBo\tMüller\nCy\tO'Neil\n",
        "Student,ID\n    Points Possible,\nAnn Lee,1\nBo Müller,2\nCy O'Neil,3\n",
        "101,Ann Lee,a@x\n102,Bo Müller,b@x\n103,Cy O'Neil,c@x\n",
    ],
)
def test_every_usual_form_gives_the_same_names(read, text, encoding):
    assert read(text, encoding).names == THREE


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp932"])
def test_a_japanese_register(read, encoding):
    text = "学籍番号,氏名,フリガナ\n01,山田　太郎,ヤマダ\n02,佐藤　花子,サトウ\n"
    assert read(text, encoding).names == ["山田 太郎", "佐藤 花子"]


@pytest.mark.parametrize(
    "text", ["Lee, Ann\nKim, Bo\n", '"Lee, Ann"\n"Kim, Bo"\n', "Name\nLee, Ann\nKim, Bo\n"]
)
def test_a_comma_in_a_name_is_kept(read, text):
    assert read(text).names == ["Lee, Ann", "Kim, Bo"]


def test_odd_names_and_bare_numbers_are_kept_as_typed(read):
    names = ["Ann", '=HYPERLINK("x","y")', "<b>Bo</b>", "007", "Student 1", "Name Nguyen"]
    assert read("\n".join(names)).names == names


def test_a_namesake_gets_a_sheet_of_their_own_and_a_note(read):
    names, notes = read("Ann\nBo\nann\nAnn (2)\n")
    assert names == ["Ann", "Bo", "ann (3)", "Ann (2)"]
    assert notes == ["Line 3 repeats a name, so its sheet is for “ann (3)”."]


def test_no_line_is_dropped_in_silence(read):
    assert read("Week 3\nID,Name\n1,Ann\n2,\n").notes == [
        "The lines above line 2 were skipped.",
        "Line 4 has no name, and was skipped.",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no names"),
        ("Name\n", "no names"),
        ("Matrikel;Wer\n1;Ann\n2;Bo\n", "No column is headed"),
        ("x" * 121, "line 1 has over 120"),
        ("Ann\n" * 2001, "over 2,000 names"),
        ("\0\1\2" * 50, "binary data"),
    ],
    ids=range(6),
)
def test_what_is_no_class_list_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
