"""Chooses the one running job that the progress bar shows and that Cancel stops."""

from dataclasses import dataclass

from centroidlab.algorithms.base.language import _
from centroidlab.gui.commands.export import Exporting
from centroidlab.gui.commands.save import Saving
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.player import Player
from centroidlab.gui.panels.toast import Progress
from centroidlab.resources.experiment.experiment import END


@dataclass(frozen=True)
class Activity:
    """A save comes first, then an export, then the run. A study shows its own progress."""

    controller: Controller
    player: Player
    saving: Saving
    exporting: Exporting

    def progress(self) -> Progress | None:
        controller = self.controller
        if self.saving.worker.is_busy:
            return _("Saving…"), self.saving.worker.fraction
        if self.exporting.worker.is_busy:
            return _("Exporting…"), self.exporting.worker.fraction
        if not controller.is_working:
            return None
        if controller.is_opening:
            return _("Opening…"), controller.worker.fraction
        frame = controller.scene.longest
        reached, limit = frame.state.iteration, frame.settings.iterations
        if controller.settled.position == END and reached and limit:
            text = _("Iteration {number:,} of at most {limit:,}")
            return text.format(number=reached, limit=limit), reached / limit
        if controller.is_catching_up and 0 < (wanted := controller.settled.position) < END:
            shown = min(controller.scene.experiment.position, wanted)
            text = _("Step {number:,} of {total:,}")
            return text.format(number=shown, total=wanted), shown / wanted
        return _("Working…"), controller.worker.fraction

    def cancel(self) -> None:
        self.player.pause()
        if self.saving.worker.is_busy:
            self.saving.cancel()
        elif self.exporting.worker.is_busy:
            self.exporting.cancel()
        else:
            self.controller.cancel()
