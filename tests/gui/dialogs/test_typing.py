"""A whole problem is typed in, or opened from the menu."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from centroidlab.resources.experiment.work import work_in


def fill(user, **texts):
    """Type into the dialog's fields, and leave each without pressing Enter."""
    for name, text in texts.items():
        field = user.find("typing").findChild(QWidget, name)
        assert field.isVisible(), name
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)


def test_a_whole_em_problem_is_typed_and_a_bad_variance_loses_nothing(user):
    before = user.state
    user.press("Ctrl+T")
    user.until(user.find("typing").isActiveWindow)
    user.choose("typed_method", "EM · Gaussian mixture")
    user.choose("typed_kind", "Start at these values")
    fill(user, typed_points="-3, -2.5, -1, 0, 2, 4, 5", typed_start="-4, 0, 8")
    fill(user, start_variances="1; -0.2; 3")
    user.click("use_typed")
    assert "cluster 1 is not positive definite" in user.reads("typing_problem")
    assert user.state.method is before.method
    fill(user, start_variances="1; 0.2; 3")
    user.click("use_typed", "step")
    assert user.state.objective == pytest.approx(-28.3255, abs=1e-4)


def test_an_exercise_opens_in_one_click_and_can_be_typed_over(user):
    user.menu("exercise-two-coins")
    assert "two coins" in user.reads("exercise_task")
    assert "Batzoglou" in user.reads("data_summary")
    assert not work_in(user.controller.experiment)
    user.press("Ctrl+T")
    user.until(user.find("typing").isActiveWindow)
    assert user.reads("typed_start") == "0.6; 0.5"
    fill(user, trials="8")
    user.click("use_typed")
    assert "counts 9, but trials is only 8" in user.reads("typing_problem")
    fill(user, trials="10")
    user.click("use_typed", "step", "step")
    assert user.state.centres.ravel() == pytest.approx([0.7130, 0.5813], abs=1e-4)
    assert not user.sees("exercise_task")


def test_the_sidebar_holds_parameters_and_keeps_the_run_when_refused(user):
    user.menu("exercise-eleven-numbers")
    assert not user.sees("start_variances")
    user.click("more_settings", "fixed_weights", "fixed_variances")
    user.type("start_weights", "1, 2, 3")
    assert user.reads("start_weights") == ""
    user.press(*["I"] * 6)
    assert user.state.centres.ravel() == pytest.approx([2.0719, 7.1906], abs=1e-4)
    user.type("k", "3")
    assert user.reads("start_variances") == "1; 1; 1"


def test_the_start_of_the_run_on_screen_is_typed(user):
    user.menu("exercise-seven-numbers")
    user.menu("type_start")
    user.until(user.find("typing").isActiveWindow)
    fill(user, typed_start="-2; 3")
    user.click("use_typed")
    assert "for each cluster: 2, not 3" in user.reads("typing_problem")
    fill(user, start_variances="2, 5")
    user.click("use_typed")
    assert user.state.covariances.ravel().tolist() == [2, 5]
