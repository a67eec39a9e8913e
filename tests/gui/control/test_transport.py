"""Stepping, by button, key and timeline."""

import threading

import pytest
from PySide6.QtCore import QPoint
from sklearn.cluster import KMeans

from centroidlab.algorithms import Run
from centroidlab.gui.control.worker import Job
from centroidlab.resources import load
from centroidlab.resources.experiment.experiment import END


def test_the_window_opens_on_iris_ready_for_the_first_click(user):
    settings = user.frame.settings
    assert settings.columns == ("petal length (cm)", "petal width (cm)")
    assert (settings.algorithm, settings.k, settings.start) == ("kmeans", 3, "partition")
    assert (user.reads("step"), user.reads("iteration")) == ("Assign", "0 · Start")
    assert not user.find("back").isEnabled()


def test_the_main_button_names_the_next_half_step(launch):
    for method, names in [
        ("kmeans", ["Assign", "Move centroids"]),
        ("gaussian", ["E-step", "M-step"]),
    ]:
        user = launch("iris", algorithm=method)
        for name in names * 2:
            assert user.reads("step") == name
            user.click("step")
            assert user.reads("iteration").endswith(name)


def test_stepping_to_the_end_agrees_with_scikit_learn(launch):
    user = launch("iris", start="class-means")
    peer = KMeans(3, init=user.state.centres, n_init=1, tol=0).fit(user.frame.data.x)
    while user.find("step").isEnabled():
        user.click("step")
    assert user.state.labels.tolist() == peer.labels_.tolist()
    assert user.reads("objective") == f"{peer.inertia_:.2f}"
    assert (user.reads("accuracy"), user.reads("f_value")) == ("88.7%", "0.885")
    assert user.reads("stop").startswith("Converged")


def test_a_start_without_labels_shows_dashes(launch):
    user = launch("iris")
    assert [user.reads(name) for name in ("accuracy", "f_value", "objective")] == ["–"] * 3


def test_every_button_has_a_key_that_does_the_same(user):
    buttons = ["step", "step", "iterate", "iterate", "back", "back", "finish", "reset"]
    keys = ["Right", "PgDown", "I", "Shift+Right", "Left", "PgUp", "End", "Home"]
    moves = list(zip(buttons, keys, [1, 2, 3, 5, 4, 3, 15, 0], strict=True))
    for press in (False, True):
        for name, key, position in moves:
            user.press(key) if press else user.click(name)
            assert user.find("timeline").value() == user.state.position == position


def test_each_change_adds_up_as_printed_and_agrees_with_the_sentence(user):
    user.click("step")
    accuracy = float(user.reads("accuracy")[:-1])
    user.click("step")
    assert user.reads("sentence").endswith("Squared error fell from 414.1 to 88.73.")
    assert (user.reads("objective"), user.reads("objective_change")) == ("88.73", "-325.37")
    user.click("step")
    assert (user.reads("objective"), user.reads("objective_change")) == ("52.12", "-36.61")
    assert accuracy + float(user.reads("accuracy_change")) == pytest.approx(
        float(user.reads("accuracy")[:-1])
    )


def test_an_e_step_goes_on_showing_what_the_m_step_gained(launch):
    user = launch("iris", algorithm="gaussian")
    user.click("step", "step")
    gain = user.reads("objective_change")
    user.click("step")
    assert user.reads("objective_change") == gain
    assert float(gain) > 0


def test_the_main_button_in_feature_pairs_names_their_step_and_not_the_edited_runs(user):
    user.press("Right", "C", "Alt+Left", "Ctrl+5")
    assert user.reads("step") == "Assign"
    user.click("iterate")
    assert {frame.state.phase for frame in user.controller.scene.panes} == {"assign"}
    assert user.reads("step") == "Move centroids"


def test_the_timeline_holds_only_the_steps_reached_and_scrubs(user):
    timeline = user.find("timeline")
    user.click("iterate", "iterate", "iterate")
    assert timeline.maximum() == 5
    user.drag(timeline, *(QPoint(round(timeline.x_of(p)), 20) for p in (5, 3, 2)))
    assert (user.state.position, timeline.maximum()) == (2, 5)
    timeline.setValue(4)
    user.wait()
    assert user.reads("iteration") == "2 · Move centroids"


def test_fast_clicks_are_never_lost(launch):
    user = launch("mnist", rows=10_000, start="partition", moving=True)
    user.click(*["step"] * 7, "back", wait=False)
    user.wait()
    assert user.state.position == 6


def test_play_runs_to_the_end_and_pauses(launch):
    user = launch("iris", moving=True)
    user.choose("speed", "4×")
    user.press("]", "Space")
    assert (user.reads("play"), user.find("speed").currentText()) == ("Pause", "8×")
    user.until(lambda: user.reads("play") == "Play")
    assert user.state.stop == "converged"


def test_centroids_glide_through_places_in_between(launch):
    user = launch(moving=True)
    user.click("step")
    before, seen = user.pane.plot.plane.centres[0, 0], []
    user.window.player.glided.connect(lambda: seen.append(user.pane.plot.centres()[0, 0]))
    user.click("step")
    user.until(lambda: user.pane.plot.fade == 1)
    after = user.pane.plot.plane.centres[0, 0]
    assert any(after < x < before for x in seen)
    assert seen[-1] == after


def test_a_new_seed_starts_a_new_run_and_undo_brings_the_old_one_back(user):
    user.click("finish")
    old = user.state
    user.click("new_seed")
    assert (user.frame.settings.seed, user.state.position) == (1, 0)
    user.press("Ctrl+Z")
    assert (user.state.position, user.state.objective) == (old.position, old.objective)
    user.press("Ctrl+Shift+Z")
    assert user.find("seed").value() == 1


@pytest.mark.parametrize("method", ["K-means", "EM · Bernoulli mixture"])
def test_all_70000_digits_step_as_the_engine_does(user, method):
    user.choose("data", "MNIST digits")
    user.choose("algorithm", method)
    user.choose("rows", "All")
    user.click("iterate", "iterate")
    run = Run(load("mnist"), user.frame.settings)
    assert len(user.frame.data) == 70_000
    assert user.state.objective == run.seek(run.reach(3)).objective


def test_long_work_shows_progress_and_can_be_cancelled(launch):
    user = launch(
        "uniform", rows=200_000, algorithm="gaussian", k=12, tolerance=0, iterations=99_999
    )
    user.click("finish", wait=False)
    user.until(lambda: user.sees("cancel") and user.reads("progress_text").startswith("Iteration"))
    user.click("cancel")
    stopped_at = user.state.position
    assert user.state.stop is None
    user.click("step")
    assert user.state.position == stopped_at + 1


def test_back_from_the_end_of_a_run_that_is_yet_to_show_stays_at_its_end(user):
    controller, gate = user.controller, threading.Event()
    controller.worker.submit(Job(gate.wait, print, print))
    try:
        controller.choose(k=4)
        controller.seek(END)
        controller.back()
        assert controller.experiment.position == END  # From END - 1, Iterate would count for ever.
        controller.iterate()
    finally:
        gate.set()
    user.wait()
    assert (len(user.state.ids), user.state.stop) == (4, "converged")
