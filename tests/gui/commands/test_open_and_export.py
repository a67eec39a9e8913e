"""Data coming in, and pictures and tables going out."""

import csv
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMenu

TABLE = "Länge;Größe;Art\n1,5;2,5;x\n2,5;3,5;x\n10,5;20,5;y\n11,5;21,5;y\n"
VALUES = [[1.5, 2.5], [2.5, 3.5], [10.5, 20.5], [11.5, 21.5]]


@pytest.fixture
def table(tmp_path):
    (tmp_path / "survey.csv").write_text(TABLE, encoding="cp1252")
    return tmp_path / "survey.csv"


def export(user, kind, path, size=None):
    user.press("Ctrl+E")
    choice = user.find("export_kind")
    user.choose(
        "export_kind",
        next(choice.itemText(i) for i in range(choice.count()) if kind in choice.itemText(i)),
    )
    if size:
        user.find("export_size").setText(size)
    user.click("confirm_export")
    user.answer_file_dialog(path)


def test_a_file_opens_from_the_dialog_and_again_from_the_recent_list(user, table):
    user.press("Ctrl+O")
    user.answer_file_dialog(table)
    assert (user.frame.data.x.tolist(), user.frame.data.classes) == (VALUES, ("x", "y"))
    user.choose("data", "Wine")
    recent = next(m for m in user.window.findChildren(QMenu) if m.title() == "Open recent")
    recent.popup(QPoint())
    user.pick("survey.csv")
    assert user.frame.data.columns == ("Länge", "Größe")


def test_a_dropped_file_opens(user, table):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(table)])
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(user.window, QDragEnterEvent(QPointF(5, 5), *rest))
    QApplication.sendEvent(user.window, QDropEvent(QPointF(5, 5), *rest))
    user.wait()
    assert user.frame.data.x.tolist() == VALUES


def test_cells_pasted_from_a_spreadsheet_open_and_dropped_rows_are_counted(user):
    QApplication.clipboard().setText("a\tb\n1\t2\n3\t\n5\t6\n7\t9\n")
    user.press("Ctrl+V")
    assert user.frame.data.x.tolist() == [[1, 2], [5, 6], [7, 9]]
    assert "lack a clustered value: 1." in user.reads("data_notes")


def test_the_preview_corrects_how_a_file_was_understood(launch, table):
    user = launch(table)
    user.click("check_reading")
    assert (user.find("separator").currentText(), user.find("decimal").currentText()) == (
        "Semicolon",
        "Comma (1,5)",
    )
    user.choose("role_0", "Ignore")
    user.click("use_reading")
    assert user.frame.data.columns == ("Größe",)


def test_a_file_that_cannot_be_read_leaves_the_run_and_offers_the_options(user, tmp_path):
    (tmp_path / "odd.txt").write_text("a~b\n1~2\n3~4\n5~9\n", encoding="utf-16-le")
    user.click("step")
    state = user.state
    user.window.opening.open(tmp_path / "odd.txt")
    user.wait()
    assert "“odd.txt”" in user.reads("message")
    assert user.state is state
    user.click("remedy")
    assert user.sees("encoding")


def test_a_table_with_fewer_rows_than_the_usual_k_still_opens(user):
    QApplication.clipboard().setText("v\n4\n4\n9\n9\n")
    user.press("Ctrl+V")
    assert (user.frame.data.columns, user.frame.settings.k) == (("v",), 2)


def test_a_photo_is_saved_reduced_at_full_size(launch, tmp_path):
    user = launch("coffee", k=5)
    user.click("finish")
    user.press("Ctrl+P")
    user.answer_file_dialog(tmp_path / "reduced.png")
    pixels = np.array(Image.open(tmp_path / "reduced.png"))
    assert pixels.shape == (400, 600, 3)
    assert np.unique(pixels.reshape(-1, 3), axis=0).tolist() == sorted(
        user.state.centres.round().tolist()
    )


