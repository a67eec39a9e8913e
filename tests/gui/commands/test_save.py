"""Exporting an experiment, and never losing a drawing or notes."""

import shutil
import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QSignalSpy, QTest

from centroidlab.resources.experiment.saved import save
from centroidlab.resources.sources import open_source, with_flags


@pytest.fixture
def writer(user):
    user.press("O")
    QTest.keyClicks(user.window.focusWidget(), "ask about k")
    user.press("Esc")
    return user


def test_a_saved_experiment_shows_the_same_numbers_in_another_window(writer, launch, tmp_path):
    writer.press("I", "I", "C", "Alt+Up", "Right", "L", "Ctrl+S")
    writer.answer_file_dialog(tmp_path / "week3")
    reader = launch(tmp_path / "week3.clab")
    for name in ("accuracy", "objective", "iteration", "sentence"):
        assert reader.reads(name) == writer.reads(name)
    assert (reader.find("notes").toPlainText(), reader.frame.view.links) == ("ask about k", True)
    reader.press("Right", "Ctrl+S")
    assert open_source(tmp_path / "week3.clab").position == writer.state.position + 1
    assert reader.window.close()


def test_notes_outlast_other_data_undo_and_a_refusal(writer):
    writer.choose("data", "Wine")
    writer.find("notes").appendPlainText("and scale")
    writer.press("Ctrl+Z")
    writer.type("k", "999")
    assert (
        writer.find("notes").toPlainText()
        == writer.controller.experiment.notes
        == "ask about k\nand scale"
    )


def test_closing_asks_first(writer, tmp_path):
    writer.window.close()
    writer.click("RejectRole")
    assert writer.window.isVisible()
    writer.window.close()
    writer.click("AcceptRole")
    writer.answer_file_dialog(tmp_path / "kept.clab")
    assert not writer.window.isVisible()
    assert open_source(tmp_path / "kept.clab").notes == "ask about k"


def test_a_script_goes_on_once_its_window_has_closed_through_the_question(writer, qapp):
    ended = QSignalSpy(qapp.lastWindowClosed)
    writer.window.close()
    QTimer.singleShot(0, writer.find("DestructiveRole").click)
    patience = QTimer(interval=20_000, timeout=qapp.exit)
    patience.start()
    qapp.exec()
    assert (ended.count(), writer.window.isVisible()) == (1, False)


def test_opening_a_saved_file_over_unsaved_notes_asks_first(writer, launch, tmp_path):
    other = launch("wine")
    other.window.exporting.export(tmp_path / "wine.clab")
    other.wait()
    writer.window.opening.open(tmp_path / "wine.clab")
    writer.wait()
    assert writer.controller.experiment.source == "iris"
    writer.click("DestructiveRole")
    assert (writer.controller.experiment.source, writer.controller.experiment.notes) == ("wine", "")


def test_after_a_crash_the_work_is_offered_back(writer, launch):
    folder = writer.window.preferences.folder
    writer.until(lambda: list(folder.glob("unsaved-*.clab")))
    assert not launch().sees("AcceptRole")  # That backup's window is still alive.
    (backup,) = folder.glob("unsaved-*.clab")
    shutil.copy(backup, folder / "unsaved-of-a-dead-window.clab")
    writer.window.shut()
    user = launch()
    user.click("AcceptRole")
    assert user.controller.experiment.notes == "ask about k"
    assert user.window.saving.has_unsaved_work
    user.window.shut()
    assert not list(folder.glob("unsaved-*"))


def test_undo_neither_carries_notes_between_files_nor_marks_them_saved(writer, tmp_path):
    first, second = tmp_path / "a.clab", tmp_path / "b.clab"
    for path in (first, second):
        writer.find("notes").setPlainText(path.stem)
        writer.press("Ctrl+Shift+S")
        writer.answer_file_dialog(path)
    writer.window.opening.open(first)
    writer.wait()
    writer.press("Ctrl+Z", "Ctrl+S")
    assert [open_source(path).notes for path in (first, second)] == ["a", "b"]
    writer.find("notes").setPlainText("more")
    writer.choose("data", "Wine")
    writer.press("Ctrl+Z")
    assert writer.window.saving.has_unsaved_work


def test_save_never_replaces_another_experiments_file_or_stores_a_preview(user, tmp_path):
    user.press("P", "Ctrl+S")
    user.answer_file_dialog(tmp_path / "talk.v2")
    assert open_source(tmp_path / "talk.v2.clab").settings.start == "partition"
    user.window.opening.open_named("lesson-fit-and-accuracy")
    user.wait()
    user.press("Ctrl+S")
    user.answer_file_dialog(tmp_path / "talk.v2")
    user.click("RejectRole")
    assert open_source(tmp_path / "talk.v2.clab").settings.start == "partition"


def test_notes_typed_while_a_file_fails_to_open_are_kept(writer, tmp_path):
    may_fail = threading.Event()
    writer.controller.open(lambda: may_fail.wait(30) and open_source(tmp_path / "none.csv"))
    writer.find("notes").appendPlainText("meanwhile")
    may_fail.set()
    writer.wait()
    assert writer.sees("message")
    assert writer.controller.experiment.notes == "ask about k\nmeanwhile"


def test_a_cancelled_recovery_keeps_the_drawing(launch):
    folder = launch().window.preferences.folder
    folder.mkdir(exist_ok=True)
    slow = with_flags(open_source("mnist"), rows=30_000).at(40)
    save(replace(slow, drawing=((1.0, 1.0, 0),)), folder / "unsaved-0.clab")
    user = launch()
    user.click("AcceptRole", wait=False)
    user.until(lambda: not user.controller.is_opening)
    user.controller.cancel()
    assert user.controller.experiment.drawing == ((1.0, 1.0, 0),)
    assert [open_source(path).drawing for path in folder.glob("*.clab")] == [((1.0, 1.0, 0),)]
