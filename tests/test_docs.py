"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from centroidlab.algorithms import METHODS
from centroidlab.algorithms.base.options import OPTIONS
from centroidlab.main import main
from centroidlab.resources.lessons.pages import open_page
from centroidlab.resources.lessons.script import read_lesson

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(language):
    pattern = re.compile(rf"^```{language}\n(.*?)^```", re.S | re.M)
    return [block for page in PAGES for block in pattern.findall(page.read_text("utf-8"))]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "survey.csv").write_text("age;a;b\n31;1,5;2\n25;2,5;3\n47;9;9\n", encoding="utf-8")
    known = set(METHODS)
    yield
    for name in METHODS.keys() - known:
        del METHODS[name], OPTIONS[name]


@pytest.mark.parametrize(
    "line", re.findall(r"^centroidlab (?:run|study|homework|list).*", "".join(blocks("sh")), re.M)
)
def test_a_command_succeeds(line):
    assert main(shlex.split(line, comments=True)[1:]) == 0


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.splitlines()[-1][:40])
def test_a_program_runs_and_its_own_assertions_hold(code):
    exec(code, {})


def test_the_example_lesson_asks_both_its_questions(tmp_path):
    (text,) = blocks("toml")
    (tmp_path / "x.lesson").write_text(text, encoding="utf-8")
    first, second = (open_page(read_lesson(tmp_path / "x.lesson"), n, {}) for n in range(2))
    assert len(first.open_question.target) == 2
    assert second.open_question.choices == ("K-means", "EM · Gaussian mixture")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_pictures_exist(page):
    text = re.sub("`[^`\n]+`", "", page.read_text("utf-8"))
    targets = re.findall(r'(?:\]\(|src=")(?!http)([^)"#]+)', text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_ci_calls_the_readmes_commands_and_powershell_has_their_twins():
    commands = re.findall(r"^python3 (tools/run.*)", "".join(blocks("sh")), re.M)[:2]
    twins = [block.strip() for block in blocks("powershell")][:2]
    assert (len(commands), twins) == (2, [f"py {command}" for command in commands])
    script = (ROOT / ".ci" / "run").read_text("utf-8")
    assert [command for command in commands if f"\npython3 {command}" not in script] == []
