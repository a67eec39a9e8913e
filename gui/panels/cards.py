"""The right side: what the picture means, on cards that fold up when room is short."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.panels.curves import ObjectiveCurve, ScoreCurves
from centroidlab.gui.panels.inspector import Inspector
from centroidlab.gui.panels.notes import Notes
from centroidlab.gui.panels.readouts import MoreScores, Readouts
from centroidlab.gui.panels.recipe import Recipe
from centroidlab.gui.panels.table import ClassTable
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import icon
from centroidlab.gui.style.widgets import (
    button,
    checkbox,
    column,
    icon_button,
    label,
    literal,
    panel,
    row,
    say,
    scrolling,
    set_role,
    tick,
)
from centroidlab.resources.experiment.choices import shows_majority_scores, start_has_seen_classes
from centroidlab.resources.report.printout import unscored_note

WIDTH = 332
SPACING, MARGIN = 8, (13, 8)


class Card(QFrame):
    toggled = Signal()

    def __init__(self, name: str, title: str, body: QWidget, *tools: QWidget) -> None:
        super().__init__()
        set_role(self, "card")
        self.setObjectName(f"{name}_card")
        self.body = body
        self.wish: bool | None = None
        """Open or folded, once the user has said which."""
        self._title = button(title, f"{name}_fold", self._toggle, "fold")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._title.setIcon(icon("down"))
        head = row(self._title, *tools, spacing=2)
        head.setStretch(0, 1)
        self.setLayout(column(head, body, spacing=4, margin=MARGIN))

    def set_title(self, title: str) -> None:
        self._title.setText(literal(title))
        self._title.setAccessibleName(title)

    def set_open(self, is_open: bool) -> None:
        if is_open == self.body.isHidden():
            self.body.setVisible(is_open)
            self._title.setIcon(icon("down" if is_open else "right"))

    def body_height(self) -> int:
        body, width = self.body, self.width() - 2 * MARGIN[0]
        needed = (
            body.heightForWidth(width)
            if body.hasHeightForWidth()
            else body.minimumSizeHint().height()
        )
        return max(needed, body.minimumHeight()) + 4

    def folded_height(self) -> int:
        return self._title.sizeHint().height() + 2 * MARGIN[1] + 2

    def _toggle(self) -> None:
        self.wish = self.body.isHidden()
        self.toggled.emit()


class Cards(QWidget):
    wants_table = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._readouts, self._more = Readouts(), MoreScores()
        self._switch = checkbox(_("Show true classes"), "show_classes", self._show_classes)
        self._ask_more = button("", "more_scores", self._toggle_more, "flat")
        self._never = label(role="small", name="never", wrap=True)
        self._switch_row = panel(row(self._switch, None, self._ask_more))
        self._switch_row.setContentsMargins(0, 4, 0, 0)
        self._no_class = label(role="note", name="no_class", wrap=True)
        parts = self._readouts, self._more, self._no_class, self._switch_row, self._never
        self._top = panel(column(*parts, spacing=3, margin=(13, 10)), "card")
        self._top.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

        self._scores, self._objective = ScoreCurves(), ObjectiveCurve()
        self._table, self._inspector, self._recipe = ClassTable(), Inspector(), Recipe()
        whole = icon_button(
            "expand", _("Open the whole table"), "whole_table", self.wants_table.emit, "flat"
        )
        self._notes, self._document = Notes(controller), object()
        self._cards = {
            "notes": Card("notes", _("Notes"), self._notes, self._closer("notes", False)),
            "recipe": Card("recipe", "", self._recipe, self._closer("recipe", False)),
            "inspector": Card("inspector", "", self._inspector, self._closer("focus", None)),
            "scores": Card("scores", _("Accuracy and F-value"), self._scores),
            "objective": Card("objective", "", self._objective),
            "table": Card("table", _("Clusters and true classes"), self._table, whole),
        }
        self._box = column(self._top, *self._cards.values(), None, spacing=SPACING)
        self.setLayout(column(scrolling(panel(self._box))))
        self.setMinimumWidth(WIDTH)
        for card in self._cards.values():
            card.toggled.connect(self._fit)
        for name in ("scores", "objective"):
            self._cards[name].setMaximumHeight(230)
        for curve in (self._scores, self._objective):
            curve.sought.connect(controller.seek)
        self._table.focused.connect(lambda focus: controller.set_view(focus=focus))

    def show_scene(self, scene: Scene) -> None:
        frame, cards = scene.main, self._cards
        view, has_classes = frame.view, bool(frame.data.classes)
        self._readouts.show_frame(frame)
        self._more.show_frame(frame, shows_majority_scores(scene.experiment))
        say(self._no_class, unscored_note(frame.data, frame.state) * frame.shows_classes)
        tick(self._switch, view.show_classes)
        self._switch_row.setVisible(has_classes)
        never = _("The algorithm never sees the classes.")
        if start_has_seen_classes(scene.experiment):
            never = _("Only the start has seen the classes.")
        say(self._never, never * has_classes)
        self._ask_more.setVisible(frame.shows_classes)
        self._ask_more.setText(_("Fewer scores") if view.more_scores else _("More scores"))
        self._ask_more.setAccessibleName(self._ask_more.text())
        self._notes.follow()
        applies = {
            "notes": view.notes,
            "recipe": view.recipe and bool(frame.method.recipe),
            "inspector": frame.explanation is not None,
            "scores": frame.shows_classes,
            "objective": bool(frame.method.objective_name),
            "table": frame.shows_classes,
        }
        asks_for_notes = self.isVisible() and view.notes and cards["notes"].isHidden()
        for name, card in cards.items():
            card.setVisible(applies[name])
        if asks_for_notes and scene.experiment.document is self._document:
            self._notes.setFocus()  # Or typing would fire the shortcuts.
        self._document = scene.experiment.document
        cards["recipe"].set_title(_(frame.method.title))
        cards["objective"].set_title(_(frame.method.objective_name))
        for part in (self._scores, self._objective, self._table):
            part.show_frame(frame)
        if applies["recipe"]:
            self._recipe.show_frame(frame)
        if frame.explanation is not None:
            cards["inspector"].set_title(frame.explanation.title)
            self._inspector.show_explanation(frame, frame.explanation)
        self._fit()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Open the cards in order of need while there is room, unless the user has chosen."""
        order = ("notes", "inspector", "recipe", "table", "scores", "objective")
        shown = [self._cards[name] for name in order if not self._cards[name].isHidden()]
        room = self.height() - max(
            self._top.heightForWidth(self.width()), self._top.minimumSizeHint().height()
        )
        room -= sum(card.folded_height() + SPACING for card in shown)
        room -= sum(card.body_height() for card in shown if card.wish)
        for card in shown:
            asked_for = card is shown[0] or card.body in (
                self._notes,
                self._inspector,
                self._recipe,
            )
            # A table too long for any window scrolls, under the curves rather than instead of them.
            needed = card.body_height() if card.body_height() < 0.6 * self.height() else 0
            is_open = card.wish if card.wish is not None else asked_for or needed <= room
            room -= needed * (is_open and not card.wish)
            card.set_open(is_open)
            self._box.setStretchFactor(
                card, 20 * (is_open and card.body in (self._scores, self._objective))
            )

    def _closer(self, option: str, value: object) -> QWidget:
        def close() -> None:
            self._controller.set_view(**{option: value})

        return icon_button("close", _("Close"), f"close_{option}", close, "flat")

    def _show_classes(self, is_on: bool) -> None:
        self._controller.set_view(show_classes=is_on)

    def _toggle_more(self) -> None:
        self._controller.adjust(lambda now: now.viewed(more_scores=not now.view.more_scores))
