"""EM for a mixture. This is the one loop; a family supplies its density and its M-step."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints, Rows, first_true, spread_over
from centroidlab.algorithms.base.chunks import slices
from centroidlab.algorithms.base.problems import N_, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.core.method import Assignment, Line, Method, Parameters, Update
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.sparse import Sparse

UNDERFLOW = -745.13
"""The logarithm below which a float64 becomes 0."""

STOP_LINE = Line("stop", N_("Stop if the log-likelihood has settled"))


class Density(ABC):
    """A family's k densities, made ready for one set of parameters."""

    @abstractmethod
    def features(self, rows: Rows | Sparse) -> Any:
        """The rows in the form that both of the other methods take."""

    @abstractmethod
    def log_density(self, features: Any) -> Floats:
        """(k, m)"""

    @abstractmethod
    def moments(self, features: Any, shares: Floats) -> tuple[Floats, ...]:
        """The sums that the M-step needs, with (k, m) `shares` as the rows' weights."""

    def gathered(self, moments: tuple[Floats, ...]) -> tuple[Floats, ...]:
        """The moments of all chunks together, in the form that the M-step takes: k of each."""
        return moments


def normalise(log_joint: Floats) -> tuple[Floats, Floats, Ints]:
    """(k, m) log(weight × density) → responsibilities, each row's log-likelihood, labels.

    A row that is impossible in every cluster gets no shares, -inf and label 0. The argument is
    used up.
    """
    top = log_joint.max(axis=0)
    labels = first_true(log_joint == top)
    if top.min() == -np.inf:
        impossible = top == -np.inf
        log_joint[:, impossible] = 0
        shares, likelihood, _ = normalise(log_joint)
        shares[:, impossible], likelihood[impossible] = 0, -np.inf
        return shares, likelihood, labels
    log_joint -= top
    shares = _exp(log_joint)
    total = shares.sum(axis=0)
    shares *= 1 / total
    return shares, top + np.log(total), labels


def _exp(logs: Floats) -> Floats:
    """In place. Below -512 exp is several times slower, so there it is exp(x / 2) squared."""
    lowest = logs.min()
    if lowest > -512:
        return np.exp(logs, out=logs)
    logs *= 0.5
    if lowest < -1024:
        logs.clip(-500, 0, out=logs)
    return np.square(np.exp(logs, out=logs), out=logs)


