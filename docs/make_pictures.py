"""Draw the manual's pictures with the program itself, on a screen of 1920 × 1080.

With no such screen: `xvfb-run -s "-screen 0 1920x1080x24" python docs/make_pictures.py`.
"""

import os
import tempfile
import time
from pathlib import Path

os.environ["XDG_CONFIG_HOME"] = tempfile.mkdtemp()

from PySide6.QtWidgets import QApplication

from centroidlab.gui import open_window
from centroidlab.gui.control.worker import Worker
from centroidlab.gui.headless import save_pictures
from centroidlab.resources.experiment.choices import from_data_menu
from centroidlab.resources.experiment.comparison import with_preset
from centroidlab.resources.experiment.experiment import END, Focus
from centroidlab.resources.report.terminal import Output
from centroidlab.resources.sources import open_source

FOLDER = Path(__file__).parent / "images"


def photograph(name, experiment, presents=False, **settings):
    window = open_window(experiment, **settings)
    if presents:
        window.menus.actions["present"].trigger()
        window.workspace.toast.clear()
    window.controller.seek(experiment.position)
    calm_since = time.monotonic()
    while time.monotonic() - calm_since < 1:
        QApplication.processEvents()
        time.sleep(0.005)
        if any(worker.is_busy for worker in window.findChildren(Worker)):
            calm_since = time.monotonic()
    window.grab().save(str(FOLDER / f"{name}.png"))
    window.shut()


iris = from_data_menu("iris")
photograph("iris", iris.at(5).viewed(focus=Focus(row=70)))
digits = from_data_menu("mnist").at(7)
photograph("digits", digits, algorithm="bernoulli", start="class-means", per_class=20)
stretched = with_preset(from_data_menu("stretched"), "method")
photograph("compare", stretched.at(END).viewed(tab="compare", trails=False))
photograph("lesson", open_source("lesson-by-hand"))
photograph("em", open_source("exercise-eleven-numbers").at(4), presents=True)
photograph("hierarchy", open_source("exercise-six-distances").at(5), presents=True)
save_pictures(iris, Output(files=[FOLDER / "iris.gif"]))
