"""Choose k: the elbow, the silhouette, and for EM, BIC and AIC."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QWidget

from centroidlab.algorithms import criterion_picks
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.studies.results import picks_at_limit
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.panels.chart import Chart, Mark, Series
from centroidlab.gui.style.text_table import TextTable
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import Count, column, label, panel, row, tip
from centroidlab.gui.tabs.page import StudyPage
from centroidlab.gui.tabs.silhouettes import Silhouettes
from centroidlab.resources.report.study_report import CRITERIA, k_summary, study_table


class ChooseKPage(StudyPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._most = Count(_("Largest k"), "k_max", 2, 100, self._choose_most)
        self._chosen = Count(_("Silhouettes for k"), "silhouette_k", 1, 100, self._choose_k)
        self.charts = {name: Chart(f"{name}_chart", _(CRITERIA[name].name)) for name in CRITERIA}
        self.silhouettes, self.table = (
            Silhouettes(),
            TextTable("k_table", _("The best run for each k")),
        )
        self.table.setSelectionBehavior(self.table.SelectionBehavior.SelectRows)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.clicked.connect(self._open)
        self.table.activated.connect(self._open)
        self._titles: dict[str, QLabel] = {}
        self._holders: dict[str, QWidget] = {}
        charts = row(spacing=18)
        for name, chart in self.charts.items():
            chart.x_title, chart.counts = "k", True
            chart.setToolTip(tip(_(CRITERIA[name].meaning)))
            chart.clicked.connect(self._choose_k)
            self._titles[name] = label(_(CRITERIA[name].name), "title")
            self._holders[name] = panel(column(self._titles[name], chart))
            charts.addWidget(self._holders[name], 1)
        lower = QGridLayout()
        lower.setHorizontalSpacing(18)
        lower.addLayout(row(label(_("Silhouettes for k"), "title"), self._chosen, None), 0, 0)
        hint = label(_("Click one to open it."), "small", "hint")
        lower.addLayout(row(label(_("The best run for each k"), "title"), hint, None), 0, 1)
        for place, (part, share) in enumerate(((self.silhouettes, 1), (self.table, 3))):
            lower.addWidget(part, 1, place)
            lower.setColumnStretch(place, share)
        box = column(charts, lower, spacing=12)
        box.setStretchFactor(charts, 4)
        box.setStretchFactor(lower, 6)
        self.fill(row(label(_("Largest k"), "muted"), self._most, 10, self.status_row), box)

    def summary(self) -> str:
        return k_summary(
            self.results, self.study.runs if self.study else 0, len(self.scene.main.data)
        )

    def show_results(self) -> None:
        frame, judged = self.scene.main, self.results if self.is_whole else []
        picks, at_limit = criterion_picks(judged), picks_at_limit(judged)
        self._most.display(frame.view.k_max)
        self._titles["elbow"].setText(_(frame.method.objective_name))
        for name, chart in self.charts.items():
            field = "objective" if name == "elbow" else name
            values = {r.settings.k or 0: getattr(r, field) for r in self.results}
            points = [(k, value) for k, value in values.items() if value is not None]
            words = _("elbow: k = {k}") if name == "elbow" else _("best: k = {k}")
            words = _("no best k up to {k}") if name in at_limit else words
            marks = [Mark(k, values[k], words.format(k=k))] if (k := picks.get(name)) else []
            chart.plot([Series(points, theme().accent)], marks)
            is_due = name == "silhouette" or (name == "elbow" and frame.method.objective_name)
            self._holders[name].setVisible(bool(is_due or points))
        chosen = frame.view.silhouette_k or picks.get("silhouette", 2)
        self._chosen.display(chosen)
        self.silhouettes.show_result(
            next((r for r in self.results if r.settings.k == chosen), None)
        )
        header, *lines = study_table(self.results, "k", frame.shows_classes)
        self.table.show_lines(header, len(lines), lines.__getitem__)

    def _open(self, index: QModelIndex) -> None:
        self.open_run(self.results[index.row()].settings)

    def _choose_most(self, k: int) -> None:
        self.controller.set_view(k_max=k)

    def _choose_k(self, k: float, *unused: float) -> None:
        self.controller.set_view(silhouette_k=int(k))
