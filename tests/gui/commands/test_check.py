"""A student's code in the window: the report, the runs in Compare, and who may start it."""

import zipfile

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from centroidlab.gui.control import backup
from centroidlab.resources.lessons import course

ASSIGN = """
open(__file__ + ".ran", "a").write("x")
def assign(x, centres):
    return ((x[:, None] - centres) ** 2).sum(2).argmin(1)
"""
MANHATTAN = ASSIGN.replace("((x[:, None] - centres) ** 2)", "abs(x[:, None] - centres)")


@pytest.fixture
def mine(tmp_path):
    return tmp_path / "mine.py"


def runs(path):
    return len(path.with_suffix(".py.ran").read_text())


def compare(user, path, code):
    path.write_text(code)
    user.menu("compare_code")
    user.answer_file_dialog(path)


def test_a_starter_is_saved_checked_mended_and_compared(user, mine):
    user.menu("starter_kmeans")
    user.answer_file_dialog(mine)
    user.menu("check_code")
    user.answer_file_dialog(mine)
    assert user.reads("check_summary") == "0 of 2 passed."
    mine.write_text(mine.read_text() + ASSIGN)
    user.click("check_again")
    assert user.reads("result_assign") == "assign: passed"
    user.click("check_to_compare")
    assert "your update gave no result" in user.reads("verdict")
    assert "not written yet" in user.reads("verdict_detail")


def test_compare_stops_at_the_first_difference_and_marks_its_points(user, mine):
    compare(user, mine, MANHATTAN)
    ours, theirs = user.controller.scene.panes
    x, centres = ours.data.x, ours.state.scaled_centres
    manhattan, euclidean = (cdist(x, centres, m).argmin(1) for m in ("cityblock", "euclidean"))
    assert np.array_equal(theirs.state.labels, manhattan)
    assert 0 < len(theirs.points.changed) == (manhattan != euclidean).sum()
    assert "not the Euclidean one" in user.reads("verdict_detail")
    position = ours.state.position
    user.press("Right", "End", "Left", "Right")
    assert (user.controller.scene.experiment.position, runs(mine)) == (position, 1)
    user.click("stop_code")
    assert not user.sees("verdict")
    user.press("End")
    assert user.state.stop == "converged"


def test_it_runs_again_at_each_save_also_by_rename(user, mine):
    compare(user, mine, MANHATTAN)
    for code, words in ((ASSIGN, "agrees"), ("def assign(:", "not be loaded"), (MANHATTAN, "diff")):
        mine.with_suffix(".tmp").write_text(code)
        mine.with_suffix(".tmp").replace(mine)
        user.until(lambda words=words: words in user.reads("verdict"))
    mine.unlink()
    user.until(lambda: "no such file" in user.reads("verdict_detail"))
    mine.write_text(ASSIGN)
    user.until(lambda: user.controller.scene.longest.state.stop == "converged")


def test_an_endless_loop_can_be_cancelled(user, mine):
    mine.write_text(ASSIGN + "while True: pass")
    user.menu("compare_code")
    user.answer_file_dialog(mine, wait=False)
    user.until(lambda: user.sees("cancel"))
    user.click("cancel")
    assert user.controller.experiment.student is None
    user.menu("check_code")
    user.answer_file_dialog(mine, wait=False)
    user.click("cancel_check")
    assert user.reads("check_summary") == "The check was cancelled."


def test_no_saved_file_backup_or_lesson_runs_code(launch, mine, tmp_path, monkeypatch):
    monkeypatch.setattr(backup, "BACKUP_MS", 20)
    user = launch()
    user.menu("tab_compare")
    user.click("copy_run", "copy_run")
    user.controller.write_notes("keep me")
    compare(user, mine, MANHATTAN)
    folder = user.window.preferences.folder
    user.until(lambda: list(folder.glob("unsaved-*.clab")))
    (copy := tmp_path / "backup.clab").write_bytes(next(folder.glob("unsaved-*.clab")).read_bytes())
    user.menu("save_as")
    user.answer_file_dialog(saved := tmp_path / "talk.clab")
    assert user.controller.experiment.student is not None
    for path in (saved, copy):
        assert b"mine" not in zipfile.ZipFile(path).read("experiment.json")
    for path in (next(iter(course().values())), copy, saved):
        before = runs(mine)
        user.window.opening.open(path)
        user.wait()
        opened = user.controller.experiment
        assert (opened.student, runs(mine)) == (None, before)
        if path.suffix == ".clab":
            assert (len(opened.rivals), opened.notes) == (2, "keep me")
        compare(user, mine, MANHATTAN)
    before = runs(mine)
    user.window.findChild(backup.Backups).recover([copy])
    user.wait()
    assert (user.controller.experiment.student, runs(mine)) == (None, before)


def test_the_code_follows_to_other_data_with_its_own_method(user, mine):
    compare(user, mine, "from centroidlab.algorithms.gaussian import e_step")
    user.window.opening.open_named("blobs")
    user.wait()
    assert user.controller.experiment.source == "blobs"
    assert user.frame.settings.algorithm == "gaussian"
    assert "agrees" in user.reads("verdict")
    assert "no m_step" in user.reads("verdict_detail")
