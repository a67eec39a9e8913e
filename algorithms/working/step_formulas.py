"""The formula of an E-step or an M-step, with this step's numbers in it."""

import numpy as np

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.cards import Card, Formulas, Moment
from centroidlab.algorithms.core.steps import Snapshot
from centroidlab.algorithms.working.digits import adding_up
from centroidlab.algorithms.working.mixtures import (
    Mixed,
    centre_sizes,
    latex,
    own_parameters,
    to_scale,
)

Line = tuple[str, str]
"""In LaTeX, and in plain text."""


def formula_card(mixture: Mixed, moment: Moment) -> Card:
    """For the inspected cluster and row, or else the first cluster and the least certain row."""
    now, j = moment.now, moment.cluster or 0
    if now.phase == "update":
        title = _("M-step, for cluster {number}").format(number=now.ids[j])
        count = 1 if moment.cluster is None else 3
        return Card("formula", title, lambda: _joined(_m_step(mixture, now, j)[:count]))
    if now.phase == "start":
        line = _share_formula(mixture, "i", "j"), "r = π f(x) / Σ π f(x)"
        return Card("formula", _("Next: the E-step"), lambda: _joined([line]))
    shares = mixture.shares(now.parameters, mixture.data.x)
    row = int(shares.max(axis=1).argmin()) if moment.row is None else moment.row
    if moment.cluster is None:
        j = int((shares[row] >= 0.005).argmax())  # The first whose share does not round to 0.
    title = _("E-step, for row {name}").format(name=mixture.data.row_name(row)[:20])
    return Card("formula", title, lambda: _joined([_e_step(mixture, now, row, j)]))


def _joined(lines: list[Line]) -> Formulas:
    return Formulas([line[0] for line in lines], "; ".join(line[1] for line in lines))


def _share_formula(mixture: Mixed, i: str, j: str) -> str:
    if mixture.hard:
        return rf"z_{i} = \mathrm{{argmax}}_j\, \pi_j f_j(x_{i})"
    return rf"r_{{{i}{j}}} = \frac{{\pi_{{{j}}} f_{{{j}}}(x_{i})}}{{\Sigma_l\, \pi_l f_l(x_{i})}}"


def _e_step(mixture: Mixed, now: Snapshot, row: int, j: int) -> Line:
    x, weights = mixture.data.x[row : row + 1], now.parameters.weights
    shares = mixture.shares(now.parameters, x)[0]
    formula, result = _share_formula(mixture, "i", str(now.ids[j])), f"{shares[j]:.2f}"
    if mixture.hard:
        return f"{formula} = {now.ids[shares.argmax()]}", f"z = {now.ids[shares.argmax()]}"
    logs = mixture.log_densities(now.parameters, x)[0]
    densities = np.exp(np.minimum(logs, 600))
    whole = float(weights @ densities)
    if not 1e-250 < whole < 1e250:  # Beyond what a calculator holds.
        return f"{formula} = {result}", f"r = {result}"

    def attempt(digits: int) -> tuple[str, str]:
        parts = [f"{part:.{digits}g}" for part in (weights[j], densities[j], whole)]
        return " ".join(parts), f"{float(parts[0]) * float(parts[1]) / float(parts[2]):.2f}"

    weight, density, total = adding_up(result, attempt, 3).split()
    worked = rf"\frac{{{latex(weight)} \times {latex(density)}}}{{{latex(total)}}}"
    return f"{formula} = {worked} = {result}", f"r = {weight} × {density} / {total} = {result}"


def _m_step(mixture: Mixed, now: Snapshot, j: int) -> list[Line]:
    """A line for each parameter that is just its quotient: not one that is fixed, or floored."""
    data, number, values = mixture.data, now.ids[j], own_parameters(mixture, now)
    x, r = data.own_units(data.x), mixture.shares(now.assigned_by, data.x)[:, j]
    size, mean, digits = float(r.sum()), values["centres"][j], 4 if x.shape[1] == 1 else 3
    shares, m = rf"\Sigma_i\, r_{{i{number}}}", max(mixture.trials, 1)
    lines: list[Line] = []

    def add(
        name: str, symbol: str, formula: str, tops: Floats, bottom: float, sizes: Floats
    ) -> None:
        def written(parts: Floats) -> str:
            return _vector([to_scale(p, s, digits) for p, s in zip(parts, sizes, strict=True)])

        def attempt(places: int) -> tuple[str, str]:
            top = [to_scale(t, s * bottom, places) for t, s in zip(tops, sizes, strict=True)]
            under = f"{bottom:.{places}g}"
            return f"{_vector(top)} / {under}", written(np.array(top, float) / float(under))

        result = written(values[name][j].ravel() if name != "weights" else values[name][j : j + 1])
        if name not in mixture.fixed and bottom > 1e-9 and written(tops / bottom) == result:
            working = adding_up(result, attempt, digits)
            top, under = map(_vector_latex, working.split(" / "))
            left = f"{latex(symbol)}_{{{number}}} = {formula}"
            typeset = rf"{left} = \frac{{{top}}}{{{under}}} = {_vector_latex(result)}"
            lines.append((typeset, f"{symbol} = {working} = {result}"))

    formula = rf"\frac{{{shares}\, x_i}}{{{m if m > 1 else ''}\,{shares}}}"
    add("centres", mixture.centre_symbol, formula, r @ x, m * size, centre_sizes(mixture))
    if "variances" in values and x.shape[1] == 1:
        formula = rf"\frac{{{shares} (x_i - \mu_{{{number}}})^2}}{{{shares}}}"
        add("variances", "σ²", formula, r @ (x - mean) ** 2, size, values["variances"][j].ravel())
    add("weights", "π", rf"\frac{{{shares}}}{{n}}", np.array([size]), len(x), np.array([0.5]))
    return lines or [(f"{shares} = {size:.2f}", f"Σ r = {size:.2f}")]


def _vector(parts: list[str]) -> str:
    return parts[0] if len(parts) == 1 else f"({', '.join(parts)})"


def _vector_latex(text: str) -> str:
    return _vector([latex(part) for part in text.strip("()").split(", ")])
