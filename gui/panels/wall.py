"""Presenter mode's layout: the picture, with the lesson's page and every open card beside it."""

from functools import cache, partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QScrollArea, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.panels.card_set import CardSet
from centroidlab.gui.panels.lesson import LessonPanel
from centroidlab.gui.panels.readouts import ScoresCard, reading
from centroidlab.gui.scene.columns import GAP, LINKS, Plan, Want, best_plan
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import dress, theme
from centroidlab.gui.style.widgets import (
    Canvas,
    MenuButton,
    elided,
    label,
    literal,
    scrolling,
    set_role,
)
from centroidlab.gui.views.cards.deck import MARGIN, FoldingCard, MethodCard

PAGE, ASKED_FOR, USUAL, EXTRA = 9.0, 3.0, 1.0, 0.35
"""What it costs to leave a card out."""
NUMBER_LINE = 135
"""The height of its picture, under a chart."""
CHART = 70
"""The height that a usual chart would like beyond what it needs."""
WORKING = 125
"""The height that is kept for the inspector, which opens with a question's answer."""
EXTRAS = ("table", "scores", "objective")


class Wall(QWidget):
    def __init__(self, controller: Controller, gestures: Gestures) -> None:
        super().__init__()
        self._gestures, self._set = gestures, CardSet(controller, gestures)
        self._sheet = QWidget(self)
        """Behind the picture. Its style sheet sizes the type of all the cards."""
        self._readouts = ScoresCard()
        self._value = label(role="heading", name="objective")
        self._set.cards["objective"].add_tool(self._value)
        self._methods: dict[str, MethodCard] = {}
        self._holders: dict[QFrame, QScrollArea] = {}
        self._waiting = MenuButton("", "no_room", QMenu())
        self._waiting.setParent(self._sheet)
        set_role(self._waiting, "flat")
        self._picture: QWidget | None = None
        self._lesson: LessonPanel | None = None
        self._scene: Scene | None = None
        self._open: dict[str, QFrame] = {}
        self._plan, self._dressed = Plan(1, (), {}, 0), (theme(), 0.0)
        self._planned_for: tuple[object, ...] = (None,)
        self._tallest: dict[tuple[str, int], float] = {}
        self.choices: dict[str, tuple[str, bool]] = {}
        """For each card that applies, its title and whether it is open."""

    def hold(self, picture: QWidget | None, lesson: LessonPanel | None) -> None:
        """These two are the workspace's, which takes them back afterwards."""
        self._picture, self._lesson, self._scene = picture, lesson, None
        for part, parent in ((picture, self), (lesson, self._sheet)):
            if part is not None and part.parent() is not parent:
                part.setParent(parent)
                part.show()

    def show_scene(self, scene: Scene) -> None:
        self._scene = scene
        self._open = self._filled(scene) if scene.experiment.view.tab == "run" else {}
        for card in self._open.values():
            if card not in self._holders:
                self._holders[card] = scrolling(card)
                self._holders[card].setParent(self._sheet)
                card.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._lay_out()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._sheet.resize(self.size())
        self._lay_out()

    def _filled(self, scene: Scene) -> dict[str, QFrame]:
        """The open cards, in their order from the top."""
        frame = scene.main
        usual, own = self._set.show_frame(frame), dict[str, FoldingCard]()
        for shown in frame.cards:
            if not shown.card.under:
                if (name := shown.card.name) not in self._methods:
                    self._methods[name] = MethodCard(name, self._gestures)
                own[name] = self._methods[name]
                self._methods[name].show_card(frame, shown, own[name].width())
        cards = {name: card for name, card in usual.items() if name not in EXTRAS} | own | usual
        self.choices = {name: (card.title, card.wish is not False) for name, card in cards.items()}
        self._readouts.show_scene(scene)
        # With no scores beside it, the objective needs no card of its own.
        self._value.setText(reading(frame.state, "objective"))
        self._value.setVisible(not frame.shows_classes)
        first: dict[str, QFrame] = {"readouts": self._readouts} if frame.shows_classes else {}
        kept = "" if frame.shows_classes else "objective"  # Even folded, it gives the value.
        return first | {n: card for n, card in cards.items() if card.wish is not False or n == kept}

    def _wants(self, scene: Scene) -> list[Want]:
        """In order of need: the page, what the lecturer has opened, and then the rest."""
        view = scene.experiment.view
        wide = {shown.card.name for shown in scene.main.cards if shown.card.wide}
        wide |= {"recipe"} if view.code else set()
        asked = [*view.unfolded[::-1], "inspector", "recipe", *sorted(wide)]
        # A folded card is as small as the line that would name it.
        folded = [name for name, (_title, is_open) in self.choices.items() if not is_open]
        usual = [name for name in self._open if name not in EXTRAS or name in folded]
        height = cache(partial(self._most, "lesson"))
        page = Want("lesson", height, PAGE, is_slim=view.tab != "run", columns=range(1))
        if scene.experiment.open_question and view.focus and "inspector" not in self._open:
            page = page._replace(height=lambda width: height(width) + WORKING)
        wants = [page] if self._lesson else []
        for name in dict.fromkeys([*asked, *usual, *EXTRAS]):
            if name in self._open and name != self._over_line():
                worth = ASKED_FOR if name in asked else USUAL if name in usual else EXTRA
                is_slim = name == "objective" and len(self._value.text()) <= 6
                height_of = cache(partial(self._most, name))
                more = CHART * getattr(self._open[name], "stretches", False) * min(worth, 2)
                wants.append(Want(name, height_of, worth, name in wide, is_slim, more))
        return wants

    def _over_line(self) -> str | None:
        """A bare number line needs little height, so a wide chart stands over it."""
        assert self._scene is not None
        frame = self._scene.main
        is_bare = any(
            plane.ground.is_histogram and plane.ground.is_few and not len(plane.centres)
            for plane in frame.planes
        )
        wide = (shown.card.name for shown in frame.cards if shown.card.wide and is_bare)
        return next((n for n in wide if getattr(self._open.get(n), "stretches", False)), None)

    @property
    def _scale(self) -> float:
        return theme().scale * self._plan.zoom

    def _part(self, name: str) -> QWidget:
        return self._lesson if self._lesson and name == "lesson" else self._open[name]

    def _needs(self, name: str, width: int) -> int:
        """In the screen's pixels."""
        part = self._part(name)
        if isinstance(part, LessonPanel):
            return part.needed_height(width)
        needed = part.heightForWidth(width)
        return needed if needed >= 0 else part.minimumSizeHint().height()

    def _most(self, name: str, width: int) -> float:
        """At desk size. Within a run a card never gives room back, so that all hold still."""
        needed = self._needs(name, round(width * self._scale)) / self._scale
        if needed > self._tallest.get((name, width), -1) + 0.5:
            self._tallest[name, width] = needed
        return self._tallest[name, width]

    def _lay_out(self) -> None:
        if (scene := self._scene) is None or self._picture is None:
            return
        self._zoom_cards()
        progress, view = scene.experiment.lesson, scene.experiment.view
        slide = theme(), self.width(), progress and progress.page, view.tab
        situation = (
            slide,
            self.height(),
            scene.main.method,
            tuple(self._open),
            view.code,
            view.folded,
            view.unfolded,
        )
        last = self._plan if progress and slide == self._planned_for[0] else None
        if situation != self._planned_for:
            self._planned_for, self._tallest = situation, {}
        # Type comes in whole pixels, so a new zoom can change what the cards need.
        for _round in range(3):
            if self._tallest and not self._has_grown():
                break
            size = self.size().toSizeF() / theme().scale
            self._plan = best_plan(self._wants(scene), size.width(), size.height(), last)
            self._zoom_cards()
        self._place(self._picture)
        if self._lesson is not None:
            self._lesson.fit_type()

    def _has_grown(self) -> bool:
        known = dict(self._tallest)
        for name, place in self._plan.places.items():
            self._most(name, self._plan.widths[place])
        return known != self._tallest

    def _zoom_cards(self) -> None:
        zoom, scale = self._plan.zoom, self._scale
        if is_new := self._dressed != (theme(), zoom):
            self._dressed = theme(), zoom
            dress(self._sheet, zoom)
        for name in [*self._open, *["lesson"] * (self._lesson is not None)]:
            part = self._part(name)
            for canvas in part.findChildren(Canvas):
                if is_new or canvas.zoomed != zoom:
                    canvas.set_zoom(zoom)
            if isinstance(part, FoldingCard):
                part.set_open(part.wish is not False)
            if isinstance(part, LessonPanel):
                part.stand_on_wall(zoom)
            elif (box := part.layout()) is not None:
                across, down = round(MARGIN[0] * scale) - 2, round((MARGIN[1] - 2) * scale)
                box.setContentsMargins(across, down, across, down)
            part.ensurePolished()
            # Innermost first, so that each layout measures its parts as they are now.
            for inner in (*part.findChildren(QWidget)[::-1], part):
                if (box := inner.layout()) is not None:
                    box.invalidate()
                    inner.updateGeometry()

    def _place(self, picture: QWidget) -> None:
        """The lesson's column stands left of the picture, and the others right of it."""
        plan, gap = self._plan, round(GAP * self._scale)
        widths = [round(width * self._scale) for width in plan.widths]
        across = self.width() - sum(widths) - gap * len(widths)
        has_lesson = "lesson" in plan.places
        middle = QRect((widths[0] + gap) if has_lesson else 0, 0, across, self.height())
        if over := self._over_line():
            tall = self.height() - round(NUMBER_LINE * theme().scale)
            chart = QRect(middle.left(), 0, across, tall - gap)
            self._stack([over], round(across / self._scale), chart, gap)
            middle.setTop(tall)
        picture.setGeometry(middle)
        waiting = [name for name in self._open if name not in (*plan.places, over)]
        self._offer(waiting)
        shown = {card for name, card in self._open.items() if name not in waiting}
        for card, holder in self._holders.items():
            holder.setVisible(card in shown)
        for place, width in enumerate(widths):
            left = sum(widths[:place]) + gap * place + (across + gap) * (place >= has_lesson)
            box = QRect(left, 0, width, self.height())
            if waiting and place == len(widths) - 1:
                line = round(LINKS * self._scale)
                self._waiting.setGeometry(left, self.height() - line, width, line)
                box.setHeight(self.height() - line - gap)
            names = [name for name in ("lesson", *self._open) if plan.places.get(name) == place]
            self._stack(names, plan.widths[place], box, gap)

    def _stack(self, names: list[str], width: int, box: QRect, gap: int) -> None:
        """Height that is left over goes to the charts, or else the page, or else all the cards."""
        needs = {name: self._needs(name, box.width()) for name in names}
        heights = {name: max(needs[name], self._most(name, width) * self._scale) for name in names}
        spare = box.height() - sum(heights.values()) - gap * (len(names) - 1)
        growing = [name for name in names if getattr(self._part(name), "stretches", False)]
        if spare <= 0 or not growing:
            unfolded = [name for name in names if getattr(self._part(name), "wish", 1) is not False]
            growing = ["lesson"] if spare > 0 and "lesson" in names else unfolded or names
        whole, top = sum(heights[name] for name in growing), 0.0
        for name in names:
            height = heights[name] * (1 + spare / whole * (name in growing))
            part = self._part(name)
            if isinstance(part, QFrame):
                part = self._holders[part]
                bars = Qt.ScrollBarPolicy
                scrolls = needs[name] > height + gap / 2
                part.setVerticalScrollBarPolicy(
                    bars.ScrollBarAlwaysOn if scrolls else bars.ScrollBarAlwaysOff
                )
            part.setFixedWidth(box.width())
            part.setGeometry(box.left(), round(top), box.width(), round(top + height) - round(top))
            top += height + gap

    def _offer(self, waiting: list[str]) -> None:
        """No card is dropped in silence. One that is chosen here comes first."""
        titles = [self.choices.get(name, (_("Scores"),))[0] for name in waiting]
        text = _("No room for: {cards}").format(cards=", ".join(titles))
        self._waiting.setVisible(bool(waiting))
        self._waiting.setAccessibleName(text)
        width = round(self._plan.widths[-1] * self._scale) if self._plan.widths else 0
        self._waiting.setText(literal(elided(self._waiting, text, width - 8)))
        self._waiting.choices.clear()
        for name, title in zip(waiting, titles, strict=True):
            unfold = partial(self._gestures.unfolded.emit, name, True)
            self._waiting.choices.addAction(literal(title), unfold)
