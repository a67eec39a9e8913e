"""Saving an experiment, and never losing what the user made."""

import gc
import shutil
import threading
import weakref
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QTextOption
from PySide6.QtTest import QSignalSpy, QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from centroidlab.gui.control import undo
from centroidlab.resources.experiment import saved
from centroidlab.resources.experiment.comparison import with_copy
from centroidlab.resources.experiment.drawing import clustered
from centroidlab.resources.experiment.saved import save
from centroidlab.resources.experiment.work import work_in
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
    assert user.window.saving.unsaved()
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
    assert writer.window.saving.unsaved()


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


def type_points(user):
    user.menu("type_points")
    user.click("use_typed")


def paste_a_table(user):
    QApplication.clipboard().setText("a\tb\n1\t2\n3\t4\n9\t9\n8\t7\n")
    user.press("Ctrl+V")


def move_a_centroid(user):
    user.press("Right", "C", "Alt+Up")


def type_a_start(user):
    user.menu("type_start")
    user.type("typed_start", "1, 51, 101")


def edit_a_compared_run(user):
    move_a_centroid(user)
    user.controller.commit(with_copy)
    user.wait()
    user.press("N")
    assert not user.controller.experiment.edits


MAKERS = [type_points, paste_a_table, move_a_centroid, type_a_start, edit_a_compared_run]


def made(experiment):
    values = experiment.dataset.values.tolist()
    return values, experiment.settings, experiment.edits, experiment.rivals


def question(user):
    return next(box for box in user.window.findChildren(QMessageBox) if box.isVisible()).text()


@pytest.mark.parametrize("moves_on", [False, True], ids=["on screen", "behind Undo"])
@pytest.mark.parametrize("make", MAKERS)
def test_all_that_the_user_made_is_asked_about_and_saved(user, tmp_path, make, moves_on):
    make(user)
    work = made(user.controller.experiment)
    if moves_on:
        user.choose("data", "Wine")
    save(open_source("wine"), tmp_path / "other.clab")
    user.window.opening.open(tmp_path / "other.clab")
    user.click("RejectRole")
    assert not user.window.close()
    assert ("Undo" in question(user)) == moves_on
    user.click("AcceptRole")
    user.answer_file_dialog(tmp_path / "kept.clab")
    assert not user.window.isVisible()
    assert made(open_source(tmp_path / "kept.clab")) == work


def crash(user, copies):
    """Leave the backups as a killed program would."""
    folder = user.window.preferences.folder
    user.until(lambda: len(list(folder.glob("unsaved-*.clab"))) == copies)
    user.wait()
    left = {path: path.read_bytes() for path in folder.glob("unsaved-*.clab")}
    user.window.shut()
    for path, content in left.items():
        path.write_bytes(content)


def test_a_crash_loses_neither_the_work_on_screen_nor_that_behind_undo(user, launch):
    type_points(user)
    typed = made(user.controller.experiment)
    user.choose("data", "Wine")
    move_a_centroid(user)
    edited = made(user.controller.experiment)
    crash(user, copies=2)
    user = launch()
    user.click("AcceptRole")
    assert [made(each) for each in user.window.saving.unsaved()] == [typed, edited]
    user.press("Ctrl+Z")
    assert made(user.controller.experiment) == typed


def test_edits_on_large_data_are_backed_up_with_it(launch):
    user = launch(np.random.default_rng(0).normal(size=(70_000, 20)))
    move_a_centroid(user)
    edits = user.controller.experiment.edits
    crash(user, copies=1)
    user = launch()
    user.click("AcceptRole")
    assert (len(user.frame.data), user.controller.experiment.edits) == (70_000, edits)


def test_drawn_data_counts_after_the_board_is_cleared(user):
    points = tuple((float(x), 1.0, 0) for x in range(9))
    user.controller.commit(lambda now: replace(clustered(replace(now, drawing=points)), drawing=()))
    user.wait()
    assert not user.window.close()


@pytest.mark.parametrize(
    ("source", "flags"),
    [("lesson-by-hand", {}), ("replay-em-20", {}), ("iris", {"start_rows": "1,51,101"})],
)
def test_what_came_with_the_source_or_was_undone_asks_nothing(launch, source, flags):
    user = launch(source, **flags)
    paste_a_table(user)
    user.press("Ctrl+Z")
    assert not user.window.saving.unsaved()
    user.window.opening.open_named(source)
    user.wait()
    assert user.window.close()


