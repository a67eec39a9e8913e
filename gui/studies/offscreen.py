"""A study's tab with no window around it, for exports from the command line."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from centroidlab.gui.controller import Controller
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.slide import lay_out_now, slide_size
from centroidlab.gui.studies.tabs import TABS
from centroidlab.gui.theme import dress
from centroidlab.gui.widgets import column
from centroidlab.gui.worker import Worker


@contextmanager
def finished_study(builder: SceneBuilder, scene: Scene, shape: float) -> Iterator[QWidget]:
    """The scene's tab, once all its results are in. `shape` is the width over the height."""
    holder, make = QWidget(), TABS[scene.experiment.view.tab][1]
    assert make is not None
    page = make(Controller(holder, builder, scene))
    holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    holder.setLayout(column(page))
    dress(holder)
    page.sheet.setContentsMargins(16, 12, 16, 12)
    page.sheet.setFixedSize(slide_size(shape))
    holder.show()
    workers = holder.findChildren(Worker)
    try:
        page.show_scene(scene)
        while busy := [worker for worker in workers if worker.is_busy]:
            busy[0].wait(1)
        lay_out_now()
        yield page.sheet
    finally:
        for worker in workers:
            worker.close()
        holder.deleteLater()
