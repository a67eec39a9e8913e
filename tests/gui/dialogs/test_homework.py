"""Homework from the window's menu."""

import csv
import json

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from centroidlab.gui.style.theme import theme
from centroidlab.main import main


def key(folder):
    with (folder / "key.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save(user, folder, wait=True):
    user.click("homework_save")
    user.answer_file_dialog(folder, wait)


def test_the_window_makes_the_same_homework_as_the_command(user, tmp_path, capsys):
    (names := tmp_path / "class.txt").write_text("Name\n<b>Ann</b>\n山田\n山田\n", encoding="utf-8")
    user.window.appearance.choose("theme", "dark")
    user.menu("homework_sheets")
    user.choose("homework_method", "Hierarchical")
    user.choose("homework_linkage", "Complete")
    user.click("homework_names")
    user.answer_file_dialog(names)
    assert user.reads("homework_who").startswith("<b>Ann</b> · 山田 · 山田 (2)\nLine 4 repeats")
    who = user.find("homework_who")
    assert who.height() >= who.heightForWidth(who.width())
    user.find("homework_seed").selectAll()
    QTest.keyClicks(user.find("homework_seed"), "41")  # With no Enter.
    save(user, tmp_path)
    assert theme().is_dark
    words = [
        "homework",
        "--algorithm",
        "hierarchical",
        "--linkage",
        "complete",
        "--seed",
        "41",
        "--json",
    ]
    assert main([*words, "--names", str(names), "--out", str(tmp_path / "again")]) == 0
    assert len(json.loads(capsys.readouterr().out)["variants"]) == 3
    assert key(tmp_path) == key(tmp_path / "again")


def test_files_in_the_folder_are_replaced_only_when_the_user_agrees(user, tmp_path):
    (tmp_path / "key.csv").write_text("marks")
    user.menu("homework_sheets")
    user.type("homework_count", "2")
    user.answer_file_dialog(tmp_path)  # Enter has pressed the main button.
    assert "key.csv" in user.window.findChild(QMessageBox).text()
    user.click("RejectRole")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["marks"]
    save(user, tmp_path)
    user.click("DestructiveRole")
    assert [line["name"] for line in key(tmp_path)] == ["1", "2"]


def test_a_refusal_shows_in_the_dialog_which_stays_open(user, tmp_path):
    user.menu("homework_sheets")
    user.choose("homework_method", "DBSCAN")
    user.type("homework_eps", "wide")
    assert "wide" in user.reads("homework_problem")
    user.click("homework_names")
    (tmp_path / "none.txt").write_text("\n")
    user.answer_file_dialog(tmp_path / "none.txt")
    assert "no names" in user.reads("homework_problem")


def test_cancel_stops_the_work_and_writes_nothing(user, tmp_path):
    user.menu("homework_sheets")
    user.type("homework_count", "2000")
    user.answer_file_dialog(tmp_path, wait=False)
    user.until(lambda: (user.window.activity.progress() or ("", None))[1])
    user.press("Esc")
    assert not list(tmp_path.iterdir())
