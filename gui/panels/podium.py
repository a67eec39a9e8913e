"""What stands beside the picture in presenter mode and on a slide."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.panels.inspector import Inspector
from centroidlab.gui.panels.readouts import Readouts
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import column, label, panel, say, scrolling
from centroidlab.gui.views.cards.deck import MARGIN, SPACING, Deck
from centroidlab.resources.report.printout import unscored_note

READOUTS_WIDTH, WORKING_WIDTH, CARDS_WIDTH, WIDE_WIDTH = 136, 236, 330, 480


class Podium(QWidget):
    """The readouts; the method's cards, and the working of whatever is inspected."""

    def __init__(self, gestures: Gestures | None = None) -> None:
        """Without `gestures` it is for a slide, which shows no working."""
        super().__init__()
        self._is_live = gestures is not None
        self._readouts, self._inspector = Readouts(), Inspector()
        self._title = label(role="title", wrap=True)
        self._working = scrolling(panel(column(self._title, self._inspector, None, spacing=4)))
        self._note = label(role="small", wrap=True)
        self._box = column(self._readouts, self._note, self._working, spacing=SPACING)
        self._box.setStretch(2, 20)
        self._box.addStretch(1)
        self._deck = Deck(self._box, gestures, first=2)
        self.setLayout(self._box)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)

    def show_frame(self, frame: Frame) -> None:
        explanation = frame.explanation if self._is_live else None
        cards = [each for each in frame.cards if not each.card.under]
        # Titles alone are not worth the room, unless they are the way back to a folded card.
        if not (self._is_live and any(each.content or not each.card.folded for each in cards)):
            cards = [each for each in cards if each.content]
        width = WORKING_WIDTH if explanation else READOUTS_WIDTH
        if cards:
            width = WIDE_WIDTH if any(each.card.wide for each in cards) else CARDS_WIDTH
        # Fixed, so that the picture beside it holds still.
        self.setFixedWidth(round(width * theme().scale))
        self._readouts.set_upright(not cards)
        self._readouts.show_frame(frame)
        # With no scores to show, cards need the room more: the sentence gives the objective.
        self._readouts.setVisible(frame.shows_classes or not cards)
        note = unscored_note(frame.data, frame.state)
        say(self._note, note * (frame.shows_classes and self._is_live))
        self._working.setVisible(explanation is not None)
        if explanation is not None:
            self._title.setText(explanation.title)
            self._inspector.show_explanation(frame, explanation)
        self._deck.show(frame, cards, self.width())
        self._fit()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Show the cards that there is room for, first those that the user opened."""
        room = self.height() + SPACING
        for part in (self._readouts, self._note, self._working):
            needed = self.height() // 2 if part is self._working else part.sizeHint().height()
            room -= 0 if part.isHidden() else needed + SPACING
        whole = room
        for card in sorted(self._deck.cards, key=lambda card: (True, None, False).index(card.wish)):
            is_open = card.wish is not False
            if card.view is not None:  # One that is too tall even alone is drawn smaller.
                card.view.tallest = max(whole - card.folded_height() - SPACING - 4, 100)
                card.view.fit(self.width() - 2 * MARGIN[0] - 2)
            needed = card.folded_height() + card.body_height() * is_open + SPACING
            card.set_open(is_open)
            card.setVisible(needed <= room)
            room -= needed * (needed <= room)
            self._box.setStretchFactor(card, 200 * card.stretches)
