"""Restarts: many seeds for each kind of start, and the different fits that they end in."""

from dataclasses import replace

from centroidlab.algorithms import Optimum, Result, Settings, distinct_optima
from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _, ngettext
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.panels.chart import Chart, Mark, Series
from centroidlab.gui.panels.fields import CountChoice
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import column, label, panel, row
from centroidlab.gui.tabs.gallery import Exhibit, Gallery
from centroidlab.gui.tabs.page import StudyPage
from centroidlab.gui.tabs.spread import Spread
from centroidlab.resources.experiment.experiment import END, Experiment, View
from centroidlab.resources.report.study_report import restarts_summary

PICTURES = 8


class RestartsPage(StudyPage):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._painter = Worker(self)
        self._is_painting = False
        self._pictures: dict[tuple[object, View, Settings], Frame] = {}
        self._runs = CountChoice(_("Seeds for each start"), "runs", self._choose_runs)
        self._runs.setFixedWidth(90)
        self.spread, self.gallery = Spread(), Gallery(self.open_run)
        self.spread.chosen.connect(lambda result: self.open_run(result.settings))
        self._cloud = Chart("cloud", _("Accuracy against the objective"))
        self._cloud.x_text, self._cloud.y_text = numbers.number, numbers.percent
        self._cloud.clicked.connect(self._open_nearest)
        self._spread_title, self._gallery_title = label(role="title"), label(role="title")
        self._cloud_panel = panel(
            column(label(_("Accuracy against the objective"), "title"), self._cloud)
        )
        charts = row(panel(column(self._spread_title, self.spread)), self._cloud_panel, spacing=24)
        charts.setStretch(0, 5)
        charts.setStretch(1, 4)
        head = row(label(_("Seeds for each start"), "muted"), self._runs, 10, self.status_row)
        box = column(charts, self._gallery_title, self.gallery)
        box.setStretchFactor(charts, 2)
        box.setStretchFactor(self.gallery, 4)
        self.fill(head, box)

    @property
    def is_ready(self) -> bool:
        return self.is_whole and not self._is_painting

    def give_up(self) -> None:
        super().give_up()
        self._painter.cancel()
        self._is_painting = False

    def summary(self) -> str:
        return restarts_summary(self.results, self.scene.main.shows_classes)

    def show_results(self) -> None:
        frame = self.scene.main
        self._runs.offer_counts((20, 50, 200, 500, 1000), (None, _("Usual")), frame.view.restarts)
        by_start: dict[str, list[Result]] = {}
        for result in self.results:
            by_start.setdefault(result.settings.start, []).append(result)
        name = _(frame.method.objective_name)
        self._spread_title.setText(_("{objective} at the end, by start").format(objective=name))
        self.spread.show_results(by_start)
        self._cloud.x_title = name
        self._cloud_panel.setVisible(frame.shows_classes)
        self._show_cloud()
        self._show_optima()

    def _scored(self) -> dict[tuple[float, float], Result]:
        return {(r.objective or 0.0, r.scores.accuracy): r for r in self.results if r.scores}

    def _show_cloud(self) -> None:
        scored, marks = self._scored(), []
        if scored and self.is_whole:
            fittest = min(scored, key=lambda point: scored[point].loss)
            truest = max(scored, key=lambda point: point[1])
            marks.append(Mark(*fittest, _("best fit")))
            if truest[1] > fittest[1]:
                marks.append(Mark(*truest, _("most accurate")))
        self._cloud.plot([Series(list(scored), theme().accent, joined=False)], marks)

    def _open_nearest(self, objective: float, accuracy: float) -> None:
        self.open_run(self._scored()[objective, accuracy].settings)

    def _show_optima(self) -> None:
        """Each picture takes a run of its own, so they too fill in one at a time."""
        experiment, main = self.scene.experiment, self.scene.main
        view = replace(
            View(),
            picture="" if main.picture in ("tiles", "photo") else "scatter",
            across=main.view.across,
            up=main.view.up,
            show_classes=main.view.show_classes,
            trails=False,
            member_count=0,
        )
        optima = distinct_optima(self.results)
        title = _("The different endings, best first")
        if len(optima) > PICTURES:
            title = _("The best {count} of the different endings").format(count=PICTURES)
        self._gallery_title.setText(title if self.is_whole else _("The best endings so far"))
        keys = {
            (experiment.dataset, view, optimum.best.settings): optimum
            for optimum in optima[:PICTURES]
        }
        self._pictures = {key: frame for key, frame in self._pictures.items() if key in keys}
        ready = [
            (self._pictures[key], optimum) for key, optimum in keys.items() if key in self._pictures
        ]
        self.gallery.show_exhibits([self._exhibit(*each) for each in ready])
        missing = next((key for key in keys if key not in self._pictures), None)
        is_wanted = (self.is_running or self.is_whole) and self.isVisible()
        if missing is not None and is_wanted and not self._is_painting:
            self._is_painting = True
            wanted = Experiment(experiment.dataset, missing[2], position=END, view=view)

            def keep(scene: Scene) -> None:
                self._pictures[missing], self._is_painting = scene.main, False
                self._show_optima()

            self._painter.submit(Job(lambda: SceneBuilder().build(wanted), keep, self._fail))

    def _exhibit(self, frame: Frame, optimum: Optimum) -> Exhibit:
        best = optimum.best
        times = ngettext("{count:,} run", "{count:,} runs", optimum.count).format(
            count=optimum.count
        )
        title = f"{times} ({numbers.percent(optimum.count / len(self.results))})"
        parts = [numbers.number(best.objective, 5)]
        parts += [numbers.percent(frame.scores.accuracy)] if frame.scores else []
        parts += [_("collapsed")] * best.collapsed
        return Exhibit(frame, best.settings, title, " · ".join(parts))

    def _choose_runs(self, runs: object) -> None:
        self.controller.set_view(restarts=View.restarts if runs is None else runs)
