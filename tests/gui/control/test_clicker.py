"""A lesson from the clicker: Page Down plays to the next stop, and Page Up undoes that."""

import random
from time import perf_counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from centroidlab.gui.control import clicker
from centroidlab.resources.lessons import course, lectures

LESSON = """
title = "Mine"
points = "0; 1; 2; 3; 4; 5; 6; 7; 8; 9; 10; 30"
run = { start = [[0], [1]] }

[[page]]
title = "Stops"
text = "Watch."
stops = ["assign 1", "update 2", "end"]

[[page]]
title = "A number"
text = "Centroid 1 takes all but one point."
at = "assign 1"
ask = "number"
question = "Where does it go?"
answer = 7.727
reveal = "update 1"
then = "The mean of eleven points."

[[page]]
title = "The next page's question is kept"
text = "Watch again."

[[page]]
title = "Asked"
text = "Now."
at = "update 2"
ask = "trend"
measure = "objective"
stops = []

[[page]]
title = "Picks"
text = "One by one."
run = { start = "kmeans++", k = 2 }
view = { pick = 0 }
stops = ["assign 1"]
"""


@pytest.fixture
def lesson(tmp_path):
    (tmp_path / "mine.lesson").write_text(LESSON, encoding="utf-8")
    return tmp_path / "mine.lesson"


def place(user):
    now = user.controller.scene.experiment
    page = now.lesson and (now.lesson.number + 1, now.lesson.answer)
    return page, now.position, now.view.pick


def settle(user):
    user.wait()
    user.until(lambda: not user.window.clicker.is_playing)
    user.wait()


def walk(user, key, presses):
    return [(user.press(key), place(user))[1] for _press in range(presses)]


def test_each_press_goes_to_the_next_stop_and_then_turns_the_page(launch, lesson):
    user = launch(lesson)
    end = user.controller.experiment.run().finish().position
    assert walk(user, "PgDown", 17) == [
        *(((1, None), position, None) for position in (1, 4, end)),
        ((2, None), 1, None),
        *(((2, -1), position, None) for position in (2, end)),
        *(((3, None), position, None) for position in (0, 1, 2, 4)),
        ((4, None), 4, None),
        ((4, -1), 5, None),
        *(((5, None), 0, pick) for pick in (0, 1, 2)),
        ((5, None), 1, None),
        (None, 1, None),
    ]


@pytest.mark.parametrize("lecture", lectures())
def test_page_down_gives_a_whole_lecture_and_page_up_retraces_it(launch, lecture):
    names, seen = list(lectures()[lecture]), []
    user = launch(names[0])
    user.press("F5")
    while user.controller.experiment.lesson:
        seen.append(user.controller.scene.experiment)
        assert len(seen) <= 25 * len(names)
        user.press("PgDown")
    given = dict.fromkeys(each.lesson.lesson.path for each in seen)
    assert list(given) == [course()[name] for name in names]
    for expected in reversed(seen):
        user.press("PgUp")
        assert user.controller.scene.experiment == expected


def test_quick_presses_cross_between_lessons_and_only_the_seed_goes_along(launch):
    user = launch("lesson-fit-and-accuracy", seed=3, iterations=40)
    user.click("next_page", "next_page")
    last = user.controller.scene.experiment
    assert user.reads("next_page") == "Next lesson"
    for key in (Qt.Key.Key_PageDown, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp):
        QTest.keyClick(user.window, key)
    settle(user)
    progress = user.controller.experiment.lesson
    assert (progress.lesson.path, progress.answer) == (course()["lesson-start-matters"], None)
    assert progress.flags == {"seed": 3}
    user.press("PgUp")
    assert user.controller.scene.experiment == last


@pytest.mark.parametrize("seed", range(4))
def test_presses_add_up_however_quickly_they_come(launch, lesson, monkeypatch, seed):
    calm = launch(lesson)
    places = [place(calm), *walk(calm, "PgDown", 17)]
    monkeypatch.setattr(clicker, "LONGEST_PLAY", 0.2)
    user, dice, count = launch(lesson, moving=True), random.Random(seed), 0
    user.window.appearance.choose("motion", "")
    user.press("F5")
    for _burst in range(8):
        for _press in range(dice.randint(1, 8)):
            by = -1 if count == 17 or dice.random() < 0.35 else 1
            count = max(count + by, 0)
            QTest.keyClick(user.window, Qt.Key.Key_PageDown if by > 0 else Qt.Key.Key_PageUp)
            due = perf_counter() + dice.choice([0, 0, 0.02, 0.06])
            user.until(lambda due=due: perf_counter() >= due)
        settle(user)
        assert place(user) == places[count]


def test_a_press_shows_the_steps_on_its_way(launch, lesson):
    user, shown = launch(lesson, moving=True), []
    user.window.appearance.choose("motion", "")
    user.window.player.set_speed(2.0)
    user.press("PgDown")
    user.controller.shown.connect(lambda scene: shown.append(scene.experiment.position))
    user.press("PgDown")
    settle(user)
    assert (shown[0], shown[-1]) == (2, 4)


def test_page_up_brings_back_a_typed_answer_and_a_step_taken_by_hand(launch, lesson):
    user = launch(lesson)
    user.click("next_page")
    user.type("typed_answer", "85/11")
    user.press("Right")
    assert walk(user, "PgDown", 2)[-1] == ((3, None), 0, None)
    assert walk(user, "PgUp", 2)[-1] == ((2, "85/11"), 3, None)
    assert user.reads("lesson_verdict") == "Right. The answer is 7.727."


def test_with_no_press_to_undo_page_up_goes_to_the_stop_before(launch, lesson):
    user = launch(lesson)
    end = user.controller.experiment.run().finish().position
    user.click("next_page", "next_page")
    assert walk(user, "PgUp", 5) == [
        ((2, -1), end, None),
        ((2, -1), 2, None),
        ((2, None), 1, None),
        ((1, None), end, None),
        ((1, None), 4, None),
    ]


def test_a_word_is_no_answer_and_the_clicker_works_from_the_field(launch, lesson):
    user = launch(lesson)
    user.click("next_page")
    user.type("typed_answer", "seven")
    assert ("Type a number" in user.reads("message"), user.sees("then")) == (True, False)
    user.press("PgDown")
    assert (user.reads("lesson_verdict"), user.sees("then")) == ("The answer is 7.727.", True)


def test_in_presenter_mode_the_arrows_are_the_clicker_and_the_button_takes_its_step(launch, lesson):
    user = launch(lesson)
    user.press("F5")
    assert [position for _page, position, _pick in walk(user, "Right", 2)] == [1, 4]
    user.press("Left")
    user.click("step")
    assert user.state.position == 2
    user.press("F5", "Right")
    assert user.state.position == 3
