"""The exported web page, used in a real browser."""

import json
import os
import re
import shutil
import zlib
from base64 import b64decode
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.wait import WebDriverWait

from centroidlab.algorithms import Dataset, InputError, Run
from centroidlab.algorithms.core.method import METHODS
from centroidlab.gui import show
from centroidlab.gui.export.web import page as web_page
from centroidlab.main import main
from centroidlab.resources.experiment.experiment import Rival
from centroidlab.resources.language import set_language
from centroidlab.resources.lessons.answering import is_right
from centroidlab.resources.lessons.typed_numbers import readings
from centroidlab.resources.sources import open_source

pytestmark = pytest.mark.usefixtures("qapp")

DESK, PHONE = (1280, 720), (390, 720)
SIZES = pytest.mark.parametrize("size", [DESK, PHONE], ids=["desk", "phone"])
ROWS, START = [[0, 0], [2, 1], [4, 0], [14, 1], [18, 0]], [[0, 0], [2, 1]]
FLAGS = (
    "headless disable-gpu disable-quic no-first-run disable-background-networking "
    "disable-component-update disable-sync"
)


@pytest.fixture(scope="module")
def browser():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        refuse = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        refuse("These tests need chromium and chromedriver on the PATH.")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Root cannot use the sandbox.
    for flag in FLAGS.split() + ["no-sandbox"] * is_root:
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        yield chromium


class Reader:
    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder

    def open(self, html, size=DESK, scheme="light", motion="reduce"):
        self.size = size
        screen = {"width": size[0], "height": size[1], "deviceScaleFactor": 1}
        wishes = {"prefers-color-scheme": scheme, "prefers-reduced-motion": motion}
        features = [{"name": name, "value": value} for name, value in wishes.items()]
        command = self.browser.execute_cdp_cmd
        command("Emulation.setDeviceMetricsOverride", screen | {"mobile": size == PHONE})
        command("Emulation.setEmulatedMedia", {"features": features})
        (path := self.folder / "page.html").write_text(html, encoding="utf-8")
        self.browser.get(path.as_uri())
        if html.startswith("<iframe"):
            self.browser.switch_to.frame(0)
        self.until(lambda: self.all(".picture svg"))

    def until(self, condition):
        WebDriverWait(self.browser, 30, 0.02).until(lambda browser: condition())

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def reads(self, selector):
        return [each.text for each in self.all(selector)]

    def click(self, *selectors):
        """With a finger on a phone."""
        for selector in selectors:
            element = self.all(selector)[0] if isinstance(selector, str) else selector
            self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
            kind = "touch" if self.size == PHONE else "mouse"
            actions = ActionBuilder(self.browser, mouse=PointerInput(kind, kind), duration=0)
            actions.pointer_action.move_to(element).pointer_down().pointer_up()
            actions.perform()

    def press(self, key):
        ActionChains(self.browser).send_keys(key).perform()


@pytest.fixture
def reader(browser, tmp_path):
    yield Reader(browser, tmp_path)
    assert not [line for line in browser.get_log("browser") if line["level"] == "SEVERE"]


def record_of(html):
    return json.loads(zlib.decompress(b64decode(re.search('id="record".*?>(.*?)<', html)[1])))


def small_run():
    return Run(ROWS, start=START)


@SIZES
def test_buttons_keys_and_the_timeline_drive_the_run(reader, size):
    reader.open(show(small_run()).html, size)
    assert reader.reads("#step") == ["Assign"]
    reader.click("#step", "#step", "#step", "#back")
    assert reader.reads(".heading, #step") == ["Iteration 1 · Move centroids", "Assign"]
    reader.press(Keys.END)
    assert reader.reads(".readouts b, #step") == ["17.17", "Converged"]  # 8 + ⅔ + 8 + ½
    reader.press(Keys.HOME)
    reader.press(Keys.RIGHT)
    assert reader.reads(".heading") == ["Iteration 1 · Assign"]
    reader.click("#timeline", "#play")
    reader.until(lambda: reader.reads("#step, #play") == ["Converged", "Play"])
    boxes = [each.rect for each in reader.all("button, .picture") if each.is_displayed()]
    assert all(0 <= box["x"] <= size[0] - box["width"] for box in boxes)


def test_a_centroid_glides_to_its_place(reader):
    reader.open(show(small_run()).html, motion="no-preference")
    reader.click("#step")
    places = reader.browser.execute_async_script("""
        const places = [], end = arguments[0];
        let now = performance.now();
        performance.now = () => now;  // A clock that moves frame by frame, on any machine.
        const note = () => places.push(+[...document.querySelector(".picture svg")
            .querySelectorAll("circle")].at(-1).getAttribute("cx"));
        note();
        document.getElementById("step").click();
        (function frame() {
            note();
            now += 100;
            document.querySelector(".fading") ? requestAnimationFrame(frame) : end(places);
        })();""")
    assert places == sorted(places)
    assert len(set(places)) > 4


