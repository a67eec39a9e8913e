"""Pictures for the command line, drawn with no window and no display."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

from centroidlab.algorithms import Result
from centroidlab.gui.app import application
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.resources.experiment.comparison import rivals_of
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.experiment.study import Study, study_of
from centroidlab.resources.files import write_bytes
from centroidlab.resources.report.terminal import Computed, Output


def web_page(builder: SceneBuilder, experiment: Experiment, title: str = "") -> str:
    from centroidlab.gui.export.web.page import WebPage, shots

    page = WebPage(title=title)
    try:
        for shot in shots(builder, experiment):
            page.add(shot)
        return page.html()
    finally:
        page.discard()


def save_pictures(experiment: Experiment, output: Output, study: Study | None = None) -> Computed:
    """Draws a study, or else the experiment's tab. Each run is computed once, for all the files."""
    application(needs_screen=False)  # First, as it explains why Qt cannot be imported.
    from centroidlab.gui.export.figure_folder import FigureFolder
    from centroidlab.gui.export.pictures import film_for, is_film
    from centroidlab.gui.export.steps import chosen_steps, every_step

    builder, figure = SceneBuilder(), output.figure
    whole, experiment = experiment, replace(experiment, lesson=None)
    scene = builder.build(experiment)
    run, *rivals = builder.runs
    if study is None and output.files:
        study = study_of(experiment, scene.main.settings)
    if rivals and experiment.view.tab == "pairs" and len(rivals) == len(rivals_of(experiment)):
        results = [Result.of(rival) for rival in rivals]  # None failed, so the scene has them all.
    else:
        results = list(study.results()) if study else []
    finished = (study, results) if study else None
    for path in output.files:
        if path.suffix.lower() == ".html":
            write_bytes(path, web_page(builder, whole, figure.title).encode())
            continue
        is_chosen = figure.is_one_page or is_film(path, figure, experiment)
        scenes = chosen_steps(builder, experiment, figure) if is_chosen else [scene]
        film = film_for(path, figure, scene, finished)
        try:
            with ThreadPoolExecutor(1) as thread:  # It encodes a step while the next is drawn.
                encoding = thread.submit(lambda: None)
                for step in scenes:
                    chore = film.add(step)
                    encoding.result()
                    encoding = thread.submit(chore)
                encoding.result()
            film.end()()
        finally:
            film.discard()
    if output.figures is not None:
        with closing(FigureFolder(output.figures)) as folder:
            for step in every_step(builder, experiment.viewed(tab="run")):
                folder.take(step)
    return run, results
