"""How a centre is formed as a mean: of its members, or of all rows by their shares."""

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Floats, Rows, total
from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.forms import Explanation, Picture, Sum
from centroidlab.algorithms.core.method import Method
from centroidlab.algorithms.core.steps import Snapshot
from centroidlab.algorithms.data.dataset import without_unit
from centroidlab.algorithms.working.digits import adding_up, written

SHOWN_COLUMNS = 6


def member_means(method: Method, now: Snapshot) -> tuple[Floats, Floats]:
    """(k,) each cluster's share of the rows, and (k, d) their mean: NaN where it has none."""
    data, k, labels = method.data, len(now.ids), now.labels
    if labels is None:
        return np.zeros(k), np.full((k, len(data.columns)), np.nan)

    def added_up(chunk: slice, shares: Floats) -> Floats:
        shares = shares if data.weights is None else shares * data.weights[chunk, None]
        return np.column_stack([shares.sum(axis=0), shares.T @ data.x[chunk]])

    def of_members(chunk: slice) -> Floats:
        return added_up(chunk, 1.0 * (labels[chunk, None] == np.arange(k)))

    if method.is_soft(now):
        parts: dict[int, Floats] = {}
        method.share_out(now, lambda at, shares: parts.update({at.start: added_up(at, shares)}))
        sums = total(parts[start] for start in sorted(parts))
    else:
        sums = total(in_order(of_members, data.chunks(max(len(data.columns), k))))
    return sums[:, 0], sums[:, 1:] / np.where(sums[:, :1] > 0, sums[:, :1], np.nan)


def explain_mean(method: Method, now: Snapshot, cluster: int) -> Explanation:
    data, is_soft = method.data, method.is_soft(now)
    sizes, means = member_means(method, now)
    size, mean, own = float(sizes[cluster]), means[cluster], data.own_units(means[cluster])
    if size < 1e-9:
        return Explanation(_("It has no members at this step."))
    how = _("The mean of its {count:,} {rows}")
    if is_soft:
        how = _("The mean of all {rows}, each weighted by its responsibility")
    elif round(size) == 1:
        how = _("It has one {row}, which is its own mean")
    how = how.format(count=round(size), **data.nouns)
    footnote = _("The next step moves it there.") if now.phase in ("assign", "edit") else ""
    members = np.flatnonzero(now.labels == cluster)
    if data.image_shape:
        pictures = [Picture("+", data.own_units(data.x[row])) for row in members[:3]]
        pictures[-1:] = [picture._replace(caption="+ …") for picture in pictures[-1:]]
        return Explanation(how, (), (*pictures, Picture(_("Mean"), own)), footnote, mean)
    lines, is_short = [], len(members) <= 4 and not is_soft and data.weights is None
    for j, name in enumerate(data.columns[:SHOWN_COLUMNS]):
        terms = data.dataset.values[data.rows[members[:4]], data.dataset.columns.index(name)]
        spelled = terms if is_short and data.x.dtype == terms.dtype else None
        working, result = _quotient(float(own[j]), size, spelled)
        lines.append(Sum(cluster, f"{without_unit(name)}: {working}", result))
    return Explanation(how, tuple(lines), (), footnote, mean)


def _quotient(mean: float, size: float, terms: Rows | None) -> tuple[str, str]:
    decimals = max(numbers.decimals_for(mean, 4), 2)
    result = numbers.plain(mean, decimals)
    if terms is not None:
        spelled = " + ".join(f"{term:.15g}" for term in terms)
        return f"({spelled}) / {len(terms)}", written(float(f"{mean:.14g}"), decimals)

    def attempt(places: int) -> tuple[str, str]:
        top, bottom = numbers.plain(mean * size, places), numbers.plain(size, places)
        return f"{top} / {bottom}", numbers.plain(float(top) / (float(bottom) or 1), decimals)

    return adding_up(result, attempt, decimals - 1), result
