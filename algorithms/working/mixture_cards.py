"""Which cards EM shows: all for a blackboard problem, and fewer as the data grows."""

from functools import partial

import numpy as np

from centroidlab.algorithms.base.language import _, ngettext
from centroidlab.algorithms.core.cards import Card, Cell, Choose, Dial, Grid, Inspect, Moment
from centroidlab.algorithms.core.marks import Mark, Masses
from centroidlab.algorithms.core.steps import Snapshot
from centroidlab.algorithms.working.climb import bound_graph, surface_graph
from centroidlab.algorithms.working.mixtures import Mixed
from centroidlab.algorithms.working.parameter_table import parameter_table
from centroidlab.algorithms.working.step_formulas import formula_card

FEW_ROWS, STRIP_ROWS, SOME_ROWS = 40, 14, 1000
MOST_LINES = 16
"""With more columns or clusters than this, there are no cards."""
MOST_WORK = 100_000
"""Rows × columns × clusters. Drawing the bound takes some eighty passes over them."""


def mixture_cards(mixture: Mixed, moment: Moment) -> list[Card]:
    data, now = mixture.data, moment.now
    (n, d), k = data.x.shape, len(now.ids)
    if d > MOST_LINES or k > MOST_LINES or data.dataset.photo:
        return []
    is_small = n <= FEW_ROWS and d <= 2
    table = partial(parameter_table, mixture, moment, is_small)
    cards = [Card("parameters", _("Parameters"), table, folded=d > 2 or k * d > 6)]
    held = {"weights"} if mixture.trials else {"weights", "variances"}
    has_two_free = (d, k) == (1, 2) and held <= set(mixture.fixed) <= {"weights", "variances"}
    if has_two_free and n <= SOME_ROWS and not mixture.hard:
        surface = partial(surface_graph, mixture, moment)
        cards.append(Card("surface", _("The likelihood surface"), surface))
    if d <= 2 and n <= SOME_ROWS:
        formula = formula_card(mixture, moment)._replace(short=_("This step's formula"))
        # It comes first while it works out what is being inspected.
        is_asked = (moment.cluster if now.phase == "update" else moment.row) is not None
        cards.insert(0 if is_asked else len(cards), formula._replace(folded=not is_small))
    if n * d * k <= MOST_WORK and not mixture.hard:
        short, bound = _("The lower bound"), partial(bound_graph, mixture, moment)
        title = _("Why the likelihood rose") if now.phase == "update" else short
        cards.append(Card("bound", title, bound, folded=not is_small, short=short))
    if d == 1 and n <= FEW_ROWS:
        title = _("Responsibilities from the last E-step")
        if n > STRIP_ROWS:
            title = _("Responsibilities of {count} of the rows").format(count=STRIP_ROWS)
        cards.append(Card("responsibilities", title, partial(_strip, mixture, moment), under=True))
    return cards


def _strip(mixture: Mixed, moment: Moment) -> Grid:
    """The rows from left to right, with their shares as bars and, for a few clusters, as text."""
    data, now = mixture.data, moment.now
    spaced = np.linspace(0, len(data) - 1, min(len(data), STRIP_ROWS)).round().astype(int)
    rows = np.argsort(data.x[:, 0], kind="stable")[spaced].tolist()
    shares = now.assigned_by and mixture.shares(now.assigned_by, data.x[rows])
    columns = [[Cell("x_i", "maths"), Cell()]]
    listed = list(enumerate(now.ids)) if len(now.ids) <= 3 else []
    columns[0] += [Cell(f"r_{{i{number}}}", "maths", j) for j, number in listed]
    for place, row in enumerate(rows):
        value = data.own_units(data.x[row])[0]
        text = f"{value:.6g}" + f" / {mixture.trials}" * (mixture.trials > 1)
        own = np.zeros(len(now.ids)) if shares is None else shares[place]
        cells = [Cell(text, "marked" if row == moment.row else "strong"), Cell(shares=own.tolist())]
        for j, _number in listed:
            text = "–" if shares is None else f"{own[j]:.2f}"
            cells.append(Cell(text, "faint" if own[j] < 0.005 else "plain"))
        columns.append([cell._replace(click=Inspect(row=row)) for cell in cells])
    return Grid(list(zip(*columns, strict=True)))


def count_marks(mixture: Mixed, now: Snapshot) -> list[Mark]:
    """For coins in one column, how likely each makes every count."""
    if not mixture.trials or len(mixture.data.columns) > 1:
        return []
    counts = np.arange(0, mixture.trials + 1, 1 + mixture.trials // 200, dtype=np.float64)
    chances = np.exp(mixture.log_densities(now.parameters, counts[:, None]))
    return [Masses(counts, (chances * now.parameters.weights).T)]


def kmeans_card(mixture: Mixed, now: Snapshot) -> list[Card]:
    """With equal weights and one fixed, round variance, EM becomes K-means as that shrinks."""
    data, spread = mixture.data, float(mixture.data.moments[1].mean())
    if len(data.columns) > MOST_LINES or data.dataset.photo or mixture.hard or not spread > 1e-99:
        return []
    spreads = now.parameters.covariances
    variances = spreads.diagonal(axis1=1, axis2=2) if spreads.ndim == 3 else spreads
    variances = variances[variances > 0]
    is_engaged = (
        set(mixture.fixed) == {"weights", "variances"}
        and (mixture.settings.covariance == "spherical" or len(data.columns) == 1)
        and np.ptp(now.parameters.weights) < 1e-12
        and np.ptp(variances) < 1e-9 * variances[0]
    )

    def shrunk(variance: float) -> Choose:
        own = variance * data.unit**2
        row = tuple(own[: 1 if np.ptp(own) == 0 else None].tolist())
        settings = {"covariance": "spherical", "fixed": ("weights", "variances")}
        starts = {"start_weights": None, "start_variances": (row,) * (mixture.settings.k or 1)}
        return Choose(settings | starts, stay=True)

    def dial() -> Dial:
        ends = 1e-5 * spread, 2 * spread
        if not is_engaged:
            text = _("Drag left: every cluster gets the same weight, and one shrinking variance.")
            return Dial(None, ends, shrunk, text)
        freed = dict.fromkeys(("covariance", "fixed", "start_variances"))
        text = f"σ² = {variances[0]:.3g}. {_agreement(mixture, now)}"
        undo = _("Let EM fit weights and variances again"), Choose(freed, stay=True)
        return Dial(float(variances[0]), ends, shrunk, text, undo)

    is_chosen = is_engaged and mixture.settings.covariance == "spherical"
    return [Card("to_kmeans", _("From EM to K-means"), dial, folded=not is_chosen)]


def _agreement(mixture: Mixed, now: Snapshot) -> str:
    """With such parameters, the largest share goes to the nearest centre."""
    if now.assigned_by is None:
        return _("Take an E-step to see the responsibilities.")
    data = mixture.data
    sure = sum(
        int((mixture.shares(now.assigned_by, data.x[rows]).max(axis=1) >= 0.995).sum())
        for rows in data.chunks(max(len(now.ids), len(data.columns)))
    )
    if sure == len(data):
        return _("Every responsibility rounds to 0.00 or 1.00: these are K-means's labels.")
    text = ngettext(
        "{count:,} of {total:,} {rows} goes wholly to the nearest centre, as in K-means.",
        "{count:,} of {total:,} {rows} go wholly to the nearest centre, as in K-means.",
        sure,
    )
    return text.format(count=sure, total=len(data), **data.nouns)