class Mixture(Method):
    objective_name = N_("Log-likelihood")
    objective_help = N_(
        "The logarithm of the probability (or density) that the mixture gives to all rows "
        "together. EM raises it."
    )
    assign_name = N_("E-step")
    update_name = N_("M-step")
    assign_story = N_("Each {row} was shared among the clusters by how well they explain it.")
    update_story = N_("Each cluster was fitted again to its share of the {rows}.")
    soft = True
    maximises = True

    def __init__(self, data: Sample, settings: Settings) -> None:
        super().__init__(data, settings)
        self._ready: tuple[Parameters, Density] | None = None
        self._sparse: dict[int, Sparse] = {}

    @abstractmethod
    def prepare(self, parameters: Parameters) -> Density:
        """The family's densities under these parameters."""

    @abstractmethod
    def maximise(self, old: Parameters, sizes: Floats, moments: tuple[Floats, ...]) -> Update:
        """The M-step for all but the weights, given only the components that are not empty."""

    @abstractmethod
    def free_parameters(self, k: int) -> int:
        """How many numbers a fit chooses, for BIC and AIC."""

    @abstractmethod
    def generate(self, parameters: Parameters, cluster: int, count: int, seed: int) -> Floats:
        """(count, d) new rows drawn from one component."""

    def sparse_form(self, k: int) -> type[Sparse] | None:
        """A form of the data's chunks that the family's densities also take, where one pays."""
        return None

    def assign(self, parameters: Parameters) -> Assignment:
        data, k = self.data, len(parameters.centres)
        density, form = self._density(parameters), self.sparse_form(k)

        def expect(chunk: slice) -> Assignment:
            if form and chunk.start not in self._sparse:
                self._sparse[chunk.start] = form(data.x[chunk])
            features = density.features(self._sparse[chunk.start] if form else data.x[chunk])
            log_joint = self._weighted(parameters, density.log_density(features))
            shares, likelihood, labels = normalise(log_joint)
            impossible = np.flatnonzero(likelihood == -np.inf)
            likelihood[impossible] = 0
            if data.weights is not None:
                shares *= data.weights[chunk]
                likelihood *= data.weights[chunk]
            statistics = len(impossible), shares.sum(axis=1), *density.moments(features, shares)
            return Assignment(labels, likelihood.sum(), statistics)

        chunks = slices(len(data), form.chunk_rows) if form else data.chunks(self.width(k))
        found = self._added_up(expect, chunks)
        lost, sizes, *moments = found.statistics
        notices = (Notice("impossible", {"count": int(lost)}),) if lost else ()
        statistics = sizes, *density.gathered(tuple(moments))
        return Assignment(found.labels, found.objective, statistics, notices)

    def update(self, parameters: Parameters, assignment: Assignment) -> Update:
        sizes, *moments = assignment.statistics
        live = sizes > 1e-290  # Below this, a share has too few digits left to divide by.
        old = Parameters(**{name: array[live] for name, array in parameters.arrays().items()})
        fit = self.maximise(old, sizes[live], tuple(moment[live] for moment in moments))
        # An empty component keeps its parameters, at weight 0.
        arrays = {name: array.copy() for name, array in parameters.arrays().items()}
        arrays["weights"] = np.where(live, sizes / self.data.total, 0)
        for name, array in fit.parameters.arrays().items():
            arrays[name][live] = array
        notices = [notice.renumbered(np.flatnonzero(live).tolist()) for notice in fit.notices]
        if empty := tuple(np.flatnonzero(~live).tolist()):
            notices.append(Notice("empty-weightless", {"clusters": empty}))
        return Update(Parameters(**arrays), None, tuple(notices))

    def log_densities(self, parameters: Parameters, rows: Rows) -> Floats:
        """(k, m), before the weights."""
        density = self._density(parameters)
        return density.log_density(density.features(rows))

    def costs(self, parameters: Parameters, rows: Rows) -> Floats:
        return -self._weighted(parameters, self.log_densities(parameters, rows))

    def responsibilities(self, parameters: Parameters, rows: Rows) -> Floats:
        return normalise(self._weighted(parameters, self.log_densities(parameters, rows)))[0]

    def final_notices(self, parameters: Parameters) -> tuple[Notice, ...]:
        """Two components are twins if they give their own rows nearly the same density."""
        rows = self.data.x[spread_over(len(self.data), 128)]
        logs = np.maximum(self.log_densities(parameters, rows), -1e100)
        shares = self.responsibilities(parameters, rows)
        live = np.flatnonzero(shares.sum(axis=1) > 1e-3)
        logs, shares = logs[live], shares[live] / shares[live].sum(axis=1, keepdims=True)
        gaps = np.array([abs(logs - log) @ share for log, share in zip(logs, shares, strict=True)])
        alike = (gaps < 0.2) & (gaps.T < 0.2) & ~np.eye(len(live), dtype=bool)
        if not alike.any():
            return ()
        return (Notice("twins", {"clusters": tuple(live[alike.any(axis=1)].tolist())}),)

    def _density(self, parameters: Parameters) -> Density:
        ready = self._ready
        if ready is None or ready[0] is not parameters:
            ready = self._ready = parameters, self.prepare(parameters)
        return ready[1]

    def _weighted(self, parameters: Parameters, log_density: Floats) -> Floats:
        assert parameters.weights is not None
        with np.errstate(divide="ignore"):
            log_density += np.log(parameters.weights)[:, None]
        if self.settings.underflow:
            log_density[log_density < UNDERFLOW] = -np.inf
        return log_density