def test_a_lesson_on_a_saved_file_keeps_the_notes_and_is_not_saved_over_it(writer, tmp_path):
    save(replace(open_source("wine"), notes="the lecturer's"), tmp_path / "wine.clab")
    lesson = 'title = "T"\ndata = "wine.clab"\n[[page]]\ntitle = "P"\ntext = "x"'
    (tmp_path / "a.lesson").write_text(lesson)
    writer.window.opening.open(tmp_path / "a.lesson")
    writer.wait()
    writer.press("Ctrl+S")
    writer.answer_file_dialog(tmp_path / "mine.clab")
    notes = [open_source(tmp_path / name).notes for name in ("wine.clab", "mine.clab")]
    assert notes == ["the lecturer's", "ask about k"]


@pytest.fixture
def slow_disk(monkeypatch):
    """Saves wait until this is set."""
    free = threading.Event()
    monkeypatch.setattr(saved, "save", lambda *given: free.wait(30) and save(*given))
    return free


@pytest.mark.parametrize("how", ["close", "shut"])
def test_closing_finishes_every_save_that_waits(user, slow_disk, tmp_path, how):
    for name in "abc":
        user.window.saving.save_as()
        user.answer_file_dialog(tmp_path / f"{name}.clab", wait=False)
    if how == "close":
        assert not user.window.close()
        user.until(lambda: user.sees("cancel"))
        slow_disk.set()
        user.until(lambda: not user.window.isVisible())
    else:
        threading.Timer(0.05, slow_disk.set).start()
        user.window.shut()
    assert sorted(path.stem for path in tmp_path.glob("*.clab")) == ["a", "b", "c"]


def test_the_window_stays_if_the_save_that_it_waits_for_fails(user, slow_disk, tmp_path):
    (tmp_path / "stick").mkdir()
    user.window.saving.save()
    user.answer_file_dialog(tmp_path / "stick" / "a.clab", wait=False)
    user.window.saving.save()
    user.window.close()
    shutil.rmtree(tmp_path / "stick")
    slow_disk.set()
    user.wait()
    assert user.window.isVisible()
    assert "Cannot write" in user.reads("message")


def test_two_windows_ask_before_one_replaces_the_others_file(launch, tmp_path):
    save(open_source("iris"), path := tmp_path / "shared.clab")
    first, second = launch(path), launch(path)
    for user, notes in ((first, "one"), (first, "one more"), (second, "two")):
        user.find("notes").setPlainText(notes)
        user.menu("save")
    assert "changed elsewhere" in question(second)
    assert open_source(path).notes == "one more"
    second.click("DestructiveRole")
    assert open_source(path).notes == "two"
    assert not first.window.close()  # Its notes are in no file now.


def test_undo_lets_large_tables_go_but_never_the_users_work(user, tmp_path, monkeypatch):
    monkeypatch.setattr(undo, "UNDO_BYTES", 1000)
    monkeypatch.setattr(undo, "UNDO_DEPTH", 5)
    type_points(user)
    tables = []
    for number in range(7):
        np.save(tmp_path / "x.npy", np.random.default_rng(number).normal(size=(100, 3)))
        user.window.opening.open(tmp_path / "x.npy")
        user.wait()
        tables.append(weakref.ref(user.controller.experiment.dataset))
        user.controller.set_view(tab=["pairs", "k", "restarts", "compare", "run"][min(number, 4)])
        user.wait()
    gc.collect()
    assert [table() is not None for table in tables] == [False] * 5 + [True] * 2
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.frame.data.row_name(0) == "A1"


def test_notes_take_nothing_that_could_not_be_opened_again(writer, tmp_path):
    field = writer.find("notes")
    field.setFocus()
    for letters, total in ((1_000_000, 11), (999_989, 1_000_000)):
        QApplication.clipboard().setText("x" * letters)
        QTest.keySequence(field, QKeySequence.StandardKey.Paste)
        assert len(field.toPlainText()) == total
    QTest.keyClicks(field, "y")
    assert "1,000,000" in writer.reads("message")
    assert field.wordWrapMode() == QTextOption.WrapMode.WrapAnywhere  # Any other takes minutes.
    writer.menu("save")
    writer.answer_file_dialog(tmp_path / "x.clab")
    assert open_source(tmp_path / "x.clab").notes == "ask about k" + "x" * 999_989


def test_typed_starting_variances_are_work_too():
    opened = open_source("exercise-eleven-numbers")
    typed = replace(opened, settings=opened.settings.changed(start_variances=[2, 3]))
    assert (len(work_in(opened)), len(work_in(typed))) == (0, 1)
