"""Why this point? The arithmetic behind a row, a centroid or a cell of the table.

Operands get as many digits as it takes for each sum to come out as printed.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from centroidlab.algorithms import Sample, State
from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Flags, Floats, Rows, total
from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.data.dataset import without_unit
from centroidlab.algorithms.em import Mixture
from centroidlab.resources.experiment.experiment import View
from centroidlab.resources.reading.notices import listed
from centroidlab.resources.report import sentences
from centroidlab.resources.report.photos import hex_code

MOST_LINES = 5
WRITTEN_COLUMNS = 4
"""Up to this many columns, a sum is written out term by term."""


class Sum(NamedTuple):
    """One line of working."""

    cluster: int
    """An index."""
    working: str
    result: str
    bar: float | None = None
    """From 0 to 1."""
    wins: bool = False


class Picture(NamedTuple):
    caption: str
    pixels: Floats
    """(d,) in the data's own units, or for evidence from -1 (against) to 1 (for)."""
    is_evidence: bool = False


@dataclass(frozen=True, eq=False)
class Explanation:
    title: str
    how: str
    sums: tuple[Sum, ...] = ()
    pictures: tuple[Picture, ...] = ()
    footnote: str = ""
    mean: Floats | None = None
    """(d,) for a centroid, its members' mean in the algorithm's units."""


def explain(state: State, view: View) -> Explanation | None:
    focus, data = view.focus, state.method.data
    if focus is None:
        return None
    if focus.row is not None and focus.row < len(data):
        title = row_title(data, focus.row, view.show_classes)
        return explain_row(state, data.x[focus.row], title)
    if focus.cluster not in state.ids:
        return None
    if focus.true_class is None:
        return _explain_centroid(state, state.ids.index(focus.cluster))
    chosen = rows_in_focus(state, view)
    return None if chosen is None else _explain_cell(data, chosen, focus.cluster, focus.true_class)


def rows_in_focus(state: State, view: View) -> Flags | None:
    """The members of the inspected centroid or cell."""
    focus, labels = view.focus, state.compact_labels
    if focus is None or labels is None or focus.cluster not in state.ids:
        return None
    members: Flags = labels == state.ids.index(focus.cluster)
    if focus.true_class is None:
        return members
    data = state.method.data
    is_shown = view.show_classes and focus.true_class < len(data.classes)
    return members & (data.truth == focus.true_class) if is_shown else None


def row_title(data: Sample, row: int, show_class: bool) -> str:
    """Such as `Point 5 · setosa`."""
    name = data.row_name(row)
    if data.dataset.photo:
        name = hex_code(data.dataset.values[data.rows[row]])
    elif name.isdecimal():
        name = (_("Image {name}") if data.image_shape else _("Point {name}")).format(name=name)
    known = show_class and data.truth[row] < len(data.classes)
    return f"{name} · {data.classes[data.truth[row]]}" if known else name


def explain_row(state: State, x: Rows, title: str) -> Explanation:
    """For any (d,) row in the algorithm's units, whether in the data or not."""
    method, x = state.method, x.astype(np.float64)
    costs = method.costs(state.parameters, x[None])[:, 0]
    ranking = np.argsort(costs, kind="stable")
    shown = np.sort(ranking[:MOST_LINES]).tolist()
    if isinstance(method, Mixture):
        how, sums, footnote = _shares(state, method, x, shown)
    else:
        how, footnote = _("Squared distance to each centroid"), ""
        how = how if method.euclidean else _("Distance to each centroid")
        most = max(costs[shown]) or 1
        # The same decimals on every line, and enough to tell the two nearest apart.
        lead = float(np.ptp(costs[ranking[:2]]))
        decimals = max(
            numbers.decimals_for(most, 4),
            min(numbers.decimals_for(lead, 1), 12) * (lead > 1e-9 * most),
        )
        sums = [Sum(j, *_distance(state, x, j, costs[j], decimals), costs[j] / most) for j in shown]
    notes = [footnote]
    if len(shown) < len(costs):
        notes.append(_("The best {count} clusters are shown.").format(count=len(shown)))
    if method.settings.scale != "none":
        notes.append(_("Values are in the scaled units."))
    if state.phase in ("start", "update"):
        notes.append(_("These decide the next step."))
    sums = [line._replace(wins=line.cluster == ranking[0]) for line in sums]
    pictures = _evidence(state, x, *ranking[:2].tolist()) if method.data.image_shape else ()
    return Explanation(title, how, tuple(sums), pictures, " ".join(filter(None, notes)))


