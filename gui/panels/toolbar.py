"""The options of the picture, on one line above it."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.data.dataset import without_unit
from centroidlab.algorithms.em import Mixture
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.panels.fields import CountChoice
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.planes import axis_choices
from centroidlab.gui.style.widgets import Choice, MenuButton, label, row
from centroidlab.gui.views.axes import axis_name


class Toolbar(QWidget):
    def __init__(self, controller: Controller, toggles: Sequence[QAction]) -> None:
        super().__init__()
        self._controller = controller
        self._axes: list[Any] = []
        self._shown: tuple[object, ...] = ()
        self._row = row(spacing=6)
        self._parts: dict[Choice, QWidget] = {}
        self._across = self._add(Choice, _("Across"), "across", self._choose_across, 170)
        self._up = self._add(Choice, _("Up"), "up", self._choose_up, 170)
        self._colour = self._add(Choice, _("Colour"), "colour", self._setter("colour"), 130)
        self._members = self._add(Choice, _("Members"), "members", self._setter("members"), 170)
        self._count = self._add(CountChoice, _("How many"), "member_count", self._choose_count, 100)
        more = MenuButton(_("Show"), "show", QMenu())
        more.choices.addActions(toggles)
        self._row.addStretch(1)
        self._row.addWidget(more)
        self.setLayout(self._row)
        self.has_choices = True
        """Besides the Show menu."""

    def show_frame(self, frame: Frame) -> None:
        view, is_tiles = frame.view, frame.picture == "tiles"
        is_embedded = any(plane.ground.data is not frame.data for plane in frame.planes)
        if (frame.method, view, frame.picture, is_embedded) == self._shown:
            return
        self._shown = frame.method, view, frame.picture, is_embedded
        keys = axis_choices(frame.data)
        has_axes = frame.picture == "scatter" and len(keys) > 1 and not frame.data.image_shape
        has_axes &= not is_embedded
        applies = {
            self._across: has_axes,
            self._up: has_axes,
            self._colour: frame.shows_classes
            and frame.picture in ("scatter", "matrix")
            and view.tab == "run",
            self._members: is_tiles,
            self._count: is_tiles,
        }
        self.has_choices = any(applies.values())
        for choice, is_shown in applies.items():
            choice.setVisible(is_shown)
            self._parts[choice].setVisible(is_shown)
        if has_axes and frame.planes:
            self._axes = [axis.key for axis in frame.planes[0].ground.axes]
            options = [(key, without_unit(axis_name(key))) for key in keys]
            self._across.offer(options, self._axes[0])
            if len(frame.data.columns) == 1:
                options[keys.index(self._axes[0])] = self._axes[0], _("Histogram")
            self._up.offer(options, self._axes[-1])
        colours = [
            ("cluster", _("Cluster")),
            ("class", _("True class")),
            ("both", _("Side by side")),
        ]
        colours = colours[: 2 + (frame.picture == "scatter")]
        self._colour.offer(colours, view.colour if view.colour in dict(colours) else "cluster")
        kinds = [
            ("both", _("Typical and odd")),
            ("typical", _("Typical")),
            ("odd", _("Odd")),
            ("random", _("Random")),
            *([("generated", _("New samples"))] * isinstance(frame.method, Mixture)),
        ]
        self._members.offer(kinds, view.members if view.members in dict(kinds) else "both")
        self._count.offer_counts((0, 5, 10, 20, 50, 100), (None, _("To fit")), view.member_count)

    def _add(
        self, kind: Any, title: str, name: str, chosen: Callable[[Any], object], width: int
    ) -> Any:
        choice = kind(title, name, chosen)
        choice.setMaximumWidth(width)
        self._parts[choice] = label(title, "muted")
        self._parts[choice].setContentsMargins(6, 0, 0, 0)
        self._row.addWidget(self._parts[choice])
        self._row.addWidget(choice, width)
        return choice

    def _setter(self, option: str) -> Callable[[Any], None]:
        return lambda value: self._controller.set_view(**{option: value})

    def _choose_across(self, key: str | int) -> None:
        across, up = self._axes[0], self._axes[-1]
        if len(self._axes) == 1:
            up = across
        self._controller.set_view(across=key, up=across if key == up else up)

    def _choose_up(self, key: str | int) -> None:
        """Choosing the other axis's column swaps the two. A component brings its partner."""
        across, up = self._axes[0], self._axes[-1]
        if key == across and len(self._controller.scene.main.data.columns) > 1:
            across = up
        elif isinstance(key, int) != isinstance(across, int):
            across = 1 - key if isinstance(key, int) else None
        self._controller.set_view(across=across, up=key)

    def _choose_count(self, count: object) -> None:
        self._shown = ()  # If it is refused, the field is to be set back.
        self._controller.set_view(member_count=count)
