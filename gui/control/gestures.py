"""What the user asks for by touching a picture. Views emit these, and never act on them."""

from PySide6.QtCore import QObject, Signal


class Gestures(QObject):
    focused = Signal(object)
    """A `Focus`, or None."""
    dragging = Signal(object)
    """An `Edit` to preview, or None to give the drag up."""
    edited = Signal(object)
    """A function that returns the `Edit` to make."""
    placed = Signal(object)
    """A (d,) starting centre, in the data's own units."""
    pointed = Signal(object)
    """The ids of the clusters under the mouse, for every picture to light."""
    hinted = Signal(str)
    requested = Signal(object, bool)
    """A function that returns a card's `Request`, and whether that is final or part of a drag."""
    unfolded = Signal(str, bool)
    """A card's name, and whether it is now open."""

    is_placing = False
    """Clicks place the start, rather than inspect."""