def _adding_up(result: str, attempt: Callable[[int], tuple[str, str]], first: int) -> str:
    """The working with the fewest digits that still gives `result`."""
    for digits in range(first, first + 8):
        working, outcome = attempt(digits)
        if outcome == result:
            break
    return working


def _distance(state: State, x: Floats, cluster: int, cost: float, places: int) -> tuple[str, str]:
    method, centre = state.method, state.parameters.centres[cluster]
    result = numbers.fixed(cost, places)
    if len(x) > WRITTEN_COLUMNS or not method.euclidean:
        return _("Cluster {number}").format(number=state.ids[cluster]), result

    def attempt(decimals: int) -> tuple[str, str]:
        pairs = [[numbers.plain(v, decimals) for v in pair] for pair in zip(x, centre, strict=True)]
        terms = (f"({a} + {b[1:]})²" if b[0] == "-" else f"({a} − {b})²" for a, b in pairs)
        outcome = sum((float(a) - float(b)) ** 2 for a, b in pairs)
        return " + ".join(terms).replace("(-", "(−"), numbers.fixed(outcome, places)

    return _adding_up(result, attempt, (places + 1) // 2), result


def _shares(
    state: State, method: Mixture, x: Floats, shown: Iterable[int]
) -> tuple[str, list[Sum], str]:
    assert state.weights is not None
    logs = method.log_densities(state.parameters, x[None])[:, 0]
    shares = method.responsibilities(state.parameters, x[None])[:, 0]
    if shares.any() and -25 < logs.max() < 25:  # Other densities have too many zeros to write.
        densities = np.exp(logs)
        products, whole = _as_printed(state.weights * densities, shares)
        workings = {j: _product(state.weights[j], densities[j], products[j]) for j in shown}
        how = _("Weight × density → responsibility")
        footnote = _("Each share is its product over their sum, {sum}.").format(sum=whole)
    else:
        workings = {j: _log_sum(float(state.weights[j]), float(logs[j])) for j in shown}
        how = _("log weight + log density → responsibility")
        footnote = _("Each share is in proportion to e raised to its sum.")
    sums = [Sum(j, text, numbers.percent(shares[j]), shares[j]) for j, text in workings.items()]
    if not shares.any():
        return _("Impossible under every cluster"), sums, ""
    return how, sums, footnote


def _as_printed(products: Floats, shares: Floats) -> tuple[list[str], str]:
    """The products and their sum, with the fewest digits that still give the printed shares."""
    for digits in range(3, 11):
        printed = [f"{product:.{digits}g}" for product in products]
        whole = f"{sum(map(float, printed)):.{digits}g}"
        quotients = (float(product) / (float(whole) or 1) for product in printed)
        if list(map(numbers.percent, quotients)) == list(map(numbers.percent, shares)):
            break
    return printed, whole


def _product(weight: float, density: float, result: str) -> str:
    wanted = max(len(Decimal(result).as_tuple().digits), 3)

    def attempt(digits: int) -> tuple[str, str]:
        a, b = f"{weight:.{digits}g}", f"{density:.{digits}g}"
        return f"{a} × {b} = {result}", f"{float(a) * float(b):.{wanted}g}"

    return _adding_up(result, attempt, 3)


def _log_sum(weight: float, log_density: float) -> str:
    if weight == 0 or log_density == -np.inf:
        return _("impossible")
    a, b = round(np.log(weight), 2), round(log_density, 2)
    return f"{a:.2f} {'−' if b < 0 else '+'} {abs(b):.2f} = {a + b:.2f}".replace("-", "−")


def _evidence(state: State, x: Floats, best: int, second: int | None = None) -> tuple[Picture, ...]:
    """The image, its two best tiles, and the pixels that speak for the first or the second."""
    data = state.method.data
    pictures = [Picture(_("Image"), data.own_units(x))]
    for j in (best,) if second is None else (best, second):
        name = _("Cluster {number}").format(number=state.ids[j])
        pictures.append(Picture(name, state.centres[j]))
    if second is not None:
        lead = _pixel_costs(state, x, second) - _pixel_costs(state, x, best)
        scale = float(np.percentile(abs(lead), 99)) or 1.0
        pictures.append(Picture(_("For / against"), np.clip(lead / scale, -1, 1), True))
    return tuple(pictures)


def _pixel_costs(state: State, x: Floats, cluster: int) -> Floats:
    """(d,) each column's part of a cluster's cost; for a full covariance, its diagonal's."""
    centre, spreads = state.parameters.centres[cluster], state.parameters.covariances
    if state.method.needs_binary:
        return np.asarray(-np.log(np.maximum(np.where(x > 0.5, centre, 1 - centre), 1e-10)))
    if spreads is None:
        return np.asarray((x - centre) ** 2)
    variances = spreads[cluster] if spreads.ndim == 2 else np.diagonal(spreads[cluster])
    variances = np.where(variances > 0, variances, 1)
    return np.asarray(((x - centre) ** 2 / variances + np.log(variances)) / 2)


def member_means(state: State) -> tuple[Floats, Floats]:
    """(k,) each cluster's share of the rows, and (k, d) their sum in the algorithm's units."""
    method, labels = state.method, state.compact_labels
    assert labels is not None
    data, k = method.data, len(state.ids)

    def part(chunk: slice) -> Floats:
        if method.soft and state.assigned_by is not None:
            shares = method.responsibilities(state.assigned_by, data.x[chunk])
        else:
            shares = (labels[chunk] == np.arange(k)[:, None]).astype(np.float64)
        if data.weights is not None:
            shares *= data.weights[chunk]
        return np.column_stack([shares.sum(axis=1), shares @ data.x[chunk]])

    sums = total(in_order(part, data.chunks(max(method.width(k) // 8, k))))
    return sums[:, 0], sums[:, 1:]


def _explain_centroid(state: State, cluster: int) -> Explanation:
    data, words = state.method.data, sentences.nouns(state.method.data)
    title = _("Centroid {number}").format(number=state.ids[cluster])
    sizes, sums = member_means(state) if state.tally else (np.zeros(cluster + 1), np.empty(0))
    if sizes[cluster] < 1e-9:
        return Explanation(title, _("It has no members at this step."))
    size, mean = float(sizes[cluster]), sums[cluster] / sizes[cluster]
    members = np.flatnonzero(state.compact_labels == cluster)
    is_plain = not state.method.soft and data.weights is None
    if state.method.soft:
        how = _("The mean of all {rows}, each weighted by its responsibility").format(**words)
    else:
        how = _("The mean of its {count:,} {rows}").format(count=round(size), **words)
    footnote = _("The next step moves it there.") if state.phase in ("assign", "edit") else ""
    own = data.own_units(mean)
    if data.image_shape:
        pictures = [Picture("+", data.own_units(data.x[row])) for row in members[:3]]
        pictures[-1:] = [picture._replace(caption="+ …") for picture in pictures[-1:]]
        return Explanation(title, how, (), (*pictures, Picture(_("Mean"), own)), footnote, mean)
    lines = []
    for j, name in enumerate(data.columns[: MOST_LINES + 1]):
        terms = data.dataset.values[data.rows[members[:5]], data.dataset.columns.index(name)]
        spelled = terms if is_plain and len(members) <= 4 and data.x.dtype == terms.dtype else None
        working, result = _quotient(float(own[j]), size, spelled)
        lines.append(Sum(cluster, f"{without_unit(name)}: {working}", result))
    return Explanation(title, how, tuple(lines), (), footnote, mean)


def _quotient(mean: float, size: float, terms: Rows | None) -> tuple[str, str]:
    decimals = max(numbers.decimals_for(mean, 4), 2)
    result = numbers.plain(mean, decimals)
    if terms is not None:
        return f"({' + '.join(f'{term:.15g}' for term in terms)}) / {len(terms)}", result

    def attempt(places: int) -> tuple[str, str]:
        top, bottom = numbers.plain(mean * size, places), numbers.plain(size, places)
        return f"{top} / {bottom}", numbers.plain(float(top) / (float(bottom) or 1), decimals)

    return _adding_up(result, attempt, decimals - 1), result


def _explain_cell(data: Sample, chosen: Flags, number: int, true_class: int) -> Explanation:
    rows = np.flatnonzero(chosen)
    title = _("Cluster {number}").format(number=number) + f" · {data.classes[true_class]}"
    how = _("Members of this class in this cluster: {count:,}").format(count=len(rows))
    names = listed([data.row_name(row) for row in rows[:25]], 24)
    return Explanation(title, how, footnote=names)
