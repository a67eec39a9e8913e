"""Feature pairs: a run on every pair of columns, ranked by how each ends, stepping in unison."""

from centroidlab.algorithms import Result
from centroidlab.algorithms.base import limits, numbers
from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.panels.fields import SubsetButton
from centroidlab.gui.panels.readouts import reading
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.widgets import column, label, row
from centroidlab.gui.tabs.gallery import Exhibit, Gallery
from centroidlab.gui.tabs.page import StudyPage
from centroidlab.resources.experiment.comparison import pairable_columns, settings_for_pairs
from centroidlab.resources.report.names import column_list
from centroidlab.resources.report.study_report import ranked


class PairsPage(StudyPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._columns = SubsetButton(_("Columns to pair"), "paired", _("All"), self._choose)
        self._columns.setFixedWidth(130)
        self.gallery = Gallery(self.open_run)
        head = row(label(_("Columns to pair"), "muted"), self._columns, 10, self.status_row)
        self.fill(head, column(self.gallery))

    def set_fade(self, fade: float) -> None:
        self.gallery.set_fade(fade)

    def summary(self) -> str:
        if self.study is None:
            return _("Pairs need a table with two columns or more.")
        order = _("Ranked by final accuracy, then F-value.") * self.scene.main.shows_classes
        return f"{order} {_('The buttons below step them all.')}".strip()

    def show_results(self) -> None:
        scene, settings = self.scene, settings_for_pairs(self.scene.experiment)
        offered = pairable_columns(scene.experiment)[:300]
        chosen = [str(name) for name in settings.columns or ()] if settings else []
        self._columns.display(offered, None if chosen == offered else chosen)
        is_ranked = scene.main.shows_classes and self.is_whole
        results = ranked(self.results) if is_ranked else self.results
        endings: dict[object, Result] = {result.settings.columns: result for result in results}
        places = {columns: place for place, columns in enumerate(endings)}
        frames = sorted(scene.panes, key=lambda f: places.get(f.data.columns, len(places)))
        self.gallery.show_exhibits([_exhibit(f, endings.get(f.data.columns)) for f in frames])

    def _choose(self, columns: list[str] | None) -> None:
        columns = pairable_columns(self.scene.experiment) if columns is None else columns
        if 2 <= len(columns) <= limits.PAIRED_COLUMNS:
            self.controller.set_view(paired=tuple(columns))
        else:
            text = _("Choose from 2 to {most} columns to compare in pairs, not {d:,}.")
            self.controller.refuse(text.format(most=limits.PAIRED_COLUMNS, d=len(columns)))


def _exhibit(frame: Frame, ending: Result | None) -> Exhibit:
    columns, state = frame.data.columns, frame.state
    title = (
        column_list(columns)
        if len(columns) == 2
        else _("All {count} columns").format(count=len(columns))
    )
    detail = f"{_(frame.method.objective_name)} {reading(state, 'objective')}".strip()
    if frame.shows_classes:
        detail = f"{reading(state, 'accuracy')} · F {reading(state, 'f_value')}"
        if ending and ending.scores and not frame.is_at_end:
            final = numbers.percent(ending.scores.accuracy)
            detail += " · " + _("ends at {accuracy}").format(accuracy=final)
    return Exhibit(frame, frame.settings, title, detail)
