"""The command line."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from centroidlab.algorithms import Run
from centroidlab.main import main
from centroidlab.resources.experiment.study import Study

ROOT = Path(__file__).parent.parent
HOMEWORK = "A1 2 10; A2 2 5; A3 8 4; A4 5 8; A5 7 5; A6 6 4; A7 1 2; A8 4 9"
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="X11 and its libraries are Linux's")


@pytest.fixture
def printed(capsys):
    def printed(*words):
        assert main([str(word) for word in words]) == 0
        out, err = capsys.readouterr()
        assert err == ""
        return json.loads(out, parse_constant=pytest.fail) if "--json" in words else out

    return printed


def program(*words, **variables):
    """A process of its own, with no display."""
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    command = [sys.executable, *map(str, words)]
    return subprocess.run(
        command, env=environment | variables, cwd=ROOT, capture_output=True, text=True
    )


def test_run_prints_settings_iterations_clusters_and_time(printed):
    lines = [line.split() for line in printed("run", "iris", "--start", "class-means").splitlines()]
    assert ["Start", "class-means"] in lines
    assert ["1", "61", "47", "77.0%", "|", "0", "47", "14"] in lines
    assert ["Total", "150", "133", "88.7%", "|", "50", "50", "50"] in lines
    assert lines[-1][0] == "Time:"


def test_json_has_every_documented_part(printed):
    found = printed("run", "penguins", "--scale", "standard", "--start", "partition", "--json")
    assert found["settings"]["k"] == 3
    assert (found["data"]["rows"], found["data"]["dropped_rows"]) == (342, 2)
    assert [entry["iteration"] for entry in found["trace"]] == list(range(len(found["trace"])))
    assert (found["stop"], found["trace"][-1]["changed"]) == ("converged", 0)
    assert np.sum(found["table"], axis=1).tolist() == found["sizes"]
    assert np.average(found["centres"], 0, found["sizes"])[3] == pytest.approx(4201.754)
    assert found["notices"] == ["Rows left out because they lack a clustered value: 2."]
    assert found["seconds"] > 0


def test_without_labels_the_scores_are_absent(printed):
    found = printed("run", "faithful", "--json")
    assert set(found["trace"][0]) == {"iteration", "objective", "changed", "lower_bound"}
    assert found["table"] is None


def test_flags_override_what_a_source_sets(printed):
    found = printed("run", "--no-underflow", "replay-em-20", "--json")
    assert sum(found["right"]) == 384
    found = printed("run", "mnist", "--classes", "2,3", "--rows", "50", "--json")
    assert (found["data"]["rows"], found["settings"]["k"]) == (50, 2)


@pytest.mark.parametrize(
    "start", [("--start-rows", "A1,A4,A7"), ("--start-centres", "2,10; 5,8; 1,2")]
)
def test_the_homework_can_be_typed_and_checked(printed, start):
    lines = [
        line.split()
        for line in printed("run", "--points", HOMEWORK, *start, "--worksheet").splitlines()
    ]
    assert ["A2", "2", "5", "5", "4.243", "3.162", "25", "18", "10", "2"] in lines
    assert ["0", "3.667", "9"] in lines


def test_reading_flags_reach_the_reader(printed, tmp_path):
    (tmp_path / "t.txt").write_text("x~y~z\n1,5~2~7\n2,5~4~7\n", encoding="utf-8")
    flags = "--separator", "~", "--decimal", ",", "--role", "z=ignore", "-k", "1"
    assert printed("run", tmp_path / "t.txt", *flags, "--json")["centres"] == [[2, 3]]


def test_studies_print_one_entry_for_each_run(printed):
    seeds = printed("study", "restarts", "iris", "--runs", 4, "--seed", 7, "--json")["results"]
    assert [entry["seed"] for entry in seeds] == [7, 8, 9, 10]
    ks = printed("study", "k", "iris", "--algorithm", "gaussian", "--k-max", 3, "--json")["results"]
    assert (ks[0]["silhouette"], min(ks, key=lambda entry: entry["bic"])["k"]) == (None, 2)
    best = printed("study", "pairs", "iris", "--start", "class-means").splitlines()[1]
    assert best.startswith("petal length + petal width")
    assert "96.0%" in best


def test_list_names_the_data_and_thirteen_replays(printed):
    names = [line.split()[0] for line in printed("list").splitlines() if line]
    assert {"iris", "mnist", "coffee", "moons"} <= set(names)
    assert sum(name.startswith("replay-") for name in names) == 13


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("run iris -k 0", "k must be a whole number"),
        ("run iris -k 150", "150 clusters need as many distinct rows, but there are only 149"),
        ("run iris -k three", "invalid int value"),
        ("run iris --algorithm bernoulli", "needs data of 0s and 1s"),
        ("run iris --algorithm magic", "Choose from: kmeans, kmedians, kmedoids"),
        ("run faithful --start class-means", "has no labels"),
        ("run irys", "Try: iris"),
        ("run nothing.csv", "no such file"),
        ("run", "Name the data"),
        ("run iris --columns petals", "Unknown column"),
        ("run iris --start-centres 1,x", "not a list of centroids"),
        ("run iris --export x.docx", "must end in one of"),
        ("run iris --tolerance nan", "tolerance must be"),
        ("study k iris --k-max 0", "k-max must be"),
        ("study everything iris", "invalid choice"),
        ("iris --frobnicate", "unrecognized arguments"),
        ("iris -k 200", "distinct rows"),
    ],
)
def test_bad_usage_exits_with_2_and_one_plain_line(capsys, words, cause):
    assert main(words.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_a_checkout_runs_as_python_main_py_and_loads_no_qt_to_print():
    assert program("main.py", "--version").stdout.startswith("centroidlab 0.")
    done = program("-X", "importtime", "main.py", "run", "iris")
    assert "88.7%" in done.stdout
    assert "PySide6" not in done.stderr


def test_pictures_are_exported_with_no_display(tmp_path):
    exports = [
        word
        for kind in ("png", "svg", "pdf", "gif", "csv")
        for word in ("--export", tmp_path / f"x.{kind}")
    ]
    done = program(
        "main.py",
        "run",
        "iris",
        "--iterations",
        2,
        *exports,
        "--size",
        "640x480",
        "--save-figures",
        tmp_path / "figures",
    )
    assert (done.returncode, done.stderr) == (0, "")
    with Image.open(tmp_path / "x.png") as picture:
        assert picture.size == (640, 480)
    assert len(list(tmp_path.glob("x*"))) == 7
    assert len(list(tmp_path.glob("figures/*.png"))) == 3


@pytest.mark.parametrize(
    ("kind", "words"), [("k", "best: k = 2"), ("pairs", "96.0%"), ("restarts", "78.851")]
)
def test_a_study_is_exported_as_its_tab_shows_it(printed, qapp, tmp_path, kind, words):
    printed("study", kind, "iris", "--start", "points", "--runs", 5, "--export", tmp_path / "x.svg")
    assert words in (tmp_path / "x.svg").read_text(encoding="utf-8")


@on_linux
@pytest.mark.parametrize("variables", [{}, {"QT_QPA_PLATFORM": "no-such-platform"}])
def test_with_no_display_the_window_says_so_and_does_not_abort(variables):
    done = program("main.py", **variables)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "no display" in done.stderr


@on_linux
def test_a_missing_library_is_named(tmp_path):
    (tmp_path / "libxcb-icccm.so.4").touch()  # The loader finds this broken one first.
    done = program("main.py", DISPLAY=":none", LD_LIBRARY_PATH=str(tmp_path))
    assert done.returncode == 2
    assert "system library lib" in done.stderr
    assert "apt-get install" in done.stderr


@on_linux
def test_a_closed_pipe_ends_the_program_quietly():
    command = [sys.executable, "main.py", "run", "blobs", "--rows", "2000", "--worksheet"]
    with subprocess.Popen(
        command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@on_linux
def test_help_into_a_closed_pipe_is_quiet_too():
    reading, writing = os.pipe()
    os.close(reading)
    command, buffered = [sys.executable, "main.py", "--help"], os.environ | {"PYTHONUNBUFFERED": ""}
    done = subprocess.run(command, cwd=ROOT, env=buffered, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.stderr, done.returncode) == (b"", 141)


def test_a_run_needs_no_console(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", None)
    assert main(["run", "iris", "--export", str(tmp_path / "x.csv")]) == 0


def test_output_is_utf_8_whatever_the_systems_encoding(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["run", str(ROOT / "tests/resources/reading/inputs/japanese.csv")]) == 0
    assert "①身長" in sys.stdout.buffer.getvalue().decode()


def test_ctrl_c_ends_the_program_quietly(monkeypatch, capsys):
    def interrupted(run):
        raise KeyboardInterrupt

    monkeypatch.setattr("centroidlab.algorithms.Run.finish", interrupted)
    assert (main(["run", "iris"]), *capsys.readouterr()) == (130, "", "")


def test_an_export_replaces_no_file_that_was_not_named_and_no_source_image(capsys, tmp_path):
    (tmp_path / "images").mkdir()
    for shade in range(4):
        Image.new("L", (4, 4), 20 * shade).save(tmp_path / "images" / f"{shade}.png")
    (tmp_path / "x-trace.csv").write_text("mine", encoding="utf-8")
    for name, cause in [
        ("images/0.png", "read from that file"),
        ("x.csv", "replace “x-trace.csv”"),
    ]:
        assert main(["run", str(tmp_path / "images"), "--export", str(tmp_path / name)]) == 2
        assert cause in capsys.readouterr().err


def test_a_photo_is_reduced_only_where_its_centres_are_colours(printed, qapp, tmp_path):
    for columns, size in [("0,1,2", (451, 300)), ("2,1,0", (1920, 1080))]:
        printed("run", "chelsea", "-k", 2, "--columns", columns, "--export", tmp_path / "x.png")
        with Image.open(tmp_path / "x.png") as picture:
            assert picture.size == size
    assert (
        main(["run", "chelsea", "--threshold", "100"])
        == main(["run", "chelsea", "--rows", "20"])
        == 2
    )


@pytest.mark.parametrize("kind", ["restarts", "k", "pairs"])
def test_a_study_tells_what_a_run_would(printed, kind):
    words = "study", kind, "penguins", "--runs", 2, "--k-max", 3, "--iterations", 1
    found, run = printed(*words, "--json"), printed("run", "penguins", "--json")
    assert (found["data"], found["notices"][0]) == (run["data"], run["notices"][0])
    assert any("Stopped at the limit, iteration 1," in notice for notice in found["notices"])
    assert printed(*words).splitlines()[-len(found["notices"]) :] == found["notices"]


def test_a_study_tells_each_kind_of_notice_once_and_each_run_has_its_own(printed):
    found = printed("study", "restarts", "iris", "--start", "noise", "-k", 8, "--runs", 9, "--json")
    seeds = [entry["seed"] for entry in found["results"] if entry["notices"]]
    (notice,) = found["notices"]
    assert "empty" in notice
    assert notice.endswith(f"(Seed {seeds[0]}, and {len(seeds) - 1} more runs)")


def test_a_pick_at_the_largest_k_stays_in_picks_and_is_called_no_best(printed):
    found = printed("study", "k", "blobs", "--k-max", 4, "--json")
    assert (found["picks"]["silhouette"], found["picks_at_limit"]) == (4, ["silhouette"])
    assert "Silhouette: no best k" in printed("study", "k", "blobs", "--k-max", 4)
    assert printed("study", "k", "blobs", "--k-max", 6, "--json")["picks_at_limit"] == []


@pytest.fixture
def runs_made(monkeypatch):
    made, make = [], Run.__init__
    monkeypatch.setattr(Run, "__init__", lambda *a, **k: made.append(1) or make(*a, **k))
    return made


def words_in(svg):
    return " ".join(ElementTree.parse(svg).getroot().itertext())


def test_a_study_draws_just_the_runs_that_it_prints(printed, qapp, tmp_path, runs_made):
    exports = "--export", tmp_path / "r.svg"
    found = printed("study", "restarts", "iris", "--runs", 20, *exports, "--json")["results"]
    best = sum(entry["objective"] < 78.853 for entry in found)
    assert f"{best} runs ({5 * best}.0%)" in words_in(tmp_path / "r.svg")
    assert "Random partition" not in words_in(tmp_path / "r.svg")
    assert len(runs_made) <= 20 + 1 + 8  # The tab's own run, and one for each small picture.


def test_several_exports_of_a_run_compute_it_once(printed, qapp, tmp_path, runs_made):
    exports = [f"--export={tmp_path}/x.{kind}" for kind in ("png", "svg", "pdf", "csv")]
    printed("run", "iris", *exports, "--worksheet", "--save-figures", tmp_path / "figures")
    assert len(runs_made) == 1


@pytest.mark.parametrize("algorithm", ["kmeans", "gaussian"])
def test_a_picture_of_pairs_prints_the_runs_that_it_draws(
    printed, qapp, tmp_path, monkeypatch, algorithm
):
    words = "study", "pairs", "iris", "--algorithm", algorithm
    alone = printed(*words)
    monkeypatch.setattr(Study, "results", lambda study: pytest.fail("computed twice"))
    assert printed(*words, "--export", tmp_path / "x.png") == alone


def test_rows_with_no_class_are_members_and_are_counted(printed, tmp_path):
    (tmp_path / "t.csv").write_text("v,class\n1,x\n2,x\n3,\n11,y\n12,y\n", encoding="utf-8")
    out = printed("run", tmp_path / "t.csv")
    assert ["Total", "5", "4", "100.0%", "|", "2", "2"] in map(str.split, out.splitlines())
    assert "1 row has no class" in out
    assert printed("run", tmp_path / "t.csv", "--json")["data"]["rows_without_class"] == 1


@on_linux
@pytest.mark.parametrize("mark", ["\x1b[2J", "\x7f", "\x9b", "\u202e", "\u2066"])
def test_a_name_gives_no_command_to_a_terminal_or_a_picture(printed, capsys, qapp, tmp_path, mark):
    table = tmp_path / f"t{mark}.csv"
    lines = [f"r{mark}{i},{i % 7}.5,{i % 3}.5,c{mark}{i % 2}" for i in range(40)]
    lines += [f"s{mark},w{mark},1,c{mark}0"]
    table.write_text("\n".join([f"name,a{mark}z,b,class", *lines]), encoding="utf-8")
    svg = "--export", tmp_path / "x.svg"
    texts = [printed("run", table, "--worksheet", *svg, "--save-figures", tmp_path)]
    texts += [words_in(svg[1]), (tmp_path / "run-01-log.txt").read_text(encoding="utf-8")]
    texts += [printed("study", "pairs", table, *svg), words_in(svg[1])]
    assert main(["run", str(table), "--columns", "no\nsuch"]) == 2
    texts.append(error := capsys.readouterr().err)
    assert error.count("\n") == 1
    assert [mark[0] in text for text in texts] == [False] * 6
    assert printed("run", table, "--json")["data"]["columns"] == [f"a{mark}z", "b"]
