"""Making a figure or a film while the window stays live."""

from collections.abc import Callable, Iterator
from typing import Any

from centroidlab.algorithms import InputError
from centroidlab.gui.control.worker import Job, Worker

Chore = Callable[[], None]


def take_turns(
    worker: Worker,
    scenes: Iterator[Any],
    draw: Callable[[Any], Chore | None],
    done: Callable[[], None],
    failed: Callable[[Exception], None],
    chore: Chore | None = None,
) -> None:
    """The worker computes each scene and the GUI thread draws it, turn by turn.

    `draw` may return a chore, such as encoding, which the worker does before its next scene.
    """

    def next_scene() -> Any:
        if chore is not None:
            chore()
        return next(scenes, None)

    def take(scene: Any) -> None:
        try:
            if scene is None:
                done()
            else:
                take_turns(worker, scenes, draw, done, failed, draw(scene))
        except InputError as error:
            failed(error)

    worker.submit(Job(next_scene, take, failed))
