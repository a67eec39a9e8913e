"""The command and the notebook's call give a full report, whatever the code does."""

import json
import subprocess
import sys
import threading
import time

import numpy as np
import psutil
import pytest

from centroidlab.algorithms import InputError
from centroidlab.main import main
from centroidlab.resources import check
from centroidlab.resources.checking import process
from centroidlab.resources.language import set_language

UPDATE = """
def update(x, labels, centres):
    return [x[labels == j].mean(0) if j in labels else c for j, c in enumerate(centres)]
"""
ASSIGN = """
def assign(x, centres):
    return ((x[:, None] - centres) ** 2).sum(2).argmin(1)
"""


@pytest.fixture(autouse=True)
def no_process_is_left(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = psutil.Process().children(recursive=True)
    yield
    assert set(psutil.Process().children(recursive=True)) <= set(before)


@pytest.fixture
def checked(tmp_path, capsys):
    def checked(code, *flags, encoding="utf-8"):
        (tmp_path / "mine.py").write_text(code, encoding=encoding)
        status = main(["check", "mine.py", "--json", *flags])
        results = json.loads(capsys.readouterr().out)["results"]
        assert status == (not all(each["passed"] for each in results))
        checked.messages = [each["message"] for each in results]
        return {each["function"]: each["mistake"] for each in results}

    return checked


def has_ended(pid):
    deadline = time.monotonic() + 15
    while time.monotonic() < deadline:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_right_code_passes_as_editors_and_powershell_save_it(checked, encoding):
    code = f"# 課題\n{ASSIGN}{UPDATE}\nif __name__ == '__main__':\n    input()"
    assert checked(code, encoding=encoding) == {"assign": None, "update": None}


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    ("method", "names"), [("kmeans", ["assign", "update"]), ("gaussian", ["e_step", "m_step"])]
)
def test_a_starter_loads_and_is_not_written_yet(
    checked, capsys, monkeypatch, language, method, names
):
    monkeypatch.setenv("LANGUAGE", language)
    assert main(["check", "--template", method]) == 0
    starter = capsys.readouterr().out
    assert starter.isascii() == (language == "en")
    monkeypatch.setenv("LANGUAGE", "en")
    assert checked(starter) == dict.fromkeys(names, "error")
    assert all(text.startswith("It is not written yet.") for text in checked.messages)


@pytest.mark.parametrize(
    ("body", "mistake", "words"),
    [
        ("while True: print('x' * 999)", "timeout", "loop"),
        ("import itertools; sum(itertools.count())", "timeout", "loop"),
        ("import os; os._exit(3)", "error", "exit status 3"),
        ("import faulthandler; faulthandler._sigsegv()", "error", "Python itself stopped"),
        ("import sys; sys.stdout.close(); sys.exit()", "error", "exit()"),
        ("input('k?')", "error", "input()"),
    ],
)
def test_a_function_that_breaks_down_fails_alone(checked, monkeypatch, body, mistake, words):
    monkeypatch.setattr(process, "PROCESSOR_SECONDS", 2)
    found = checked(f"def assign(x, centres):\n    {body}\n{UPDATE}    \n")
    assert found == {"assign": mistake, "update": None}
    assert words in checked.messages[0]


def test_memory_is_limited(checked, monkeypatch):
    monkeypatch.setattr(process, "MOST_BYTES", 150 * 2**20)
    code = "import time\ndef assign(x, centres):\n    held = b'x' * 2 * 10**8; time.sleep(99)\n"
    assert checked(code + UPDATE) == {"assign": "error", "update": None}
    assert "150 MB" in checked.messages[0]


@pytest.mark.parametrize(
    ("line", "mistake", "words"),
    [
        ("def broken(:", "error", "Line 1 (mine.py): def broken(:"),
        ("import no_such_module", "error", "no_such_module"),
        ("raise SystemExit", "error", "exit()"),
        ("while True: pass", "timeout", "loop"),
    ],
)
def test_a_file_that_does_not_load_fails_each_function(checked, monkeypatch, line, mistake, words):
    monkeypatch.setattr(process, "PROCESSOR_SECONDS", 2)
    assert checked(line + ASSIGN + UPDATE) == {"assign": mistake, "update": mistake}
    assert words in checked.messages[1]


def test_code_that_sleeps_is_stopped_by_the_clock(checked, monkeypatch):
    monkeypatch.setattr(process, "CLOCK_SECONDS", 1)
    assert checked("import time; time.sleep(99)" + ASSIGN) == {"assign": "timeout"}


