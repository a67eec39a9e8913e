"""Reading the command line's source on a thread, so that a slow one does not hold up the window."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait

from centroidlab.algorithms.base.chunks import Cancelled, checkpoint, watched
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.resources.experiment.experiment import Experiment

LONGEST_WAIT = 1.0
"""Seconds before the window opens without its source. Until then a refusal goes to the terminal."""


class Launch:
    def __init__(self, read: Callable[[], Experiment]) -> None:
        self.builder = SceneBuilder()
        self._fraction: float | None = None
        self._is_cancelled = self._is_late = False
        thread = ThreadPoolExecutor(1, "centroidlab-worker")
        self._experiment = thread.submit(watched(self._hear)(read))
        self._scene = thread.submit(self._build)
        thread.shutdown(wait=False)

    def first_scene(self) -> Scene | None:
        """None if it is not ready in time."""
        self._is_late = not wait([self._scene], LONGEST_WAIT).done
        return None if self._is_late else self._scene.result()

    def experiment(self) -> Experiment:
        """Wait for the reading. On a worker, this passes its progress on and Cancel back."""
        try:
            while not wait([self._experiment], 0.05).done:
                checkpoint(self._fraction)
        except Cancelled:
            self.cancel()
            raise
        return self._experiment.result()

    def cancel(self) -> None:
        self._is_cancelled = True

    def _build(self) -> Scene:
        with watched(self._hear):
            return self.builder.build(self._experiment.result(), LONGEST_WAIT / 4)

    def _hear(self, fraction: float | None) -> None:
        # The window takes over a reading that is late, but builds its own scene.
        if self._is_cancelled or (self._is_late and self._experiment.done()):
            raise Cancelled
        self._fraction = self._fraction if fraction is None else fraction
