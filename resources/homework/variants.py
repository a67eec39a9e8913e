"""Who gets which problem. Each student's own random numbers are tried until a fair one comes."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.chunks import checkpoint, stage
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.options import all_options
from centroidlab.algorithms.base.problems import N_, check_whole
from centroidlab.resources.homework.class_list import MOST_STUDENTS, ClassList, identity
from centroidlab.resources.homework.density import DensityKind
from centroidlab.resources.homework.hierarchy import HierarchyKind
from centroidlab.resources.homework.kind import Kind, Problem, flag
from centroidlab.resources.homework.kmeans import KMeansKind
from centroidlab.resources.homework.mixtures import CoinsKind, GaussianKind

KINDS: dict[str, type[Kind]] = {
    kind.algorithm: kind
    for kind in (KMeansKind, GaussianKind, CoinsKind, HierarchyKind, DensityKind)
}
PILOT_TRIES, PILOT_FAIR = 3000, 6
"""Settings are refused unless so many tries give so many fair problems."""
MOST_TRIES = 100_000
MOST_REPEATS = 20
"""If a student draws so many problems that others have, there are too few to go round."""


class Variant(NamedTuple):
    name: str
    """The student's, or else a number."""
    problem: Problem


class Homework:
    """Making one is quick, and refuses what cannot be met. `variants` does the long work."""

    def __init__(self, given: Mapping[str, Any], students: ClassList | int) -> None:
        """`given` holds keywords of `Run`. `students` is a class list, or how many there are."""
        if (algorithm := given.get("algorithm", "kmeans")) not in KINDS:
            text = N_("There is no homework for “{method}”. Choose from: {choices}.")
            raise InputError(text, method=algorithm, choices=", ".join(KINDS))
        self.kind = KINDS[algorithm](given)
        self.is_named = isinstance(students, ClassList)
        if not isinstance(students, ClassList):
            check_whole("--variants", students, 1, MOST_STUDENTS)
            students = ClassList([str(number + 1) for number in range(students)], [])
        self.names: Sequence[str] = students.names
        self.notes = list(students.notes)
        """What the lecturer should know."""
        pilot = self._fair(np.random.default_rng(0), PILOT_TRIES)
        if len(list(islice(pilot, PILOT_FAIR))) < PILOT_FAIR:
            raise self._too_few()

    @cached_property
    def flags(self) -> str:
        """Those that make the same homework again."""
        kind, options = self.kind, all_options(self.kind.algorithm)
        words = ["--algorithm", kind.algorithm, "--rows", str(kind.rows)]
        for name in (*kind.spans, *kind.options, "seed"):
            if (value := getattr(kind.settings, name)) not in (None, ()):
                text = options[name].written(value) if isinstance(value, tuple) else str(value)
                words += [flag(name), f'"{text}"' if " " in text else text]
        return " ".join(words)

    def variants(self) -> Iterator[Variant]:
        """In the names' order, so that a newcomer at the end never takes another's problem."""
        taken: set[Hashable] = set()
        for done, name in enumerate(self.names):
            with stage(done / len(self.names)):
                problem = self._unused(name, taken)
            yield Variant(name, problem)

    def _unused(self, name: str, taken: set[Hashable]) -> Problem:
        own = int.from_bytes(sha256(identity(name).encode()).digest())
        problems = self._fair(np.random.default_rng([own, self.kind.settings.seed]), MOST_TRIES)
        for repeats, problem in enumerate(islice(problems, MOST_REPEATS)):
            if (essence := self.kind.essence(problem)) not in taken:
                taken.add(essence)
                if repeats and self.is_named:
                    text = _(
                        "“{name}” drew the problem of someone higher in the list, and got another. "
                        "Keep the list in this order, and add newcomers at its end."
                    )
                    self.notes.append(text.format(name=name))
                return problem
        raise self._too_few()

    def _fair(self, random: np.random.Generator, tries: int) -> Iterator[Problem]:
        for _try in range(tries):
            checkpoint()
            if problem := self.kind.attempt(random):
                yield problem

    def _too_few(self) -> InputError:
        text = N_("These settings leave too few problems that are fair and different. {advice}")
        return InputError(text, advice=InputError(self.kind.advice))
