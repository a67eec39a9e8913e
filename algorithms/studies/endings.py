"""Runs of which only the end is wanted. They keep no history, and can go side by side."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b
from itertools import islice
from math import inf

from centroidlab.algorithms.base.chunks import for_each, slices
from centroidlab.algorithms.base.problems import InputError, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.centroids import Assignment, CentroidMethod
from centroidlab.algorithms.core.method import method_named
from centroidlab.algorithms.core.steps import Snapshot, Start, Step
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.em import Mixture
from centroidlab.algorithms.evaluation.scores import Tally
from centroidlab.algorithms.fast.repeats import STUDIED, batches_at_once
from centroidlab.algorithms.starts import choose_start
from centroidlab.algorithms.stepping.preparation import resolved, sample_for
from centroidlab.algorithms.stepping.run import Run, for_kmeans_start, stop_at
from centroidlab.algorithms.studies.results import Result

MOST_KNOWN = 100_000


def endings(jobs: Iterable[tuple[Dataset | Sample, Settings]]) -> Iterator[Result]:
    """How each run ends, in order. All have the same rows, method and k.

    A sample comes with its settings resolved, and all runs on it share what they find out.
    """
    attempts = (_Attempt(*job) for job in jobs)
    begun = deque(islice(attempts, 1))
    going, together, batches = list(begun), 1, 1
    while begun:
        for_each(_iterate, [going[batch] for batch in slices(len(going), together)])
        if going := [attempt for attempt in going if attempt.result is None]:
            together = going[0].method.runs_at_once
            batches = batches_at_once(going[0].method.data) if together > 1 else 1
        while begun and (result := begun[0].result):
            begun.popleft()
            yield result
        new = list(islice(attempts, max(together * batches - len(going), 0)))
        begun += new
        going += new


def _iterate(batch: list["_Attempt"]) -> None:
    """Each run makes its own update, and then one assign serves them all."""
    for attempt in batch:
        try:
            attempt.update()
        except InputError as error:
            attempt.result = Result(attempt.settings, error=error)
    if going := [attempt for attempt in batch if attempt.result is None]:
        found = going[0].method.assign_all([(run.method, run.now.parameters) for run in going])
        for attempt, assignment in zip(going, found, strict=True):
            attempt.take(assignment)


def _known(sample: Sample) -> dict[object, tuple[Result, int, int]]:
    """From a state to the run that converged from it, the iterations that this took, and how many
    of that run's notices came before the state."""
    return {}


class _Attempt:
    method: CentroidMethod
    result: Result | None = None

    def __init__(self, source: Dataset | Sample, settings: Settings) -> None:
        self._source, self.settings = source, settings
        self._steps: list[Step] = []
        self._notices: list[Notice] = []
        self._passed: dict[object, tuple[int, int]] = {}
        """From each state that it has been in to its iterations and notices until then."""

    def _begin(self) -> None:
        sample, kind = self._source, method_named(self.settings.algorithm)
        if isinstance(sample, Dataset):
            sample = sample_for(sample, self.settings)
            self.settings = resolved(sample, self.settings)
        sample.check_clusters(self.settings.k or 1)  # A sweep changes k after resolving.
        STUDIED.add(sample)
        # Only a method that keeps the usual turns of assign and update can be stepped from here.
        if issubclass(kind, CentroidMethod) and kind.next in (CentroidMethod.next, Mixture.next):
            self.method = kind(sample, self.settings)
            self._reach(self.method.first(self._start), None)
        else:
            self.result = Result.of(Run(sample, self.settings))

    def _start(self) -> Start:
        sample = self.method.data
        if self.settings.start != "kmeans":
            return choose_start(sample, self.settings)
        (result,) = endings([(sample, resolved(sample, for_kmeans_start(sample, self.settings)))])
        return Start(result.parameters.centres)

    def update(self) -> None:
        if not self._steps:
            return self._begin()
        last, (parameters, notices) = self.now, self.method.update(self.now)
        now = Snapshot(
            "update", last.ids, parameters, last.labels, None, notices, position=len(self._steps)
        )
        self._reach(now, self._steps[-1].changed)

    def take(self, found: Assignment) -> None:
        last, method, steps = self.now, self.method, self._steps
        (labels, objective, notices, _), given = found, last.parameters
        now = Snapshot(
            "assign", last.ids, given, labels, objective, notices, given, found, len(steps)
        )
        self._reach(now, len(labels) if last.labels is None else int((labels != last.labels).sum()))
        if stop := stop_at(method, steps, now):
            final, tally = (
                method.final_notices(steps, now),
                Tally.of(method.data, labels, len(now.ids)),
            )
            collapsed = any(notice.code == "collapsed" for notice in final)
            end = objective, steps[-1].iteration, stop, tally.scores, tally.sizes, given
            self._end(Result(self.settings, *end, collapsed, (*self._notices, *final)))
        elif future := method.future_key(now):
            digest = blake2b(future, digest_size=16).digest()
            self._meet((type(method), self.settings.options, digest), steps[-1].iteration)

    def _reach(self, now: Snapshot, changed: int | None) -> None:
        """The stop rule reads these steps. They have no tally, and an update's has no objective."""
        self.now, place = now, (now.position, (now.position + 1) // 2, now.phase, now.ids)
        self._notices += now.notices
        is_assign = now.phase == "assign"
        self._steps.append(
            Step(*place, now.objective, is_assign, changed, None, now.notices, None, 0)
        )

    def _meet(self, key: object, iteration: int) -> None:
        """Restarts that meet have the same future, so only the first to arrive computes it."""
        self._passed[key] = iteration, len(self._notices)
        ending, remaining, told = self.method.data.derived(_known).get(key, (None, 0, 0))
        if ending and (total := iteration + remaining) <= (self.settings.iterations or inf):
            notices = (*self._notices, *ending.notices[told:])
            self._end(replace(ending, settings=self.settings, iterations=total, notices=notices))

    def _end(self, result: Result) -> None:
        self.result, known = result, self.method.data.derived(_known)
        if result.stop == "converged" and result.iterations and len(known) < MOST_KNOWN:
            for key, (at, told) in self._passed.items():
                known[key] = result, result.iterations - at, told