def test_a_process_that_the_code_starts_is_ended_too(checked, tmp_path):
    code = """import subprocess, sys, pathlib
started = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"])
pathlib.Path("pid").write_text(str(started.pid))"""
    assert checked(code + ASSIGN) == {"assign": None}
    assert has_ended(int((tmp_path / "pid").read_text()))


def test_an_endless_loop_does_not_outlive_a_checker_that_is_killed(tmp_path):
    code = "import os, pathlib; pathlib.Path('pid').write_text(str(os.getpid()))\nwhile True: pass"
    (tmp_path / "mine.py").write_text(code)
    with subprocess.Popen([sys.executable, "-m", "centroidlab.main", "check", "mine.py"]) as own:
        while own.poll() is None and not any(p.read_text() for p in tmp_path.glob("pid")):
            time.sleep(0.02)
        own.kill()
    assert has_ended(int((tmp_path / "pid").read_text()))


def test_what_the_code_prints_gives_the_terminal_no_command(tmp_path, capfd):
    code = "import os\ndef assign(x, c):\n    os.write(1, b'raw'); print('\\x1b[2J')"
    (tmp_path / "mine.py").write_text(code)
    assert main(["check", "mine.py"]) == 1
    printed = capfd.readouterr().out
    assert r"\x1b[2J" in printed
    assert "raw" not in printed


def test_gradescope_gets_a_point_for_each_expected_function(checked, tmp_path):
    found = checked(ASSIGN, "--gradescope", "results.json", "--expect", "kmeans")
    assert found == {"assign": None, "update": "missing"}
    record = json.loads((tmp_path / "results.json").read_text())
    assert (record["score"], record["test_output_format"]) == (1, "text")
    assert [(t["name"], t["score"], t["max_score"], t["status"]) for t in record["tests"]] == [
        ("assign", 1, 1, "passed"),
        ("update", 0, 1, "failed"),
    ]


@pytest.mark.parametrize(
    ("name", "words"),
    [("gone.py", "no such file"), ("empty.py", "none of the functions"), ("a.ipynb", "notebook")],
)
def test_a_refused_file_is_named_and_scores_nothing(tmp_path, capsys, name, words):
    (tmp_path / "empty.py").touch()
    assert main(["check", name, "--gradescope", "results.json"]) == 2
    record = json.loads((tmp_path / "results.json").read_text())
    assert words in capsys.readouterr().err
    assert (record["score"], words in record["output"]) == (0, True)


def test_the_results_never_replace_code(tmp_path):
    (tmp_path / "mine.py").write_text(ASSIGN)
    assert main(["check", "mine.py", "--gradescope", "mine.py"]) == 2
    assert (tmp_path / "mine.py").read_text() == ASSIGN


def test_a_notebooks_function_gets_the_same_report_as_a_file(tmp_path, capsys):
    code = ASSIGN.replace("argmin", "argmax") + UPDATE
    (tmp_path / "mine.py").write_text(code)
    main(["check", "mine.py"])
    exec(code, cell := {})
    report = check(update=cell["update"], assign=cell["assign"])
    assert f"{report!r}\n" == capsys.readouterr().out
    assert [each.mistake for each in report.results] == ["farthest", None]


def test_a_function_brings_what_it_uses_or_says_why_it_cannot():
    def distances(x, centres):
        return np.linalg.norm(x[:, None] - centres, axis=2)

    lock = threading.Lock()
    report = check(assign=lambda x, c: distances(x, c).argmin(1), update=lambda *a: lock)
    assert [each.mistake for each in report.results] == [None, "error"]
    assert "another process" in report.results[1].message
    set_language("ja")
    assert not repr(check(assign=lambda x, c: 0)).isascii()


@pytest.mark.parametrize("functions", [{}, {"asign": len}, {"assign": [0, 1]}])
def test_a_wrong_call_is_refused(functions):
    with pytest.raises(InputError):
        check(**functions)


def test_importing_the_package_loads_nothing_of_the_checker():
    code = "import sys, centroidlab.resources; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"psutil", "cloudpickle", "centroidlab.resources.checking"} & set(loaded)


def test_code_that_is_not_there_is_refused_before_a_window_opens(capsys):
    assert main(["iris", "--code", "gone.py"]) == 2
    assert "“gone.py”. There is no such file" in capsys.readouterr().err
