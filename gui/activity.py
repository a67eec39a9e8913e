"""Of all the work that is under way, which the progress bar shows and Cancel stops."""

from dataclasses import dataclass

from centroidlab.gui.controller import Controller
from centroidlab.gui.keeping import Keeping
from centroidlab.gui.panels.toast import Progress
from centroidlab.gui.player import Player
from centroidlab.gui.saving import Saving
from centroidlab.resources.experiment import END
from centroidlab.resources.language import _


@dataclass(frozen=True)
class Activity:
    """A save comes first, then an export, then the run. A study shows its own progress."""

    controller: Controller
    player: Player
    keeping: Keeping
    saving: Saving

    def progress(self) -> Progress | None:
        controller = self.controller
        if self.keeping.worker.is_busy:
            return _("Saving…"), self.keeping.worker.fraction
        if self.saving.worker.is_busy:
            return _("Exporting…"), self.saving.worker.fraction
        if not controller.is_working:
            return None
        if controller.is_opening:
            return _("Opening…"), controller.worker.fraction
        frame = controller.scene.longest
        reached, limit = frame.state.iteration, frame.settings.iterations
        if controller.settled.position == END and reached:
            text = _("Iteration {number:,} of at most {limit:,}")
            return text.format(number=reached, limit=limit), reached / limit
        return _("Working…"), controller.worker.fraction

    def cancel(self) -> None:
        self.player.pause()
        if self.keeping.worker.is_busy:
            self.keeping.worker.cancel()
        elif self.saving.worker.is_busy:
            self.saving.cancel()
        else:
            self.controller.cancel()
