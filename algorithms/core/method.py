"""What every algorithm is: an assign and an update over frozen parameters."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints, Rows, frozen
from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.base.problems import N_, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.data.distances import squared_distances
from centroidlab.algorithms.data.sample import Sample


@dataclass(frozen=True, eq=False)
class Parameters:
    """In the algorithm's units. Views draw whichever of these an algorithm fills in."""

    centres: Floats
    """(k, d)"""
    weights: Floats | None = None
    """(k,) mixing weights"""
    covariances: Floats | None = None
    """(k, d, d), or (k, d) where only the diagonal is used"""

    def __post_init__(self) -> None:
        for array in self.arrays().values():
            frozen(array)

    def arrays(self) -> dict[str, Floats]:
        return {name: array for name, array in vars(self).items() if array is not None}


class Assignment(NamedTuple):
    """What an assign finds, for a chunk of rows or for all of them."""

    labels: Ints
    objective: float
    statistics: tuple[Any, ...] = ()
    """Whatever the update needs. Chunks' statistics are added up, item by item."""
    notices: tuple[Notice, ...] = ()


class Update(NamedTuple):
    parameters: Parameters
    objective: float | None = None
    """With the labels unchanged. None means the next assign's, as in EM."""
    notices: tuple[Notice, ...] = ()


class Line(NamedTuple):
    """One line of an algorithm as a textbook prints it."""

    phase: str
    """The phase that lights it, or "stop"."""
    text: str
    formula: str = ""
    """LaTeX"""


class Method(ABC):
    """Subclass this, and add the class to `METHODS`."""

    title: ClassVar[str]
    objective_name: ClassVar[str] = N_("Objective")
    objective_help: ClassVar[str] = N_("What the algorithm tries to improve at every step.")
    assign_name: ClassVar[str] = N_("Assign")
    update_name: ClassVar[str] = N_("Move centroids")
    assign_story: ClassVar[str] = N_("Each {row} joined its nearest centroid.")
    update_story: ClassVar[str] = N_("Each centroid moved to the middle of its {rows}.")
    recipe: ClassVar[tuple[Line, ...]] = ()

    options: ClassVar[tuple[str, ...]] = ()
    """The settings that only this algorithm reads."""
    usual_start: ClassVar[str | None] = None
    """The start that the window chooses with it, unless the user has picked one."""
    soft: ClassVar[bool] = False
    """Rows are shared among clusters: it has `responsibilities`, and stops by `tolerance`."""
    maximises: ClassVar[bool] = False
    needs_binary: ClassVar[bool] = False
    euclidean: ClassVar[bool] = False
    """Each row goes to the nearest centre, so the clusters' regions are Voronoi cells."""
    labels_decide: ClassVar[bool] = False
    """While no cluster is empty, an update depends on the labels alone."""

    def __init__(self, data: Sample, settings: Settings) -> None:
        self.data = data
        self.settings = settings

    @classmethod
    def defaults(cls, data: Sample) -> dict[str, Any]:
        """Values for those of its options that the user left unset."""
        return {}

    def initial(self, centres: Floats) -> Parameters:
        """The parameters that a run starts with."""
        return Parameters(centres)

    @abstractmethod
    def assign(self, parameters: Parameters) -> Assignment:
        """Give every row a cluster. `by_chunks` spreads the work over the cores."""

    @abstractmethod
    def update(self, parameters: Parameters, assignment: Assignment) -> Update:
        """Fit the parameters to that assignment."""

    def costs(self, parameters: Parameters, rows: Rows) -> Floats:
        """(k, m) how badly each cluster suits any rows, new ones too. The least wins."""
        return squared_distances(rows[None], parameters.centres[:, None])

    def responsibilities(self, parameters: Parameters, rows: Rows) -> Floats:
        """(k, m) each cluster's share of any rows. A soft algorithm overrides this."""
        winners = self.costs(parameters, rows).argmin(axis=0)
        return np.asarray(np.arange(len(parameters.centres))[:, None] == winners, dtype=np.float64)

    def partition_objective(self, parameters: Parameters, labels: Ints) -> float | None:
        """The objective of a start that comes with labels, where there is such a thing."""
        return None

    def final_notices(self, parameters: Parameters) -> tuple[Notice, ...]:
        """What to say about the fit that a run stopped on."""
        return ()

    def width(self, k: int) -> int:
        """How many values one row needs in an assign's largest array. It sizes the chunks."""
        return k * len(self.data.columns)

    def by_chunks(self, k: int, assign: Callable[[Rows, Ints | None], Assignment]) -> Assignment:
        """Call `assign(rows, their weights)` for each chunk, and add up the results in order."""
        x, weights = self.data.x, self.data.weights
        return self._added_up(
            lambda chunk: assign(x[chunk], None if weights is None else weights[chunk]),
            self.data.chunks(self.width(k)),
        )

    def _added_up(self, assign: Callable[[slice], Assignment], chunks: list[slice]) -> Assignment:
        labels = np.empty(len(self.data), dtype=LABEL)

        def work(chunk: slice) -> tuple[Any, ...]:
            part = assign(chunk)
            labels[chunk] = part.labels
            return part.objective, *part.statistics

        parts = in_order(work, chunks)
        total = next(parts)
        for part in parts:
            total = tuple(a + b for a, b in zip(total, part, strict=True))
        return Assignment(labels, float(total[0]), total[1:])

    def edited(self, old: Parameters, centres: Floats, origins: Sequence[int | None]) -> Parameters:
        """Parameters with centres set by hand. `origins` gives each one's index in `old`.

        A cluster that was there keeps the rest of its parameters; a new one starts afresh.
        """
        fresh = self.initial(centres)
        arrays = {name: array.copy() for name, array in fresh.arrays().items() if name != "centres"}
        for cluster, origin in enumerate(origins):
            if origin is not None and (old.weights is None or old.weights[origin] > 0):
                for name, array in arrays.items():
                    array[cluster] = getattr(old, name)[origin]
        if "weights" in arrays:
            arrays["weights"] /= arrays["weights"].sum()
        return replace(fresh, **arrays)