@pytest.mark.parametrize(("scheme", "ink"), [("light", "#1b212c"), ("dark", "#edf0f5")])
def test_the_picture_follows_light_and_dark(reader, scheme, ink):
    reader.open(show(small_run()).html, scheme=scheme)
    assert reader.all(f".picture circle[fill='{ink}']")


@SIZES
def test_a_lesson_marks_choices_and_clicks(reader, size, tmp_path):
    asked = 'title = "T"\ntext = "t"\nquestion = "q"\nthen = "So it is {answer}."\n'
    where = f'[[page]]\n{asked}ask = "centroid"\ncluster = 1\nat = 1\n'
    (path := tmp_path / "own.lesson").write_text(
        'title = "Own"\npoints = "A 0 0; B 1 9; C 8 2; D 9 3; E 10 4"\n'
        "run = { start = [[0, 4], [6, 8]] }\n"
        f'[[page]]\n{asked}ask = "cluster"\nrow = "C"\n{where}{where}'
    )
    reader.open(show(path).html, size)
    reader.press(Keys.RIGHT)  # No peeking.
    assert reader.reads("#then, #verdict, .heading") == ["", "", "Iteration 0 · Start"]
    reader.click("#choices button")
    assert reader.reads("#verdict, #then, #choices .right") == ["1", "Not quite.", "So it is 1."]
    for farthest, verdict in ((2, "Right."), (1, "Not quite.")):  # D is the mean of C, D and E.
        reader.click("#next")
        rows = reader.all(".picture path[fill='#e69f00']")
        reader.click(sorted(rows, key=lambda row: -row.rect["x"])[farthest - 1])
        assert reader.reads("#verdict") == [verdict]
        assert reader.all(".guess")


def test_names_stay_text_in_a_notebook_and_undrawn_columns_stay_out(reader):
    name = '</script><img src=x>"$&'
    data = Dataset.of(np.column_stack([ROWS, [731.25] * 5]))
    data = replace(data, name=name, columns=(name, "up", "salary"))
    page = show(Run(data, columns=(name, "up"), k=2))
    reader.open(page._repr_html_())
    assert reader.reads("h1") == [f"{name} · K-means"]
    assert name in map(str.strip, reader.reads(".picture text"))
    assert not reader.all("img")
    assert not re.search(r"salary|731\.25", json.dumps(record_of(page.html)))


def test_built_in_data_is_called_as_in_the_window():
    assert "<title>DBSCAN: eight points</title>" in show("exercise-dbscan").html


def test_compare_in_japanese(reader):
    iris = open_source("iris")
    rival = Rival(iris.settings.changed(k=2))
    set_language("ja")
    reader.open(show(replace(iris, rivals=(rival,)).viewed(tab="compare")).html)
    reader.click("#finish")
    assert [title[0] for title in reader.reads(".title")] == ["A", "B"]
    assert reader.reads(".readouts b")[2::3] == ["78.86", "152.3"]  # Known local optima.
    assert not any(text.isascii() for text in reader.reads("footer button, .sentence"))


@pytest.mark.parametrize("name", METHODS)
def test_every_method_has_a_page(name):
    rows = np.random.default_rng(0).integers(0, 2, (14, 4))
    run = Run(rows, algorithm=name, k=2, iterations=2)
    (chapter,) = record_of(show(run).html)["chapters"]
    assert len(chapter["steps"]) == run.finish().position + 1


@pytest.mark.parametrize(
    ("source", "most"),
    [
        (["iris"], 500_000),
        (["iris", "--algorithm", "hierarchical"], 500_000),
        (["mnist", "--rows", "600"], 2_000_000),
    ],
)
def test_the_command_writes_a_small_file(tmp_path, source, most):
    assert main(["run", *source, "--export", str(tmp_path / "run.html")]) == 0
    assert 20_000 < (tmp_path / "run.html").stat().st_size < most


def test_a_long_run_is_thinned_and_says_so_and_a_huge_one_is_refused(monkeypatch):
    monkeypatch.setattr(web_page, "_most_steps", lambda frame, in_lesson: 4)
    (chapter,) = record_of(show(small_run()).html)["chapters"]
    assert chapter["thinned"] == "This page shows 4 of the run's 6 steps."
    assert chapter["steps"][-1]["next"] == "Converged"
    monkeypatch.setattr(web_page, "LARGEST", 0)
    with pytest.raises(InputError, match="Export fewer"):
        show(small_run())


def test_many_rows_are_an_image_of_dots_in_their_clusters_colours():
    x = np.random.default_rng(0).normal(size=(2000, 2)) + np.repeat([[0, 0], [9, 0]], 1000, axis=0)
    shapes = record_of(show(Run(x, start=[[0, 0], [9, 0]])).html)["shapes"]
    addresses = [text for tag, _geometry, text in shapes if tag == "image"]
    images = [Image.open(BytesIO(b64decode(text.partition(",")[2]))) for text in addresses]
    assert min(image.width for image in images) > 300
    pixels = np.asarray(images[-1].convert("RGBA")).reshape(-1, 4).astype(int)
    red, _green, blue, _opacity = pixels[pixels[:, 3] > 200].T
    assert min((blue > red + 100).mean(), (red > blue + 100).mean()) > 0.3


