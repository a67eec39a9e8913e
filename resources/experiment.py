"""An Experiment is everything that the user has chosen. Widgets hold no other state."""

from dataclasses import dataclass, field

from centroidlab.algorithms import Dataset, Edit, Run, Settings


@dataclass(frozen=True)
class View:
    """How a run is shown. Changing any of this never restarts it."""

    picture: str = ""


@dataclass(frozen=True)
class Experiment:
    dataset: Dataset
    settings: Settings
    source: str = ""
    """The built-in name of the data, if it has one."""
    replay: str = ""
    edits: tuple[Edit, ...] = ()
    position: int = 0
    view: View = field(default_factory=View)

    def run(self) -> Run:
        return Run(self.dataset, self.settings, edits=self.edits)
