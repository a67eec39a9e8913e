"""Why EM climbs: the lower bound along a step, and the likelihood over two free numbers."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.cards import Choose, Graph, Moment, Trace
from centroidlab.algorithms.working.mixtures import Mixed, own_parameters

ALONG = np.concatenate([np.arange(-4, 6) / 8, 1 + np.arange(-8, 9) * abs(np.arange(-8, 9)) / 220])
"""Places on the line from the old parameters, at 0, to the new, at 1, where curves bend most."""
GRID = 96
"""The surface is worked out at so many values of each number."""


def bound_graph(mixture: Mixed, moment: Moment) -> Graph:
    """The log-likelihood and its lower bound, along the last move of the parameters."""
    now = moment.now
    earlier = now.position - (2 if now.phase == "assign" else 1)
    if earlier < 0 or (last := moment.at(earlier)).ids != now.ids:
        return Graph([], hint=_("The next M-step draws it."))
    old, new = last.parameters, now.parameters
    line = [(t, each) for t in ALONG if (each := _between(mixture, old, new, t)) is not None]

    def along(value: Callable[[Any], float]) -> Floats:
        points = np.array([(t, value(parameters)) for t, parameters in line])
        return np.asarray(points[np.isfinite(points[:, 1])])

    def ends(points: Floats) -> Floats:
        return np.asarray(points[np.isin(points[:, 0], (0, 1))])

    likelihood = along(mixture.log_likelihood)
    bound = along(partial(mixture.lower_bound, now.assigned_by))
    if len(ends(likelihood)) < 2 or 1 not in bound[:, 0]:
        return Graph([], hint=_("A row is impossible, so the log-likelihood is not finite."))
    reached = np.array([ends(bound)[-1], ends(likelihood)[-1]])
    names = [
        f"{name} {numbers.number(value)}"
        for name, value in zip((_("Lower bound"), _("Log-likelihood")), reached[:, 1], strict=True)
    ]
    traces = [Trace(likelihood, name=names[1]), Trace(bound, colour="link", name=names[0])]
    hint = _(
        "The bound touches the log-likelihood at the old parameters, and the M-step climbs it."
    )
    if now.phase != "update":
        hint = _("The new bound touches the log-likelihood at the present parameters.")
    if now.phase == "assign":  # The bound that the M-step climbed, under the new one.
        traces.insert(0, Trace(along(partial(mixture.lower_bound, old)), "dashed", "link"))
    traces += [Trace(reached, "dashed", "muted"), Trace(ends(likelihood), "dots")]
    traces.append(Trace(reached[:1], "dots", "link"))
    low, high = ends(likelihood)[:, 1].min(), likelihood[:, 1].max()
    # The last tiny gains are drawn flat, which keeps the axis's labels short.
    span = max(high - low, 1e-5 * abs(high), 1e-5)
    extent = ALONG[0] - 0.05, ALONG[-1] + 0.05, low - 0.35 * span, high + 0.12 * span
    return Graph(traces, x_ticks=[(0, _("before")), (1, _("now"))], extent=extent, hint=hint)


def _between(mixture: Mixed, old: Any, new: Any, t: float) -> Any:
    """The parameters at `t`, or None where they are not valid, as with a negative variance."""
    found = replace(
        new, **{name: (1 - t) * getattr(old, name) + t * now for name, now in vars(new).items()}
    )
    if 0 <= t <= 1:
        return found
    spreads, chances = getattr(found, "covariances", None), found.centres
    if spreads is None:
        is_sound = ((chances >= 0) & (chances <= 1)).all()
    else:  # Constant columns have no variance at either end.
        live = new.covariances[0].diagonal() > 0 if spreads.ndim == 3 else new.covariances[0] > 0
        spreads = spreads[:, live]
        widths = np.linalg.eigvalsh(spreads[:, :, live]) if spreads.ndim == 3 else spreads
        is_sound = (widths > 0).all()
    return found if is_sound and found.weights.min() >= 0 else None


def surface_graph(mixture: Mixed, moment: Moment) -> Graph:
    """The log-likelihood for every pair of centres, with the run's path since any hand edit."""
    from contourpy import contour_generator

    began = max(step.position for step in moment.steps if step.phase in ("start", "edit"))
    stops = [step.position for step in moment.steps[began:] if step.phase != "assign"]
    stops = stops[:40] + stops[40:][-1:]  # By then it hardly moves.
    path = np.array([own_parameters(mixture, moment.at(at))["centres"][:, 0] for at in stops])
    values, ranks = _surface(mixture, moment.at(began).parameters)
    lines = contour_generator(values, values, ranks, line_type="Separate")
    levels = 0.3, 0.5, 0.65, 0.78, 0.88, 0.95, 0.985
    contours = [Trace(np.asarray(each), "thin", "link") for z in levels for each in lines.lines(z)]
    marks = [Trace(path), Trace(path[:1], "dots", "muted"), Trace(path[-1:], "dots")]
    title = _("{symbol} of cluster {number}")
    across, up = (title.format(symbol=mixture.centre_symbol, number=n) for n in moment.now.ids)

    def start_at(x: float, y: float) -> Choose:
        decimals = numbers.decimals_for(values[-1] - values[0], 3)
        return Choose({"start_centres": ((round(x, decimals),), (round(y, decimals),))})

    return Graph(
        [*contours, *marks],
        across,
        up,
        extent=(values[0], values[-1], values[0], values[-1]),
        shading=ranks**3,
        click=start_at,
        hint=_("Stronger colour is likelier. Click to start a new run from that place."),
    )


@lru_cache(1)
def _surface(mixture: Mixed, parameters: Any) -> tuple[Floats, Floats]:
    """(GRID,) values of a centre, and (GRID, GRID) the rank of each pair's log-likelihood.

    Ranks, from 0 to 1, show the shape near the top as well as on the steep slopes.
    """
    data = mixture.data
    low, high = float(data.extent[0][0]), float(data.extent[1][0])
    margin = 0.15 * (high - low) or 1
    places = np.linspace(low - margin, high + margin, GRID)[:, None]
    values = data.own_units(places)[:, 0]
    if mixture.trials:
        places = np.linspace(0.005, 0.995, GRID)[:, None]
        values = places[:, 0]
    x, counts = np.unique(data.x, return_counts=True)
    logs = []
    for j in (0, 1):  # One cluster at every place, as if those were the clusters of one mixture.
        copies = {name: array[[j] * GRID] for name, array in vars(parameters).items()}
        everywhere = replace(parameters, **copies | {"centres": places})
        log_weight = np.log(max(parameters.weights[j], 1e-300))
        logs.append(log_weight + mixture.log_densities(everywhere, x[:, None]))
    surface = np.array([counts @ np.logaddexp(logs[0], up[:, None]) for up in logs[1].T])
    return values, np.searchsorted(np.sort(surface, axis=None), surface) / surface.size
