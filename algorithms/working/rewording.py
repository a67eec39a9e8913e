"""A mixture's class tells of ordinary EM. Its options can make some of those words untrue."""

from typing import Any

from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.core.forms import Line
from centroidlab.algorithms.core.steps import Phase

HARD_E_STEP = Phase(N_("E-step"), N_("Each {row} went wholly to its likeliest cluster."), True)
HARD_LINES = {
    "assign": Line(
        "assign",
        N_("E-step: give each point wholly to its likeliest cluster"),
        r"r_{ij} = 1 \;\; \mathrm{if} \;\; j = \mathrm{argmax}_l\, \pi_l\, f_l(x_i)",
    ),
    "stop": Line("stop", N_("Stop if no point has changed cluster")),
}
HARD_OBJECTIVE = {
    "objective_name": N_("Classification log-likelihood"),
    "objective_help": N_(
        "The sum of log(weight × density), with each row in its own cluster alone. "
        "Hard EM raises it."
    ),
}
HELD_M_STEP = Phase(N_("M-step"), N_("What is not held fixed was fitted again to the {rows}."))
HELD_LINE = Line("update", N_("Leave alone whatever is held fixed"))
GIVEN_LINE = Line("start", N_("Begin with the given parameters"))


def reworded(mixture: Any) -> dict[str, Any]:
    """The attributes in which this run differs from its class."""
    phases, recipe = dict(mixture.phases), list(mixture.recipe)
    if mixture.hard:
        phases["assign"] = HARD_E_STEP
        recipe = [HARD_LINES.get(line.phase, line) for line in recipe]
    if mixture.fixed:
        phases["update"] = HELD_M_STEP
        recipe.append(HELD_LINE)
    if mixture.settings.start_weights:
        recipe = [GIVEN_LINE if line.phase == "start" else line for line in recipe]
    return {"phases": phases, "recipe": tuple(recipe), **(HARD_OBJECTIVE if mixture.hard else {})}
