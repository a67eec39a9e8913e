"""Orange's Interactive k-Means widget, alone in a window. It runs in Orange's own environment.

With 0 rows it prints the clock when Iris has first been painted. With more, it prints the median
seconds from a click on its step button to the next painted frame.
"""

import os
import sys
import time

import numpy as np
from AnyQt.QtWidgets import QApplication
from Orange.data import Table
from orangecontrib.educational.widgets.owkmeans import KMeansPlotWidget, OWKmeans

painted = []
paint = KMeansPlotWidget.paintEvent


def paint_and_note(plot, event):
    paint(plot, event)
    painted.append(time.time())


def next_frame():
    while not painted:
        application.processEvents()
    return painted[0]


KMeansPlotWidget.paintEvent = paint_and_note
application, rows = QApplication([]), int(sys.argv[1])
widget = OWKmeans()
widget.number_of_clusters = 10 if rows else 3
widget.resize(1440, 900)
points = np.random.default_rng(0).uniform(0, 10, (rows, 2))
widget.set_data(Table.from_numpy(None, points) if rows else Table("iris"))
widget.show()
result, waits = next_frame(), []
for _ in range(2 * bool(rows)):  # One assign and one update.
    application.processEvents()
    painted.clear()
    clicked = time.time()
    widget.step_button.click()
    waits.append(next_frame() - clicked)
    while widget.in_animation:
        application.processEvents()
print(np.median(waits) if rows else result, flush=True)
os._exit(0)
