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
    hinted = Signal(str)

    is_placing = False
    """Clicks place the start, rather than inspect."""
