"""A lecturer's own lesson in the window: reading a long page, and adding one."""

from PIL import Image

from centroidlab.resources.lessons.pages import open_page
from centroidlab.resources.lessons.script import read_lesson


def lesson_with(folder, page):
    path = folder / "my.lesson"
    path.write_text(f'title = "L"\ndata = "iris"\n[[page]]\ntitle = "T"\n{page}', encoding="utf-8")
    return path


def test_a_page_draws_its_picture_and_gives_its_words(launch, tmp_path):
    Image.new("RGB", (900, 300), "#ff00ff").save(tmp_path / "wide.png")
    user = launch(lesson_with(tmp_path, "text = '**{rows}** of $x_i$ ![a bar](wide.png)'"))
    text = user.find("page_text")
    assert text.accessibleName() == "150 of x_i a bar"
    drawn = text.grab().toImage()
    assert drawn.pixelColor(drawn.width() - 3, drawn.height() - 20).name() == "#ff00ff"


def test_a_small_formula_does_not_open_up_its_line(launch, tmp_path):
    heights = []
    for text in ("a b", "a $x_i$ b"):
        user = launch(lesson_with(tmp_path, f"text = '{text}'"))
        heights.append(user.find("page_text").heightForWidth(240))
    assert heights[0] == heights[1]


def test_on_a_long_page_the_answer_comes_into_view(launch, tmp_path):
    page = f'text = "{"word " * 900}"\nask = "number"\nanswer = 3\nthen = "So."'
    user = launch(lesson_with(tmp_path, page), size=(1280, 720))
    user.press("PgDown")
    assert user.window.size().toTuple() == (1280, 720)
    assert not user.find("then").visibleRegion().isEmpty()


def test_the_menu_adds_the_present_state_to_a_new_lesson_and_then_to_the_same(user, tmp_path):
    for _page in range(2):
        user.press("Right")
        user.menu("add_to_lesson")
        user.answer_file_dialog(tmp_path / "talk")
    lesson = read_lesson(tmp_path / "talk.lesson")
    assert [page.at for page in lesson.script.pages] == ["assign 1", "update 1"]
    assert open_page(lesson, 1, {}).settings == user.controller.experiment.settings
