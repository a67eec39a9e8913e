"""A thousand clusters or classes: the work of a frame stays bounded, and nothing is lost."""

import gc
import weakref

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from centroidlab.algorithms.data.geometry import voronoi_cells
from centroidlab.gui.dialogs.base import ask
from centroidlab.gui.style import text_table
from centroidlab.gui.views import markers
from centroidlab.resources.experiment.choices import from_data_menu


@pytest.mark.parametrize("side", [1, 0.001, 50])
def test_the_cells_of_many_centres_tile_the_box_and_are_nearest_to_their_centres(side):
    centres = np.random.default_rng(0).normal(size=(1000, 2)).round(1)  # Many are the same.
    cells, area = voronoi_cells(centres, (0, 0), (2 * side, side)), 0
    for j, cell in enumerate(cells):
        if cell:
            x, y = np.transpose(cell)
            area += abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
            gaps = np.linalg.norm(np.array(cell)[:, None] - centres, axis=2)
            assert gaps[:, j] == pytest.approx(gaps.min(axis=1), abs=1e-8)
            assert not (centres[:j] == centres[j]).all(axis=1).any()
    assert area == pytest.approx(2 * side**2)


@pytest.mark.parametrize(
    ("columns", "algorithm", "picture", "most"),
    [(2, "kmeans", "scatter", 2), (1, "gaussian", "scatter", 2), (4, "gaussian", "matrix", 6)],
)
def test_a_crowd_is_drawn_with_few_lines(launch, monkeypatch, columns, algorithm, picture, most):
    x = np.random.default_rng(0).normal(size=(1300, columns))
    user = launch(x, k=1000, algorithm=algorithm, start="points")
    user.controller.set_view(picture=picture)
    user.click("step", "step")
    lines, make = [], markers.create_qpolygonf
    monkeypatch.setattr(markers, "create_qpolygonf", lambda size: lines.append(1) or make(size))
    user.find("stage").grab()
    assert 0 < len(lines) <= most


def test_zooming_into_a_crowd_brings_back_the_centroids_numbers(launch):
    user = launch("blobs", rows=2000, k=1000, start="points")
    user.pane.grab()
    assert user.pane.plot.badge_radius() < 6
    user.window.workspace.stage.zoom(30)
    user.pane.grab()
    assert user.pane.plot.badge_radius() > 8


def test_a_wide_table_works_out_a_few_lines_at_a_time_until_it_is_full(qtbot, monkeypatch):
    monkeypatch.setattr(text_table, "PATIENCE", 0)
    table, asked = text_table.TextTable("wide", ""), []
    qtbot.addWidget(table)
    table.show_lines(["a"] * 1000, 5, lambda row: asked.append(row) or [str(row)] * 1000)
    table.grab()
    assert asked == [0]
    table.show()
    qtbot.waitUntil(lambda: asked == [0, 1, 2, 3, 4])
    assert table.model().index(4, 999).data(Qt.ItemDataRole.DisplayRole) == "4"


def test_a_hidden_picture_lets_go_of_the_earlier_data(launch):
    user = launch("wine")
    user.choose("picture", "Scatter matrix")
    matrix = weakref.ref(user.window.workspace.stage.view.plots[0].plot.frame)
    user.controller.open(lambda: from_data_menu("faithful"))
    user.wait()
    gc.collect()
    assert matrix() is None


def test_a_name_gives_no_command_to_the_title_or_a_question(launch, tmp_path):
    (file := tmp_path / "a\u202eb.csv").write_text("x\n1\n2\n4\n8\n", encoding="utf-8")
    window = launch(file).window
    assert window.windowTitle().startswith("a\ufffdb")
    ask(window, file.name)
    assert window.findChild(QMessageBox).text() == "a\ufffdb.csv"
