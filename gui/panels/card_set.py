"""The cards that any method has. The desk and presenter mode each lay out a set of them."""

from functools import partial

from PySide6.QtWidgets import QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.cards import Dendrogram, Graph
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.panels.curves import ObjectiveCurve, ScoreCurves
from centroidlab.gui.panels.inspector import Inspector
from centroidlab.gui.panels.recipe import Recipe
from centroidlab.gui.panels.table import ClassTable
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.widgets import button, icon_button
from centroidlab.gui.views.cards.deck import FoldingCard


def closer(controller: Controller, name: str, **closed: object) -> QWidget:
    close = partial(controller.set_view, **closed)
    return icon_button("close", _("Close"), f"close_{name}", close, "flat")


class CardSet:
    def __init__(self, controller: Controller, gestures: Gestures) -> None:
        def flip_code() -> None:
            controller.adjust(lambda now: now.viewed(recipe=True, code=not now.view.code))

        self._scores, self._objective = ScoreCurves(), ObjectiveCurve()
        self._table, self._inspector, self._recipe = ClassTable(), Inspector(), Recipe()
        self._code = button("", "show_code", flip_code, "flat")
        recipe_tools = self._code, closer(controller, "recipe", recipe=False, code=False)
        self.cards = {
            "recipe": FoldingCard("recipe", "", self._recipe, *recipe_tools),
            "inspector": FoldingCard(
                "inspector", "", self._inspector, closer(controller, "focus", focus=None)
            ),
            "scores": FoldingCard("scores", _("Accuracy and F-value"), self._scores),
            "objective": FoldingCard("objective", "", self._objective),
            "table": FoldingCard("table", _("Clusters and true classes"), self._table),
        }
        for card in self.cards.values():
            card.report_to(gestures)
        for curve in (self._scores, self._objective):
            curve.sought.connect(controller.seek)
        self._table.focused.connect(lambda focus: controller.set_view(focus=focus))

    def show_frame(self, frame: Frame) -> dict[str, FoldingCard]:
        """Returns the cards that apply."""
        cards, view, method = self.cards, frame.view, frame.method
        has_tree = any(isinstance(each.content, Dendrogram) for each in frame.cards)
        applies = {
            "recipe": (view.recipe or view.code) and bool(method.recipe),
            "inspector": frame.explanation is not None,
            "scores": frame.shows_classes,
            "objective": bool(method.objective_name) and not has_tree,  # It shows the heights.
            "table": frame.shows_classes,
        }
        # A method's own chart says more than the objective's curve, which then waits to be opened.
        has_chart = any(isinstance(each.content, Graph) for each in frame.cards)
        folded = [*view.folded, *["objective"] * has_chart]
        for name, card in cards.items():
            card.wish = True if name in view.unfolded else False if name in folded else None
        cards["objective"].set_title(_(method.objective_name))
        for part in (self._scores, self._objective, self._table):
            part.show_frame(frame)
        if applies["recipe"]:
            cards["recipe"].set_title(_(method.title))
            self._code.setText(_("Hide Python") if view.code else _("Show Python"))
            self._code.setAccessibleName(self._code.text())
            self._recipe.show_frame(frame)
        if frame.explanation is not None:
            cards["inspector"].set_title(frame.explanation.title)
            self._inspector.show_explanation(frame, frame.explanation)
        return {name: card for name, card in cards.items() if applies[name]}
