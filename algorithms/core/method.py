"""What every method is. Only `first`, `next` and `has_converged` must be written.

A step must follow from the last snapshot alone, because going back computes it again.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, TypeVar

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.options import OPTIONS, Option, Term
from centroidlab.algorithms.base.problems import N_, InputError, Notice, unknown
from centroidlab.algorithms.base.settings import Edit, Settings
from centroidlab.algorithms.core.cards import Card, Moment
from centroidlab.algorithms.core.forms import Code, Explanation, Line, Table
from centroidlab.algorithms.core.marks import Mark
from centroidlab.algorithms.core.steps import NOISE, Phase, Snapshot, Start, Step
from centroidlab.algorithms.data.distances import DISTANCE, check_rows
from centroidlab.algorithms.data.sample import Sample


class Method(ABC):
    title: ClassVar[str]
    family: ClassVar[str] = N_("Other methods")
    """Its heading in lists of methods."""
    phases: ClassVar[Mapping[str, Phase]]
    """Its kinds of step, by name, in the order in which they take turns."""
    options: ClassVar[tuple[Option, ...]] = ()
    reads: ClassVar[tuple[str, ...]] = ("k", "start", "seed")
    """Which of these three shared settings mean anything to it."""
    usual_start: ClassVar[str | None] = None
    """The start that the window chooses with it, unless the user has picked one."""
    needs_binary: ClassVar[bool] = False
    needs_counts: ClassVar[bool] = False
    centre_name: ClassVar[str] = N_("Centroid {number}")
    objective_name: str = ""
    """Empty if it has no objective. If it depends on the settings, write `objective_in`."""
    objective_help: str = ""
    maximises: ClassVar[bool] = False
    edit_story: ClassVar[str] = N_("The centroids were set by hand.")
    recipe: tuple[Line, ...] = ()
    ending: ClassVar[str] = N_("Converged")
    """On the main button, once `has_converged`."""
    takes_matrix: ClassVar[bool] = False
    """It needs only distances, from `between_rows`, so a distance matrix will do as its data."""
    parameters_suffice: ClassVar[bool] = False
    """`next` can do without the last snapshot's labels and work, so a run need not keep them."""

    def __init__(self, data: Sample, settings: Settings) -> None:
        self.data = data
        self.settings = settings
        self.distance = self.distance_in(settings)
        self.objective_name, self.objective_help = self.objective_in(settings)

    def __reduce__(self) -> tuple[Any, ...]:
        """All else that a method holds can be made again, so a pickle leaves it out."""
        return type(self), (self.data, self.settings)

    @classmethod
    def defaults(cls, data: Sample) -> dict[str, Any]:
        """Values for settings that the user left unset."""
        return {"iterations": 300}

    @classmethod
    def distance_in(cls, settings: Settings) -> str:
        """The distance in force, by name. The starts and the silhouette use it too."""
        return str(settings.distance if DISTANCE in cls.options else DISTANCE.default)

    @classmethod
    def objective_in(cls, settings: Settings) -> Term:
        return Term(cls.objective_name, cls.objective_help)

    @classmethod
    def check(cls, data: Sample, settings: Settings) -> None:
        """Refuse, before any work is done, data that the method cannot take."""
        check_rows(data, cls.distance_in(settings))

    @classmethod
    def completed(cls, data: Sample, settings: Settings) -> Settings:
        """After `check`: with any default that depends on the other settings."""
        return settings

    # The steps

    @abstractmethod
    def first(self, start: Callable[[], Start]) -> Snapshot:
        """The snapshot of phase "start". `start()` gives the centres that the settings ask for."""

    @abstractmethod
    def next(self, last: Snapshot) -> Snapshot:
        """The step after `last`."""

    def code(self) -> Code:
        """What the algorithm card shows as Python, read from the source of these functions."""
        return {"stop": [self.has_converged]}

    @abstractmethod
    def has_converged(self, steps: Sequence[Step], now: Snapshot) -> bool:
        """Whether the run ends with `now`, which is the last of the steps."""

    def has_cycled(self, steps: Sequence[Step], now: Snapshot) -> bool:
        """Whether the run has come round to where it was before, and would go on so for ever."""
        return False

    def final_notices(self, steps: Sequence[Step], now: Snapshot) -> tuple[Notice, ...]:
        """What to say about the step that a run stopped on."""
        return ()

    def edited(self, last: Snapshot, edit: Edit) -> Snapshot:
        """The snapshot of phase "edit"."""
        raise InputError(N_("This method has no centroids to move."))

    def random(self, last: Snapshot) -> np.random.Generator:
        """Random numbers for the step after `last`: the same ones each time that it is taken."""
        return np.random.default_rng([self.settings.seed, 3, last.position])

    def phase_after(self, phase: str, position: int) -> str:
        """The phase that follows the one at a position, so that the main button can name it."""
        names = list(self.phases)
        if phase == "start":
            return names[0]
        place = names.index(phase) if phase in names else 0  # An edit counts as the first phase.
        return names[(place + 1) % len(names)]

    def ends_stride(self, phase: str, position: int) -> bool:
        """Whether Iterate stops at such a step."""
        return self.phases[phase].assigns

    def is_played(self, phase: str, position: int) -> bool:
        """Whether Play, a GIF and a PDF show such a step, or stride over it."""
        return True

    # What a snapshot holds

    def centres(self, now: Snapshot) -> Floats | None:
        """(k, d) in the scaled units, if it has any."""
        return None

    def centre_rows(self, now: Snapshot) -> Ints | None:
        """(k,) if each centre is one of the rows, which."""
        return None

    def own_centres(self, places: Floats) -> Floats:
        """Centres as users read and type them, from their places among the scaled rows."""
        return self.data.own_units(places)

    def facts(self, now: Snapshot) -> dict[str, Any]:
        """Its other results in the data's own units, for JSON and as attributes of a state."""
        return {}

    def is_soft(self, now: Snapshot) -> bool:
        """Whether the clusters share the rows. Then `share_out` says how."""
        return False

    def share_out(self, now: Snapshot, take: Callable[[slice, Floats], object]) -> None:
        """Hand each chunk of rows, with its (m, k) shares, to `take`, on any thread."""
        raise NotImplementedError

    def marks(self, now: Snapshot) -> Sequence[Mark]:
        return ()

    def cards(self, moment: Moment) -> Sequence[Card]:
        """What to show beside the picture, the most needed first."""
        return ()

    # For the studies

    def free_parameters(self, k: int) -> int | None:
        """How many numbers a fit chooses, if its objective is a log-likelihood: for BIC and AIC."""
        return None

    @classmethod
    def slack(cls, settings: Settings, rows: int) -> float:
        """How far short of an optimum's objective a run may stop."""
        return 0.0

    @classmethod
    def precision(cls, settings: Settings) -> float:
        """The same, as a share of the objective."""
        return 1e-10

    def future_key(self, now: Snapshot) -> bytes | None:
        """If known, all that decides the later steps. Restarts that meet share their ending."""
        return None

    # In words

    def counter(self, step: Step) -> tuple[str, str]:
        """For a step's heading: what is counted, and how far the count is."""
        return _("Iteration"), str(step.iteration)

    def sentence(self, steps: Sequence[Step], now: Snapshot) -> str:
        """What has just happened, with this step's numbers."""
        if now.phase == "start":
            return _("Nothing is clustered yet.")
        step, before = steps[now.position], steps[now.position - 1]
        phase = self.phases.get(now.phase) or next(iter(self.phases.values()))
        parts = [_(self.edit_story)] * (now.phase == "edit")
        parts.append(_(phase.story).format(**self.data.nouns))
        if not step.is_traced:
            parts.append(numbers.movement(_(self.objective_name), before.objective, step.objective))
        elif before.tally is not None:
            parts.append(self.changes(step.changed) if step.changed else _("None changed cluster."))
        return " ".join(filter(None, parts))

    def changes(self, count: int) -> str:
        return _("{count:,} changed cluster.").format(count=count)

    def convergence(self) -> str:
        """Why the run stopped, where `has_converged` says that it did."""
        return _("Converged: no further step would change anything.")

    def explain_row(self, now: Snapshot, row: int) -> Explanation:
        if now.labels is None or now.labels[row] == NOISE:
            return Explanation(_("It is in no cluster."))
        return Explanation(_("It is in cluster {number}.").format(number=now.ids[now.labels[row]]))

    def explain_cluster(self, now: Snapshot, cluster: int) -> Explanation:
        members = np.zeros(len(self.data), bool) if now.labels is None else now.labels == cluster
        count = members.sum() if self.data.weights is None else self.data.weights[members].sum()
        return Explanation(f"{_('Members')}: {count:,}")

    def worksheet(self, now: Snapshot) -> tuple[Table, ...]:
        """The step as a student would write it out."""

        def line(row: int) -> list[str]:
            label = NOISE if now.labels is None else now.labels[row]
            return [self.data.row_name(row), numbers.DASH if label < 0 else str(now.ids[label])]

        return (Table(_("Rows"), [_("Row"), _("Cluster")], len(self.data), line),)


METHODS: dict[str, type[Method]] = {}
"""The window, the command line and the API offer whatever is in this table, family by family."""

M = TypeVar("M", bound=type[Method])


def register(name: str) -> Callable[[M], M]:
    """Put `@register("name")` above a method's class."""

    def added(kind: M) -> M:
        METHODS[name], OPTIONS[name] = kind, kind.options
        families = [each.family for each in METHODS.values()]
        for other in sorted(METHODS, key=lambda other: families.index(METHODS[other].family)):
            METHODS[other] = METHODS.pop(other)
        return kind

    return added


def method_named(name: str) -> type[Method]:
    if name not in METHODS:
        raise unknown("algorithm", name, METHODS)
    return METHODS[name]