def test_the_homework_menu_exports_a_whole_lesson(launch, tmp_path):
    user = launch("lesson-by-hand")
    user.menu("web_page")
    user.answer_file_dialog(tmp_path / "lesson.html")
    chapters = record_of((tmp_path / "lesson.html").read_text(encoding="utf-8"))["chapters"]
    assert len(chapters) == user.controller.experiment.lesson.page_count


def lesson_of(folder, *pages):
    head = 'title = "Own"\npoints = "0; 1; 2; 3; 4; 5; 6; 7; 8; 9; 10; 30"\n'
    pages = "".join(f'[[page]]\ntitle = "T"\n{page}\n' for page in pages)
    (path := folder / "own.lesson").write_text(f"{head}run = {{ start = [[0], [1]] }}\n{pages}")
    return path


def test_an_answer_about_a_row_comes_with_its_working(reader, tmp_path):
    reader.open(show(lesson_of(tmp_path, 'text = "t"\nask = "cluster"\nrow = 12')).html)
    assert not reader.all(".beside .card")
    reader.click("#show_me")
    assert {"900.0", "841.0"} <= set(reader.reads(".beside .card text"))  # 30² and 29²


def test_a_step_on_a_phone_brings_the_picture_into_sight(reader, tmp_path):
    reader.open(show(lesson_of(tmp_path, f'text = "{"Many words. " * 60}"')).html, PHONE)

    def is_in_sight():
        (picture,), (transport,) = reader.all(".picture"), reader.all("footer")
        return picture.rect["y"] + picture.rect["height"] <= transport.rect["y"] + 1

    assert not is_in_sight()
    reader.click("#step")
    assert is_in_sight()


def test_a_lessons_markdown_formulas_and_pictures_show_and_its_tags_do_not(reader, tmp_path):
    Image.new("RGB", (40, 30), "red").save(tmp_path / "red.png")
    text = "text = '**Bold** <i>x</i> $\\mu_j$ $$x^2$$ ![\"><u>](red.png)'"
    reader.open(show(lesson_of(tmp_path, text)).html)
    assert (reader.reads("#text strong"), reader.all("#text :is(i, u)")) == (["Bold"], [])
    assert [each.accessible_name for each in reader.all(".formula")] == ["\\mu_j", "x^2"]
    assert reader.all("#text img")[0].get_property("naturalWidth") == 40


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        (
            "0.25",
            ["0,25", "25 %", "1/4", ".25", "０．２５", "¼", "2.5E-1"],
            ["25", "0.25%", "1/40"],
        ),
        ("-1234.5", ["−1,234.5", "-1.234,5", "-1 234,5", "-1234 1/2", "-1234½"], ["1234.5"]),
        ("1234", ["1,234", "１２３４"], ["1.234", "1235"]),
        ('"1.234"', ["1,234"], ["1234"]),
        ('"88.7%"', ["88.7", "88,7％", "0.887"], ["8.87", "0.887%"]),
    ],
)
def test_the_page_and_the_window_mark_typed_numbers_alike(reader, tmp_path, answer, right, wrong):
    path = lesson_of(tmp_path, f'text = "t"\nask = "number"\nanswer = {answer}')
    question = open_source(path).open_question
    reader.open(show(path).html)
    for typed in ("", "one", "1/0"):
        reader.all("#typed")[0].clear()
        reader.all("#typed")[0].send_keys(typed, Keys.ENTER)
        assert reader.reads("#verdict")[0].startswith("Type a number")
        assert not readings(typed)
    reader.all("#typed")[0].clear()
    for typed in right + wrong:
        reader.all("#typed")[0].send_keys(typed, Keys.ENTER)
        assert reader.reads("#verdict")[0].startswith("Right" if typed in right else "Not"), typed
        assert is_right(question, typed) == (typed in right), typed
        reader.press(Keys.PAGE_UP)


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_the_clicker_follows_the_stops_both_ways(reader, tmp_path, motion):
    asked = 'text = ""\nat = 1\nask = "number"\nanswer = 7\nstops = ["update 3"]'
    path = lesson_of(tmp_path, 'text = ""\nstops = ["assign 1", "update 2"]', asked)
    reader.open(show(path).html, motion=motion)
    answered = "The answer is 7."
    places = [
        ["", "1 / 2", "Iteration 0 · Start"],
        ["", "1 / 2", "Iteration 1 · Assign"],
        ["", "1 / 2", "Iteration 2 · Move centroids"],
        ["", "2 / 2", "Iteration 1 · Assign"],
        [answered, "2 / 2", "Iteration 1 · Assign"],
        [answered, "2 / 2", "Iteration 3 · Move centroids"],
    ]
    count = 0
    for presses in ("v", "v^", "v", "vvv^", "v", "^^", "^", "^^", "vvvv"):
        reader.press("".join(Keys.PAGE_DOWN if each == "v" else Keys.PAGE_UP for each in presses))
        count += presses.count("v") - presses.count("^")
        reader.until(lambda: reader.reads("#play") == ["Play"])
        assert reader.reads("#verdict, #count, .heading") == places[count]
