"""Figures from the command line and from the Export dialog."""

import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from centroidlab.algorithms.core.method import METHODS
from centroidlab.main import main
from centroidlab.resources.experiment.comparison import with_preset
from centroidlab.resources.experiment.saved import save
from centroidlab.resources.sources import open_source

pytestmark = pytest.mark.usefixtures("qapp")

FIVE = "--points", "A 0 0; B 2 1; C 4 0; D 14 1; E 18 0", "--start-rows", "A,B"
"""K-means takes six steps: the start, then assign, update, assign, update, assign."""


@pytest.fixture
def export(tmp_path):
    def run(name, *words):
        assert main(["run", *map(str, words), "--export", str(tmp_path / name)]) == 0
        return tmp_path / name

    return run


def texts(svg):
    return [each.text.strip() for each in ElementTree.parse(svg).iterfind(".//{*}text")]


def captions(svg):
    return [text for text in texts(svg) if re.match(r"\([a-z]\) ", text)]


def pages(pdf):
    return len(re.findall(rb"/Type /Page\b", pdf.read_bytes()))


def test_a_grid_letters_the_chosen_steps_in_order(export):
    at = "--at", "start, update 1", "--at", "3", "--at", "end,99"
    assert captions(export("a.svg", *FIVE, "--layout", "grid", *at)) == [
        "(a) Iteration 0 · Start",
        "(b) Iteration 1 · Move centroids",
        "(c) Iteration 2 · Assign",
        "(d) Iteration 3 · Assign · Converged",
    ]


@pytest.mark.parametrize("name", METHODS)
def test_every_method_has_a_grid_and_a_plot_with_nothing_to_crop(export, name):
    data = "--points", "1 0 0 1; 1 0 1 1; 0 1 1 0; 0 1 0 0; 1 1 0 1; 0 0 1 0; 1 1 1 1; 0 0 0 0"
    flags = *data, "--algorithm", name, "-k", 2
    found = captions(export("a.svg", *flags, "--layout", "grid"))
    assert 2 <= len(found) <= 6
    assert found[0] == f"(a) {'Merge 0 of 7' if name == 'hierarchical' else 'Iteration 0'} · Start"
    ink = np.array(Image.open(export("a.png", *flags, "--layout", "plot")).convert("L")) < 250
    for axis in (0, 1):
        assert np.ptp(np.flatnonzero(ink.any(axis))) > 0.85 * len(ink.any(axis))


def test_a_plot_has_no_readouts_and_a_hierarchy_keeps_its_tree(export):
    words = texts(export("a.svg", "iris", "--layout", "plot", "--algorithm", "hierarchical"))
    assert {"setosa", "petal length (cm)", "k = 3"} <= set(words)
    assert not re.search("Accuracy|Iteration", " ".join(words))


def test_a_grid_of_compared_runs_has_a_row_for_each(export, tmp_path):
    save(with_preset(open_source("iris"), "method").viewed(tab="compare"), tmp_path / "two.clab")
    found = captions(export("a.svg", tmp_path / "two.clab", "--layout", "grid", "--at", "0,1"))
    assert [text[:6] for text in found] == ["(a) K-", "(b) K-", "(c) EM", "(d) EM"]


def test_at_picks_the_moment_of_every_kind_of_file(export):
    assert pages(export("all.pdf", *FIVE)) == 6
    assert pages(export("two.pdf", *FIVE, "--at", "1,end")) == 2
    one = export("one.pdf", *FIVE, "--at", "assign 1")
    assert pages(one) == 1
    assert b"/Subtype /Image" not in one.read_bytes()
    assert "1 · Assign" in " ".join(texts(export("a.svg", *FIVE, "--at", "assign 1")))
    rows = export("a.csv", *FIVE, "--at", "assign 1").read_text("utf-8-sig").splitlines()[1:]
    assert [row[-1] for row in rows] == list("01111")


def test_a_title_stays_text_and_a_scaled_axis_says_so(export):
    title = "<b>Tom & {Jerry}</b>"
    for layout in ("slide", "plot", "grid"):
        flags = "--layout", layout, "--title", title, "--scale", "range"
        words = texts(export("a.svg", *FIVE, *flags))
        assert {title, "x, scaled"} <= set(words)
        assert not [word for word in words if re.search(r"\d [mµ]?s$", word)]
    assert "x" in texts(export("a.svg", *FIVE))


