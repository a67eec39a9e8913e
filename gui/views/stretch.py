"""Dragging the edge of a Gaussian: an ellipse's outline, or the flank of a curve."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF

from centroidlab.algorithms import Edit
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.core.marks import Gaussians
from centroidlab.algorithms.data.geometry import ellipses, projected_covariances
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.planes import Plane
from centroidlab.gui.style.theme import theme
from centroidlab.gui.views.markers import Mapping
from centroidlab.gui.views.number_line import curves_of
from centroidlab.resources.experiment import edits

REACH = 5
"""Pixels from an edge within which the mouse takes hold of it."""
MOST_CLUSTERS = 30
"""With more, edges lie everywhere, and a drag could never pan."""
LEAST = 0.03
"""One drag shrinks a width to no less than this share."""


class Edge(NamedTuple):
    """A Gaussian that has been taken hold of."""

    frame: Frame
    plane: Plane
    cluster: int
    grabbed: Floats
    """(2,) where, in the plane."""

    def dragged(self, to: tuple[float, float]) -> Edit:
        """The edit that brings the edge to a place. What the axes do not show stays as it was."""
        state, ground, j = self.frame.state, self.plane.ground, self.cluster
        mark = next(m for m in state.method.marks(state.snapshot) if isinstance(m, Gaussians))
        directions = np.array([axis.direction for axis in ground.axes])
        count, spread, unit = len(directions), mark.covariances[j], ground.data.unit
        old, new = (
            ((place - self.plane.centres[j]) * ground.sizes)[:count]
            for place in (self.grabbed, np.array(to))
        )
        is_matrix = spread.ndim == 2
        inverse = np.linalg.pinv(projected_covariances(spread[None], directions)[0])
        if is_matrix and count == 2:
            # The linear map that takes `old` to `new`, and leaves the conjugate diameter alone.
            along = inverse @ old / (old @ inverse @ old)
            new = new + max(LEAST - along @ new, 0) * old
            stretch = np.eye(len(unit)) + np.outer((new - old) @ directions, along @ directions)
            spread = stretch @ spread @ stretch.T
            spread = (spread + spread.T) / 2
        elif mark.are_round or count == 1 or isinstance(ground.axes[0].key, int):
            spread = spread * max((new @ inverse @ new) / (old @ inverse @ old), LEAST**2)
        else:
            # A diagonal covariance: an axis stretches only if the grip lies well out along it.
            is_held = old**2 * inverse.diagonal() > 0.1 * (old @ inverse @ old)
            factors = np.divide(new, old, out=np.ones(2), where=is_held)
            spread = spread * (1 + (np.maximum(factors, LEAST) ** 2 - 1) @ directions**2)
        return edits.reshaped(state, j, spread * (np.outer(unit, unit) if is_matrix else unit**2))


def edge_at(frame: Frame, plane: Plane, mapping: Mapping, at: QPointF) -> Edge | None:
    if plane.spreads is None or plane.weights is None:
        return None
    if not frame.view.ellipses or frame.picked is not None or len(plane.weights) > MOST_CLUSTERS:
        return None
    if plane.ground.is_histogram:
        flanks = np.outer((-1, 1), np.linspace(0.3, 2.5, 100)).ravel()
        xs = plane.centres[:, :1] + np.sqrt(plane.spreads[:, 0]) * flanks
        edges = np.stack([xs, [curves_of(plane, own)[j] for j, own in enumerate(xs)]], axis=2)
    else:
        outlines = ellipses(plane.spreads, 360)
        edges = plane.centres[:, None] + np.concatenate([outlines, 2 * outlines], axis=1)
    gaps = np.linalg.norm(mapping.pixels(edges) - at.toTuple(), axis=2)
    gaps[plane.weights == 0] = np.inf  # A cluster of weight 0 is not drawn.
    cluster, place = np.unravel_index(gaps.argmin(), gaps.shape)
    is_wide = np.linalg.eigvalsh(plane.spreads[cluster]).min() > 0
    if gaps[cluster, place] > REACH * theme().scale or not is_wide:
        return None
    return Edge(frame, plane, int(cluster), edges[cluster, place])