def test_a_png_has_the_chosen_size_with_its_marks_to_scale(user, tmp_path):
    user.click("finish")
    for size in ("800x600", "2400x1800"):
        export(user, "PNG", tmp_path / f"{size}.png", size)
    small, large = (Image.open(tmp_path / f"{size}.png") for size in ("800x600", "2400x1800"))
    assert (small.size, large.size) == ((800, 600), (2400, 1800))
    ink = [(255 - np.array(picture.convert("L"))).mean() for picture in (small, large)]
    assert ink[1] == pytest.approx(ink[0], rel=0.05)


@pytest.mark.parametrize("tab", "12345")
def test_every_tab_exports_as_svg_and_to_the_clipboard(user, tmp_path, tab):
    user.controller.set_view(restarts=5)
    user.press("End", f"Ctrl+{tab}", "Ctrl+C")
    assert QApplication.clipboard().image().width() == 1920
    export(user, "SVG", tmp_path / "view.svg")
    root = ElementTree.parse(tmp_path / "view.svg").getroot()
    assert len(root.findall(".//{*}path") + root.findall(".//{*}circle")) > 15
    assert any(("96.0%" in text or "Silhouette" in text) for text in root.itertext())


def test_a_pdf_has_a_page_for_each_step_and_a_gif_plays_them(launch, tmp_path):
    user = launch("iris", iterations=2)
    export(user, "each step (PDF)", tmp_path / "run.pdf")
    export(user, "GIF", tmp_path / "run.gif")
    assert len(re.findall(rb"/Type /Page\b", (tmp_path / "run.pdf").read_bytes())) == 4
    with Image.open(tmp_path / "run.gif") as gif:
        assert gif.n_frames > 8
    assert user.state.position == 0


def test_a_cancelled_export_leaves_no_file(launch, tmp_path):
    user = launch("mnist", rows=20_000)
    user.window.exporting.export(tmp_path / "out" / "run.gif")
    (tmp_path / "out").mkdir()
    user.until(lambda: user.sees("cancel"))
    user.click("cancel")
    assert not list((tmp_path / "out").iterdir())


def test_an_export_never_overwrites_its_input_and_a_failure_says_why(launch, table):
    user = launch(table)
    user.click("finish")
    for path, cause in [
        (table, "read from that file"),
        (table.parent / "no" / "x.png", "Cannot write"),
    ]:
        user.window.exporting.export(path)
        user.wait()
        assert cause in user.reads("message")
    assert table.read_text(encoding="cp1252") == TABLE
    export(user, "CSV", table.with_name("out.csv"))
    lines = table.with_name("out.csv").read_text("utf-8-sig").splitlines()
    rows = list(csv.DictReader(lines, delimiter=";"))
    assert [row["cluster"] for row in rows] == [str(label) for label in user.state.labels]


def test_each_iterations_picture_lands_in_the_folder_even_during_finish(launch, tmp_path):
    user = launch("iris", start="class-means")
    folder = tmp_path / "figures"
    folder.mkdir()
    user.click("step")
    user.menu("record")
    user.answer_file_dialog(folder)
    user.click("finish")
    last = user.state.iteration
    user.click("new_seed", "new_seed", "step")
    names = sorted(path.name for path in folder.iterdir())
    first_run = [f"run-01-iteration-{i:03}.png" for i in range(last + 1)] + ["run-01-log.txt"]
    assert names == [
        *first_run,
        "run-02-iteration-000.png",
        "run-02-iteration-001.png",
        "run-02-log.txt",
    ]
    log = (folder / "run-01-log.txt").read_text(encoding="utf-8")
    assert all(part in log for part in ("class-means", "88.7%", "Converged", "Time: "))


def test_a_drag_while_recording_saves_one_new_run(launch, tmp_path):
    user = launch()
    user.window.exporting.record_into(tmp_path / "figures")
    user.click("step")
    start = user.pixel(*user.state.centres[2])
    user.drag(user.pane.viewport(), *(start + QPoint(20 * i, 0) for i in range(5)))
    assert {path.name[:6] for path in (tmp_path / "figures").iterdir()} == {"run-01", "run-02"}


def test_closing_during_an_export_asks_first(launch, tmp_path):
    user = launch("mnist", rows=20_000)
    user.window.exporting.export(tmp_path / "run.gif")
    assert not user.window.close()
    user.click("DestructiveRole")
    assert not user.window.isVisible()
