"""Taking a lesson in the window."""

import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QFontDatabase

from centroidlab.resources.lessons import course, lectures


def test_the_gallery_has_a_picture_of_each_lesson_under_its_lecture_and_opens_one(user):
    user.press("Ctrl+L")
    tabs, cells, pictured = user.find("lectures"), user.find("lessons").gallery.cells, []
    for lecture in range(3):
        user.click_at(tabs, tabs.tabRect(lecture).center())
        pictured += [cell.exhibit.key for cell in cells if cell.isVisible() and cell.exhibit.frame]
    assert pictured == list(course())
    user.click_at(cells[2], cells[2].rect().center())
    assert (user.reads("page_title"), user.sees("data")) == ("Merge the nearest two", False)
    user.press("Ctrl+L")
    assert user.find("lectures").currentIndex() == 2


def test_the_menu_lists_the_lessons_under_their_lectures(user):
    bar = user.window.menus.bar
    entry = next(action for action in bar.actions() if action.text() == "Lessons")
    user.click_at(bar, bar.actionGeometry(entry).center())
    menus = [action.menu() for action in entry.menu().actions() if action.menu()]
    assert [len(menu.actions()) for menu in menus] == [8, 8, 5]
    first = menus[1].actions()[0]
    assert (menus[1].title(), first.text()) == ("Lecture 2: Mixtures and EM", "9. EM by hand")
    entry.menu().close()
    first.trigger()
    user.wait()
    assert user.reads("page_title") == "A cluster is a bell curve"


def test_nothing_gives_the_answer_away_until_the_student_has_predicted(launch):
    user = launch("lesson-by-hand")
    assert (user.frame.view.regions, user.frame.explanation, user.sees("then")) == (
        False,
        None,
        False,
    )
    for key in ("Right", "End", "Space", "Ctrl+2", "C", "Ins", "W", "S", "P"):
        user.press(key)
        assert (user.state.position, len(user.frame.steps), user.frame.view.tab) == (0, 1, "run")
        assert not user.sees("worksheet")
    assert "prediction first" in user.reads("message")
    (right,) = user.controller.experiment.open_question.right
    user.click(f"choice_{right}")
    assert (user.reads("lesson_verdict"), user.state.position) == ("Right.", 1)
    assert user.sees("inspector")


def test_a_centroid_is_predicted_by_clicking(launch):
    user = launch("lesson-by-hand", seed=3)
    for offset, verdict in [(0.1, "Right."), (-2, "Not quite.")]:
        user.click("next_page")
        x, y = user.controller.experiment.open_question.target
        user.click_at(user.pane.viewport(), user.pixel(x + offset, y))
        assert (user.reads("lesson_verdict"), user.state.phase) == (verdict, "update")
        user.click("previous_page")


def test_the_dice_set_another_exercise_and_leaving_keeps_the_run(launch):
    user = launch("lesson-by-hand")
    first = user.state.centres.tolist()
    user.click("new_exercise")
    second = user.state.centres.tolist()
    user.click("leave_lesson")
    assert first != second == user.state.centres.tolist()
    assert user.sees("data")


@pytest.mark.parametrize("lecture", lectures())
def test_every_page_of_every_lesson_fits_1280_by_720(launch, lecture):
    user = launch(size=(1280, 720))
    user.window.opening.open_named(next(iter(lectures()[lecture])))
    user.wait()
    while user.controller.experiment.lesson:
        if user.sees("show_me"):
            user.click("show_me")
        assert user.window.size().toTuple() == (1280, 720)
        assert not user.sees("message")
        assert user.find("next_page").width() >= user.find("next_page").sizeHint().width()
        user.click("next_page")
    assert "last page" in user.reads("message")
    assert user.controller.experiment.view.folded == ()


def test_the_language_switches_in_the_middle_of_a_lesson(launch, monkeypatch):
    monkeypatch.setattr(QFontDatabase, "families", lambda system: ["a Japanese font"])
    user = launch("lesson-fit-and-accuracy")
    user.menu("language_ja")
    assert (user.reads("step"), user.reads("page_title")) == ("重心を移動", "正解から始める")
    assert "正解率は 92.7% です" in user.reads("page_text")
    user.click("show_me")
    user.menu("language_en")
    assert user.reads("accuracy") == "88.7%"


def test_without_a_japanese_font_the_window_stays_english_and_says_what_to_install(
    user, monkeypatch
):
    monkeypatch.setattr(QFontDatabase, "families", lambda system: [])
    user.menu("language_ja")
    assert (user.reads("step"), "fonts-noto-cjk" in user.reads("message")) == ("Assign", True)


def test_in_presenter_mode_a_clicker_alone_gives_a_lesson(launch):
    user = launch("lesson-fit-and-accuracy")
    user.press("F5", "PgDown")
    assert (user.reads("accuracy"), user.sees("then")) == ("88.7%", True)
    user.press("PgDown")
    assert user.reads("page_number") == "2 / 3"


def test_a_presenter_sees_the_working_that_a_page_points_to(launch):
    user = launch("lesson-by-hand")
    user.press("F5")
    user.window.resize(1024, 768)  # The smallest projector; the offscreen platform's is narrower.
    user.wait()
    assert not user.sees("inspector")
    user.press("PgDown")
    assert (user.sees("inspector"), user.sees("objective")) == (True, True)
    user.press("PgDown")  # Another step would show where the centroids go, which page 2 asks.
    assert (user.reads("page_number"), user.state.position) == ("2 / 7", 1)


def test_after_presenting_the_widest_pages_still_fit_1280_by_720(launch):
    user = launch(size=(1280, 720))
    user.press("F5", "F5")
    for name in ("lesson-digits", "lesson-units"):
        user.window.opening.open_named(name)
        user.wait()
        assert user.window.size().toTuple() == (1280, 720)


def test_page_turns_that_wait_outlast_a_change_of_language(launch):
    user = launch("lesson-no-names")
    user.click("next_page", "next_page", wait=False)
    user.window.menus.actions["language_ja"].trigger()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    user.wait()
    assert user.reads("page_number") == "3 / 5"


def test_a_card_that_a_page_opens_goes_with_it_but_one_that_the_user_opens_stays(launch):
    user = launch("lesson-by-hand")
    user.click(*["next_page"] * 5)
    assert (user.reads("page_title"), user.sees("recipe")) == ("In Python", True)
    user.click("next_page")
    assert not user.sees("recipe")
    user.press("A")
    user.window.opening.open_named("lesson-no-names")
    user.wait()
    assert user.sees("recipe")
