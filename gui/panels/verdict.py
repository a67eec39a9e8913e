"""Over the panes of Compare: whether a student's code agrees with the reference, and where not."""

from dataclasses import replace

from PySide6.QtWidgets import QFrame

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.widgets import button, column, label, row, say, set_role


class VerdictPanel(QFrame):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._headline = label(name="verdict", wrap=True)
        self._detail = label(name="verdict_detail", wrap=True)
        self._hint = label(role="small", wrap=True)
        stop = button(
            _("Stop running my code"),
            "stop_code",
            lambda: controller.commit(lambda now: replace(now, student=None)),
        )
        self.controls = QFrame()
        """These stay out of an exported picture, so the page places them."""
        self.controls.setLayout(line := row(stop, self._hint))
        line.setStretch(1, 1)
        self.setLayout(column(self._headline, self._detail, spacing=2))

    def show_scene(self, scene: Scene) -> None:
        verdict, file = scene.verdict, scene.experiment.student
        self.setVisible(verdict is not None)
        self.controls.setVisible(verdict is not None)
        if verdict is not None and file is not None:
            set_role(self._headline, "done" if verdict.agrees else "wrong")
            self._headline.setText(verdict.headline)
            caption = verdict.caption
            if caption and not scene.is_at_end:
                caption = _("Finish goes to that step.")
            say(self._detail, f"{caption} {verdict.detail}".strip())
            hint = _("“{file}” runs again whenever it is saved.")
            self._hint.setText(hint.format(file=file.path.name))
