"""The command `homework`, and what its PDFs hold."""

import csv
import json
import re
import shlex

import pytest

from centroidlab.gui.export.homework.paper import BOTTOM, LEFT, WIDTH, Paper
from centroidlab.main import main
from centroidlab.resources.homework.variants import KINDS, Homework


@pytest.fixture
def homework(qapp, tmp_path, capsys):
    def homework(*words, code=0):
        assert main(["homework", *map(str, words), "--out", str(tmp_path / "out")]) == code
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in words else out + err

    return homework


def pages(file):
    return len(re.findall(rb"/Type /Page\b", file.read_bytes()))


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("algorithm", KINDS)
def test_each_student_has_one_page_and_one_of_the_key(
    homework, tmp_path, monkeypatch, algorithm, language
):
    monkeypatch.setenv("LANGUAGE", language)
    found = homework("--algorithm", algorithm, "--variants", 3, "--json")["variants"]
    assert [each["name"] for each in found] == ["1", "2", "3"]
    assert {"points", "start", "centres", "iterations"} <= found[0].keys()
    assert [pages(tmp_path / "out" / name) for name in ("sheets.pdf", "key.pdf")] == [3, 3]
    assert (tmp_path / "out" / "key.csv").read_text("utf-8-sig").startswith("name,")


@pytest.mark.parametrize("algorithm", KINDS)
def test_the_largest_problems_stay_inside_the_margins(homework, monkeypatch, algorithm):
    draw, corners = Paper._table, []

    def watched(paper, block, left, top):
        corners.append((left + block.width, top + block.height))
        draw(paper, block, left, top)

    monkeypatch.setattr(Paper, "_table", watched)
    spans = KINDS[algorithm].spans
    largest = ["--rows", spans["rows"].high, "-k", spans["k"].high if "k" in spans else 2]
    homework("--algorithm", algorithm, *largest, "--variants", 2)
    assert max(x for x, _y in corners) <= LEFT + WIDTH + 0.01
    assert max(y for _x, y in corners) <= BOTTOM


def test_a_failure_replaces_none_of_the_three_files(homework, tmp_path):
    (tmp_path / "out" / "key.csv").mkdir(parents=True)
    (sheets := tmp_path / "out" / "sheets.pdf").write_text("last week's")
    assert "key.csv" in homework("--variants", 1, code=2)
    assert sheets.read_text() == "last week's"
    assert len(list((tmp_path / "out").iterdir())) == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "--variants --names is required"),
        (["--variants", 0], "from 1 to 2,000"),
        (["--variants", 2, "--names", "a.txt"], "not allowed with"),
        (["--names", "absent.txt"], "no such file"),
        (["--variants", 2, "-k", 30], "from 2 to 4"),
    ],
)
def test_a_bad_request_makes_no_folder(homework, tmp_path, words, cause):
    assert cause in homework(*words, code=2)
    assert not (tmp_path / "out").exists()


def test_a_line_of_the_key_can_be_run_again(homework, tmp_path, capsys):
    (variant,) = homework("--variants", 1, "--json")["variants"]
    with (tmp_path / "out" / "key.csv").open(encoding="utf-8-sig", newline="") as file:
        (line,) = csv.DictReader(file)
    assert (
        main(["run", "--points", line["points"], "--start-centres", line["start"], "--json"]) == 0
    )
    assert json.loads(capsys.readouterr().out)["centres"] == variant["centres"]


def test_a_line_of_an_em_key_holds_the_whole_start(homework, tmp_path, capsys):
    (variant,) = homework("--algorithm", "gaussian", "--variants", 1, "--json")["variants"]
    with (tmp_path / "out" / "key.csv").open(encoding="utf-8-sig", newline="") as file:
        (line,) = csv.DictReader(file)
    flags = ["--points", line["points"], "--start-centres", line["start"]]
    flags += [
        "--start-weights",
        line["start_weights"],
        "--start-variances",
        line["start_variances"],
    ]
    assert main(["run", "--algorithm", "gaussian", "--iterations", "2", *flags, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["weights"] == pytest.approx(variant["weights"])


def test_the_help_lists_only_the_settings_that_homework_follows(capsys):
    with pytest.raises(SystemExit):
        main(["homework", "--help"])
    listed = set(capsys.readouterr().out.split())
    assert listed & {"--linkage", "--seed", "--scale", "--fuzziness"} == {"--linkage", "--seed"}


def test_the_flags_at_the_foot_of_the_key_make_the_same_homework(homework):
    given = {"start_weights": [1, 2], "start_variances": [[4], [9]], "fixed": "weights,variances"}
    first = Homework({"algorithm": "gaussian", "seed": 5, **given}, 2)
    again = homework(*shlex.split(first.flags), "--variants", 2, "--json")["variants"]
    assert [each["points"] for each in again] == [
        each.problem.points.tolist() for each in first.variants()
    ]
