"""A Study is a plan for many runs. The terminal and the tabs both carry out the same plan."""

from collections.abc import Iterator
from dataclasses import dataclass

from centroidlab.algorithms import (
    METHODS,
    Dataset,
    Result,
    Settings,
    feature_pairs,
    restarts,
    sweep_k,
)
from centroidlab.algorithms.studies.runs import with_free_k
from centroidlab.resources.experiment.comparison import settings_for_pairs
from centroidlab.resources.experiment.experiment import Experiment

RANDOM_STARTS = ("kmeans++", "points", "partition", "noise", "farthest")


@dataclass(frozen=True)
class Study:
    kind: str
    """`restarts`, `k` or `pairs`."""
    dataset: Dataset
    settings: Settings
    runs: int = 1
    """Seeds for each start, or for each k."""
    k_max: int = 1
    starts: tuple[str, ...] = ()
    """The kinds of start that take turns in restarts. If empty, the settings' own."""

    @property
    def size(self) -> int:
        """How many results there will be. Pairs must name their columns."""
        if self.kind == "pairs":
            d = len(self.settings.columns or ())
            return d * (d - 1) // 2 + (d > 2)
        return self.k_max if self.kind == "k" else self.runs * max(len(self.starts), 1)

    def results(self) -> Iterator[Result]:
        """Nothing is computed, or refused, until the first is asked for."""
        data, settings = self.dataset, self.settings
        if self.kind == "pairs":
            yield from feature_pairs(data, settings)
        elif self.kind == "k":
            yield from sweep_k(data, settings, k_max=self.k_max, runs=self.runs)
        else:
            each = [settings.changed(start=start) for start in self.starts] or [settings]
            for turn in zip(*(restarts(data, one, runs=self.runs) for one in each), strict=True):
                yield from turn


def study_of(experiment: Experiment, resolved: Settings) -> Study | None:
    """The study that the open tab shows, if any. `resolved` are the main run's settings."""
    dataset, view = experiment.dataset, experiment.view
    if view.tab == "restarts":
        usual = METHODS[resolved.algorithm].usual_start
        starts = (*RANDOM_STARTS, usual) if usual else RANDOM_STARTS
        return Study("restarts", dataset, with_free_k(resolved), view.restarts, starts=starts)
    if view.tab == "k":
        settings = with_free_k(resolved)
        if not experiment.start_is_chosen and settings.start != "kmeans":
            # The Data menu chooses poor starts, to show more steps. A sweep needs good ones.
            settings = settings.changed(start="kmeans++")
        return Study("k", dataset, settings, view.k_restarts, view.k_max)
    paired = settings_for_pairs(experiment) if view.tab == "pairs" else None
    return Study("pairs", dataset, paired) if paired else None
