"""A method's cards for one step, worked out unless they are folded."""

from typing import NamedTuple

from centroidlab.algorithms import Run, State
from centroidlab.algorithms.core.cards import Card, Content, Moment
from centroidlab.resources.experiment.experiment import Focus, View
from centroidlab.resources.report.formulas import typeset


class Shown(NamedTuple):
    card: Card
    content: Content | None
    """None while it is folded."""


def cards_of(run: Run, state: State, view: View, is_asking: bool) -> tuple[Shown, ...]:
    focus = view.focus or Focus()
    moment = Moment(
        state.snapshot,
        run.steps[: state.position + 1],
        lambda position: run.at(position).snapshot,
        focus.row if focus.row is not None and focus.row < len(run.data) else None,
        state.ids.index(focus.cluster) if focus.cluster in state.ids else None,
    )
    cards = run.method.cards(moment)
    shown = (_shown(card, view) for card in cards if not (is_asking and card.foretells))
    return tuple(each for each in shown if each.content is None or not each.content.is_empty())


def _shown(card: Card, view: View) -> Shown:
    if card.name in view.folded or (card.folded and card.name not in view.unfolded):
        return Shown(card, None)
    content = card.make()
    for latex in content.formulas():
        typeset(latex)
    return Shown(card, content)
