"""A study's tab with no window around it, for exports from the command line."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Worker
from centroidlab.gui.export.slide import lay_out_now, slide_size
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.theme import dress
from centroidlab.gui.style.widgets import column
from centroidlab.gui.tabs.tabs import TABS


@contextmanager
def finished_study(builder: SceneBuilder, scene: Scene, shape: float) -> Iterator[QWidget]:
    """The scene's tab, once all its results are in. `shape` is the width over the height."""
    holder, make = QWidget(), TABS[scene.experiment.view.tab][1]
    assert make is not None
    page = make(Controller(holder, builder, scene))
    holder.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    holder.setLayout(column(page))
    dress(holder)
    page.content.setContentsMargins(16, 12, 16, 12)
    page.content.setFixedSize(slide_size(shape))
    holder.show()
    workers = holder.findChildren(Worker)
    try:
        page.show_scene(scene)
        while busy := [worker for worker in workers if worker.is_busy]:
            busy[0].wait(1)
        lay_out_now()
        yield page.content
    finally:
        for worker in workers:
            worker.close()
        holder.deleteLater()