def test_an_svg_looks_like_the_png_without_any_font(export):
    flags = *FIVE, "--layout", "plot", "--title", "Letters as shapes", "--size", "1200x600"
    fontless = re.sub(rb"(?s)<text.*?</text>", b"", export("a.svg", *flags).read_bytes())
    image = QImage(1200, 600, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(fontless).render(painter)
    drawn = np.frombuffer(image.constBits(), np.uint8).reshape(600, 1200, 4)[10:60, :, 1]
    wanted = np.array(Image.open(export("a.png", *flags)))[10:60, :, 1]
    assert np.corrcoef(drawn.ravel(), wanted.ravel())[0, 1] > 0.9


def test_a_hierarchy_of_images_is_plotted_until_its_tiles_fit(export):
    flags = "mnist", "--rows", 60, "--algorithm", "hierarchical", "--layout", "plot", "--at"
    for moment, is_plotted in (("start", True), ("end", False)):
        assert ("Component 1" in " ".join(texts(export("a.svg", *flags, moment)))) == is_plotted


def test_a_photo_is_itself_unless_it_has_a_layout(export):
    flags = "coffee", "-k", 2, "--at", 1, "--iterations", 1
    assert QImage(export("a.png", *flags)).size().toTuple() == (600, 400)
    assert QImage(export("a.png", *flags, "--layout", "plot", "--size", 900)).width() == 900


def test_the_same_command_gives_the_same_bytes(tmp_path):
    kinds = "png", "svg", "pdf", "gif", "html"
    for zone in ("UTC0", "JST-9"):
        files = [f"--export={tmp_path / zone}.{kind}" for kind in kinds]
        command = sys.executable, "-m", "centroidlab.main", "run", *FIVE, "--title", "題", *files
        subprocess.run(command, env=os.environ | {"TZ": zone}, check=True, capture_output=True)
    for kind in kinds:
        assert (tmp_path / f"UTC0.{kind}").read_bytes() == (tmp_path / f"JST-9.{kind}").read_bytes()
    pdf = (tmp_path / "UTC0.pdf").read_bytes()
    offsets = re.findall(rb"(\d{10}) 00000 n", pdf)
    assert len(offsets) > 10
    assert all(pdf.startswith(b"%d 0 obj" % n, int(at)) for n, at in enumerate(offsets, 1))
    assert pdf.startswith(b"xref", int(pdf.split()[-2]))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--at 1,2 --export a.png", "layout “grid”"),
        ("--at soon --export a.png", "update N"),
        ("--layout grid --export a.gif", "does not move"),
        ("--title T", "--export FILE"),
        (f"--title {'x' * 201} --export a.png", "200"),
        (f"--layout grid --at {','.join(map(str, range(27)))} --export a.png", "27 panels"),
    ],
    ids=range(6),
)
def test_a_figure_that_cannot_be_is_refused(flags, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["run", "iris", "--algorithm", "gaussian", *flags.split()]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.glob("a.*"))


def test_the_dialog_previews_and_exports_a_grid(user, qtbot, tmp_path):
    user.press("Ctrl+E")
    preview = user.find("export_preview")

    def shape():
        qtbot.waitUntil(lambda: not preview.is_busy, timeout=20_000)
        return preview.image.width() / preview.image.height()

    assert shape() == pytest.approx(16 / 9, rel=0.01)
    user.choose("export_kind", "Scalable picture (SVG)")
    qtbot.keyClicks(user.find("export_at"), "start, end")
    assert "layout “grid”" in user.reads("export_problem")
    assert not user.find("confirm_export").isEnabled()
    user.choose("export_layout", "Grid: several steps, as lettered panels")
    qtbot.keyClicks(user.find("export_title"), "Two steps")
    previewed = shape()
    user.click("confirm_export")
    user.answer_file_dialog(path := tmp_path / "grid.svg")
    assert len(captions(path)) == 2
    assert "Two steps" in texts(path)
    width, height = map(float, ElementTree.parse(path).getroot().get("viewBox").split()[2:])
    assert width / height == pytest.approx(previewed, rel=0.01)
    assert user.state.position == 0


def test_the_dialog_exports_the_step_on_screen_as_one_page(user, tmp_path):
    user.click("step")
    user.press("Ctrl+E")
    user.choose("export_kind", "One page (PDF)")
    user.click("confirm_export")
    user.answer_file_dialog(tmp_path / "one.pdf")
    assert pages(tmp_path / "one.pdf") == 1


def test_feature_pairs_of_one_column_has_no_plot(launch, qtbot):
    user = launch([1, 2, 8, 9], k=2)
    user.press("Ctrl+5", "Ctrl+E")
    user.choose("export_layout", "The picture alone")
    qtbot.waitUntil(lambda: not user.find("export_preview").is_busy)
    assert "Open a run" in user.reads("export_problem")
