"""A folder where each iteration's picture lands by itself, with a log."""

import re
from pathlib import Path

from centroidlab.gui.export.pictures import write_png
from centroidlab.gui.export.slide import Slide, image_of
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.resources.experiment.choices import shows_majority_scores
from centroidlab.resources.experiment.experiment import END, Experiment
from centroidlab.resources.files import make_folder, write_bytes
from centroidlab.resources.report.printout import run_text

WIDTH = 1280


class FigureFolder:
    """Each run gets the next free number, so nothing in the folder is ever overwritten."""

    def __init__(self, folder: Path) -> None:
        make_folder(folder)
        self.folder = folder
        self._slide = Slide()
        self._run: tuple[object, ...] = ()
        self._seen = -1
        self._start: Frame | None = None
        self._prefix = ""

    def next_needed(self, experiment: Experiment) -> int:
        """The position that must be shown before any later one."""
        if experiment.view.tab != "run":
            return END
        return self._seen + 1 if _run_of(experiment) == self._run else 0

    def take(self, scene: Scene) -> None:
        experiment, frame = scene.experiment, scene.main
        if experiment.view.tab != "run" or experiment.position != self.next_needed(experiment):
            return
        self._run, self._seen = _run_of(experiment), experiment.position
        if experiment.position == 0:
            self._start = frame  # It waits for a step, so that trying out settings saves nothing.
            return
        if self._start is not None:
            start, self._start, self._prefix = self._start, None, self._free_prefix()
            self._save(start)
        if frame.state.is_traced:
            self._save(frame)
            log = run_text(frame.state, frame.steps, shows_majority_scores(experiment))
            write_bytes(self.folder / f"{self._prefix}-log.txt", f"{log}\n".encode())

    def close(self) -> None:
        self._slide.deleteLater()

    def _free_prefix(self) -> str:
        found = (re.match(r"run-(\d+)-", path.name) for path in self.folder.glob("run-*"))
        return f"run-{max((int(match[1]) for match in found if match), default=0) + 1:02}"

    def _save(self, frame: Frame) -> None:
        state = frame.state
        name = f"{self._prefix}-iteration-{state.iteration:03}"
        name += f"-edit-{state.position}" * (state.phase == "edit")
        self._slide.show_frame(frame)
        write_png(image_of(self._slide, WIDTH), self.folder / f"{name}.png")


def _run_of(experiment: Experiment) -> tuple[object, ...]:
    return experiment.run_key, experiment.edits
