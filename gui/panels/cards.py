"""The right side: what the picture means, on cards that fold up when room is short."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.panels.card_set import CardSet, closer
from centroidlab.gui.panels.notes import Notes
from centroidlab.gui.panels.readouts import ScoresCard
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.widgets import (
    button,
    checkbox,
    column,
    icon_button,
    label,
    panel,
    row,
    say,
    scrolling,
    tick,
)
from centroidlab.gui.views.cards.deck import SPACING, Deck, FoldingCard, Links
from centroidlab.resources.experiment.choices import start_has_seen_classes

WIDTH = 332


class Cards(QWidget):
    wants_table = Signal()
    has_wide_card = _has_wide_own = False

    def __init__(self, controller: Controller, gestures: Gestures) -> None:
        super().__init__()
        self._controller = controller
        self._switch = checkbox(_("Show true classes"), "show_classes", self._show_classes)
        self._ask_more = button("", "more_scores", self._toggle_more, "flat")
        self._never = label(role="small", name="never", wrap=True)
        self._switch_row = panel(row(self._switch, None, self._ask_more))
        self._switch_row.setContentsMargins(0, 4, 0, 0)
        self._top = ScoresCard(self._switch_row, self._never)
        self._top.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)

        self._set, self._notes = CardSet(controller, gestures), Notes(controller)
        self._document = object()
        notes = FoldingCard(
            "notes", _("Notes"), self._notes, closer(controller, "notes", notes=False)
        )
        self._cards = {"notes": notes} | self._set.cards
        self._cards["table"].add_tool(
            icon_button(
                "expand", _("Open the whole table"), "whole_table", self.wants_table.emit, "flat"
            )
        )
        self._box = column(self._top, *self._cards.values(), None, spacing=SPACING)
        self._deck = Deck(self._box, gestures, self._box.indexOf(self._cards["scores"]))
        self._links = Links(gestures)
        self._box.insertWidget(self._box.indexOf(self._cards["scores"]), self._links)
        self.setLayout(column(scrolling(panel(self._box))))
        self.setMinimumWidth(WIDTH)
        for card in self._cards.values():
            card.toggled.connect(self._fit)
        for name in ("scores", "objective"):
            self._cards[name].setMaximumHeight(230)

    def show_scene(self, scene: Scene) -> None:
        frame, cards = scene.main, self._cards
        view, has_classes = frame.view, bool(frame.data.classes)
        self._top.setVisible(has_classes or bool(frame.method.objective_name))
        self._top.show_scene(scene)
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
        applies = {*self._set.show_frame(frame), *["notes"] * view.notes}
        asks_for_notes = self.isVisible() and view.notes and cards["notes"].isHidden()
        for name, card in cards.items():
            card.setVisible(name in applies)
        if asks_for_notes and scene.experiment.document is self._document:
            self._notes.setFocus()  # Without the focus, typing would set off the shortcuts.
        self._document = scene.experiment.document
        beside = [each for each in frame.cards if not each.card.under]
        self._has_wide_own = any(each.card.wide and each.content for each in beside)
        self.has_wide_card = self._has_wide_own or (view.code and "recipe" in applies)
        self._deck.show(frame, self._links.take(beside), self.width())
        self._fit()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Open the cards in order of need while there is room, unless the user has chosen."""

        def showing(*names: str) -> list[FoldingCard]:
            return [self._cards[name] for name in names if not self._cards[name].isHidden()]

        asked_for = showing("notes", "inspector", "recipe")
        shown = [*asked_for, *self._deck.cards, *showing("table", "scores", "objective")]
        room = self.height() - max(
            self._top.heightForWidth(self.width()), self._top.minimumSizeHint().height()
        )
        room -= 0 if self._links.isHidden() else self._links.sizeHint().height() + SPACING
        room -= sum(card.folded_height() + SPACING for card in shown)
        room -= sum(card.body_height() for card in shown if card.wish)
        for card in shown:
            # A click on a wide card may open the inspector, and must not fold that card.
            is_needed = card in (shown[0], *asked_for, *self._deck.cards[: self._has_wide_own])
            # A table too long for any window scrolls, under the curves rather than instead of them.
            scrolls = card.body_height() >= 0.6 * self.height() and not self._deck.cards
            needed = 0 if scrolls else card.body_height()
            is_open = card.wish if card.wish is not None else is_needed or needed <= room
            room -= needed * (is_open and not card.wish)
            card.set_open(is_open)
            card.show()
            self._box.setStretchFactor(card, 20 * card.stretches)

    def _show_classes(self, is_on: bool) -> None:
        self._controller.set_view(show_classes=is_on)

    def _toggle_more(self) -> None:
        self._controller.adjust(lambda now: now.viewed(more_scores=not now.view.more_scores))
