"""What stands beside the picture on a slide."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from centroidlab.gui.panels.readouts import Readouts
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import column
from centroidlab.gui.views.cards.deck import MARGIN, SPACING, Deck

READOUTS_WIDTH, CARDS_WIDTH, WIDE_WIDTH = 136, 330, 480


class Podium(QWidget):
    """The readouts, and the method's cards."""

    def __init__(self) -> None:
        super().__init__()
        self._readouts = Readouts()
        self._box = column(self._readouts, None, spacing=SPACING)
        self._deck = Deck(self._box, None, first=1)
        self.setLayout(self._box)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)

    def show_frame(self, frame: Frame) -> None:
        cards = [each for each in frame.cards if each.content and not each.card.under]
        width = READOUTS_WIDTH
        if cards:
            width = WIDE_WIDTH if any(each.card.wide for each in cards) else CARDS_WIDTH
        # Fixed, so that the picture beside it holds still.
        self.setFixedWidth(round(width * theme().scale))
        self._readouts.set_upright(not cards)
        self._readouts.show_frame(frame)
        # With no scores to show, cards need the room more: the sentence gives the objective.
        self._readouts.setVisible(frame.shows_classes or not cards)
        self._deck.show(frame, cards, self.width())
        self._fit()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Show the cards that there is room for, first those that the user opened."""
        room = self.height() + SPACING
        room -= 0 if self._readouts.isHidden() else self._readouts.sizeHint().height() + SPACING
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
