"""The table of a mixture's parameters, and their values before the step. Each is editable."""

from functools import partial
from textwrap import wrap

import numpy as np

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.lists import typed_table
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.base.settings import Edit
from centroidlab.algorithms.core.cards import Cell, Grid, Inspect, Moment
from centroidlab.algorithms.core.steps import Snapshot
from centroidlab.algorithms.data.dataset import without_unit
from centroidlab.algorithms.working.mixtures import (
    Mixed,
    centre_sizes,
    latex,
    own_parameters,
    to_scale,
)

WHOLE_MATRIX = 4
"""With more columns than this, the table has only the diagonal of Σ."""


def parameter_table(mixture: Mixed, moment: Moment, is_typeset: bool) -> Grid:
    """A cluster has a line for each column. With more than two, only the inspected one has."""
    now, d = moment.now, len(mixture.data.columns)
    values = before = own_parameters(mixture, now)
    if now.phase in ("update", "edit") and (last := moment.at(now.position - 1)).ids == now.ids:
        before = own_parameters(mixture, last)
    depth = values["variances"].ndim - 1 if "variances" in values else 0
    is_beside, is_under = depth == 2 and d == 2, depth == 2 and 2 < d <= WHOLE_MATRIX

    def cell(name: str, *place: int) -> Cell:
        text, old = (_written(mixture, name, each[name], place) for each in (values, before))
        note = _("was {value}").format(value=old) if old != text else " "
        note = _("fixed") if name in mixture.fixed and old == text else note
        return Cell(text, "strong", note=note, typed=partial(_edit, mixture, now, name, place))

    def matrix_row(j: int, a: int) -> list[Cell]:
        return [cell("variances", j, a, b) for b in range(d)]

    def heading(symbol: str) -> Cell:
        return Cell(latex(symbol), "maths") if is_typeset else Cell(symbol, "faint")

    rows = [[Cell(), heading("π"), *[Cell()] * (d > 2), heading(mixture.centre_symbol)]]
    rows[0] += [heading("Σ" if is_beside else "σ²")] if depth else []
    for j, number in enumerate(now.ids):
        lead = [Cell(str(number), "badge", j, click=Inspect(cluster=number)), cell("weights", j)]
        if d > 2 and j != (moment.cluster or 0):
            rows.append(lead)
            continue
        for a, column in enumerate(mixture.data.columns):
            name = "\n".join(wrap(without_unit(column), 9, max_lines=2, placeholder="…"))
            line = [*([Cell()] * 2 if a else lead), *[Cell(name, "note")] * (d > 2)]
            line.append(cell("centres", j, a))
            if depth:
                line += matrix_row(j, a) if is_beside else [cell("variances", j, *[a] * depth)]
            rows.append(line)
        if is_under:
            rows += [[Cell(), heading("Σ")], *([Cell(), *matrix_row(j, a)] for a in range(d))]
    width = max(map(len, rows))
    return Grid([row + [Cell()] * (width - len(row)) for row in rows])


def _written(mixture: Mixed, name: str, array: Floats, place: tuple[int, ...]) -> str:
    size = 0.5 if name == "weights" else array[place]
    if name == "centres":
        size = centre_sizes(mixture)[place[1]]
    elif array.ndim == 3:  # A covariance is measured against its two variances.
        size = np.sqrt(array[place[0]].diagonal()[list(place[1:])]).prod()
    return to_scale(array[place], float(f"{size:.9g}"), 4 if len(mixture.data.columns) == 1 else 3)


def _edit(mixture: Mixed, now: Snapshot, name: str, place: tuple[int, ...], text: str) -> Edit:
    """The hand edit that typing in one cell asks for."""
    value, j = _typed_number(text), place[0]
    values = {key: array.copy() for key, array in own_parameters(mixture, now).items()}
    weights = variances = None
    if name == "weights":
        weights = tuple(_with_weight(values[name], j, value).tolist())
    elif name == "centres":
        values[name][place] = value
    else:
        spread = values[name][j]
        if mixture.settings.covariance == "spherical":
            spread = value * (mixture.data.unit / mixture.data.unit[place[1]]) ** 2
        else:
            spread[place[1:]] = spread[place[:0:-1]] = value  # A matrix stays symmetric.
        row = tuple(spread.ravel().tolist())
        variances = tuple(row if other == j else () for other in range(len(now.ids)))
    centres = tuple(map(tuple, values["centres"].tolist()))
    return Edit(now.position + 1, centres, now.ids, weights, variances)


def _typed_number(text: str) -> float:
    try:
        ((value,),) = typed_table(text.replace(",", "."))
    except ValueError:
        value = np.nan
    if not np.isfinite(value):
        raise InputError(N_("Type one number, such as 0.25 or 1/3."))
    return value


def _with_weight(weights: Floats, cluster: int, weight: float) -> Floats:
    """The other clusters share what is left, in the proportions that they had."""
    if not 0 <= weight <= 1:
        raise InputError(N_("A weight is from 0 to 1, not {value:g}."), value=weight)
    others = np.delete(weights, cluster)
    others = others if others.any() else others + 1
    return np.insert(others * (1 - weight) / (others.sum() or 1), cluster, weight)
