"""Cards that fold up under their titles, and a deck of them that follows a method's cards."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QBoxLayout, QFrame, QGridLayout, QPushButton, QSizePolicy, QWidget

from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.scene.cards import Shown
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.theme import icon, theme
from centroidlab.gui.style.widgets import button, column, literal, panel, row, set_role
from centroidlab.gui.views.cards.base import CardView
from centroidlab.gui.views.cards.kinds import KINDS

SPACING, MARGIN = 8, (13, 8)


class FoldingCard(QFrame):
    toggled = Signal()

    def __init__(self, name: str, title: str, body: QWidget, *tools: QWidget) -> None:
        super().__init__()
        set_role(self, "card")
        self.setObjectName(f"{name}_card")
        self.body, self._name = body, name
        self.wish: bool | None = None
        """Open or folded, once the user has said which."""
        self._title = button(title, f"{name}_fold", self._toggle, "fold")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._title.setIcon(icon("down"))
        self._head = head = row(self._title, *tools, spacing=2)
        head.setStretch(0, 1)
        box = column(head, body, spacing=4, margin=MARGIN)
        box.setStretch(1, 1)
        self.setLayout(box)

    @property
    def title(self) -> str:
        return self._title.accessibleName()

    @property
    def stretches(self) -> bool:
        """It is open, and can use more height than it needs."""
        return not self.body.isHidden() and getattr(self.body, "stretches", False)

    def add_tool(self, tool: QWidget) -> None:
        self._head.addWidget(tool)

    def report_to(self, gestures: Gestures) -> None:
        """So that the view remembers whether it is folded."""
        self.toggled.connect(lambda: gestures.unfolded.emit(self._name, self.wish))

    def set_title(self, title: str) -> None:
        if title != self._title.accessibleName():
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
        return self._head.sizeHint().height() + 2 * MARGIN[1] + 2

    def _toggle(self) -> None:
        self.wish = self.body.isHidden()
        self.toggled.emit()


class MethodCard(FoldingCard):
    """The view says whether the user has folded it, so that a folded one is never worked out."""

    def __init__(self, name: str, gestures: Gestures | None) -> None:
        self._holder = column()
        super().__init__(name, "", panel(self._holder))
        self.view: CardView[Any] | None = None
        self._gestures = gestures
        if gestures is None:  # On a slide, nothing folds.
            self._title.setIcon(QIcon())
        else:
            self.report_to(gestures)

    def show_card(self, frame: Frame, shown: Shown, width: int) -> None:
        content = shown.content
        self.set_title(shown.card.title)
        self.wish = False if content is None else self._name in frame.view.unfolded or None
        if content is None:
            return
        if self.view is None or type(self.view) is not KINDS[type(content)]:
            if self.view is not None:
                self.view.hide()
                self.view.deleteLater()
            self.view = KINDS[type(content)](self._gestures)
            self.view.setObjectName(self._name)
            self._holder.addWidget(self.view)
        self.view.show_content(frame, content)
        self.view.fit(width - 2 * MARGIN[0] - 2)

    def body_height(self) -> int:
        return self.view.minimumHeight() + 4 if self.view else 0

    @property
    def stretches(self) -> bool:
        return not self.body.isHidden() and self.view is not None and self.view.stretches


class Deck:
    """Keeps a widget for each of a method's cards, in a layout from the place `first` on."""

    def __init__(self, box: QBoxLayout, gestures: Gestures | None, first: int = 0) -> None:
        self.cards: list[MethodCard] = []
        """Those that apply now."""
        self._box, self._gestures, self._first = box, gestures, first
        self._made: dict[str, MethodCard] = {}

    def show(self, frame: Frame, shown: Sequence[Shown], width: int) -> None:
        self.cards = []
        for place, each in enumerate(shown, self._first):
            if (name := each.card.name) not in self._made:
                self._made[name] = MethodCard(name, self._gestures)
            card = self._made[name]
            card.show_card(frame, each, width)
            if self._box.indexOf(card) != place:
                self._box.removeWidget(card)
                self._box.insertWidget(place, card)
            self.cards.append(card)
        for card in self._made.values():
            if card not in self.cards:
                card.hide()


class Links(QFrame):
    """Several cards that wait to be opened take less room as links, two on a line."""

    def __init__(self, gestures: Gestures) -> None:
        super().__init__()
        set_role(self, "card")
        self._gestures, self._grid = gestures, QGridLayout(self)
        self._grid.setContentsMargins(MARGIN[0], 6, MARGIN[0], 6)
        self._grid.setVerticalSpacing(3)
        self._links: dict[tuple[str, str], QPushButton] = {}

    def take(self, shown: Sequence[Shown]) -> list[Shown]:
        """Show links for those that wait, and return the others."""
        waiting = [each.card for each in shown if each.card.folded and each.content is None]
        wanted = [(card.name, card.short or card.title) for card in waiting if len(waiting) > 1]
        if wanted != list(self._links):
            for link in self._links.values():
                link.setParent(None)
                link.deleteLater()
            self._links = {}
            for place, (name, text) in enumerate(wanted):
                unfold = partial(self._gestures.unfolded.emit, name, True)
                link = self._links[name, text] = button(text, f"{name}_fold", unfold, "flat")
                self._grid.addWidget(link, *divmod(place, 2))
                link.show()  # Until then it would not be measured.
        self.setVisible(bool(wanted))
        return [each for each in shown if each.card.name not in dict(wanted)]


class Strip(QWidget):
    """The cards that stand under the picture."""

    def __init__(self, gestures: Gestures | None) -> None:
        super().__init__()
        self.setLayout(box := column(spacing=SPACING))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        self._deck, self._is_on_slide = Deck(box, gestures), gestures is None
        self.hide()

    def show_frame(self, frame: Frame, width: int) -> None:
        self._deck.show(frame, [each for each in frame.cards if each.card.under], width)
        for card in self._deck.cards:
            card.set_open(card.wish is not False)
            card.show()
            # At the desk it has no frame, which leaves the picture more height.
            is_framed = self._is_on_slide or theme().scale > 1
            set_role(card, "card" * is_framed)
            if (box := card.layout()) is not None:
                box.setContentsMargins(*(side * is_framed for side in MARGIN * 2))
        self.setVisible(bool(self._deck.cards))
