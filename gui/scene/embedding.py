"""A step at which the rows stand in a space of the method's own."""

from dataclasses import replace

import numpy as np

from centroidlab.algorithms import Sample, State
from centroidlab.algorithms.core.marks import Embedding
from centroidlab.algorithms.data.projection import column_axis, principal_axes
from centroidlab.gui.scene.planes import Ground, Plane


def embedded_plane(state: State) -> Plane | None:
    """None if the rows stand where the data puts them."""
    for mark in state.method.marks(state.snapshot):
        if isinstance(mark, Embedding):
            ground = mark.rows.derived(_ground)
            _ = ground.bounds  # Worked out here, so that the GUI thread finds it ready.
            plane = Plane(ground, ground.place(mark.centres), np.empty((0, 2)), np.arange(0), None)
            return replace(plane, has_regions=ground.is_whole)
    return None


def _ground(rows: Sample) -> Ground:
    if len(rows.columns) > 2:
        return Ground(rows, principal_axes(rows))
    return Ground(rows, tuple(column_axis(rows, name, "none") for name in rows.columns))
