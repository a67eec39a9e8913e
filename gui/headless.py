"""Pictures for the command line, drawn with no window and no display."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

from centroidlab.algorithms import Result
from centroidlab.gui.app import application
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.resources.experiment.experiment import END, Experiment
from centroidlab.resources.experiment.study import Study, study_of
from centroidlab.resources.report.exports import has_steps
from centroidlab.resources.report.terminal import Ending, Output


def save_pictures(
    experiment: Experiment, output: Output, finished: tuple[Study, Sequence[Result]] | None = None
) -> Ending | None:
    """Draws a `finished` study, or else the experiment's tab, and then returns its run's ending.

    All the files share one builder, so each run is computed once.
    """
    application(needs_screen=False)  # First, as it explains why Qt cannot be imported.
    from centroidlab.gui.export.figure_folder import FigureFolder
    from centroidlab.gui.export.pictures import FILMS, USUAL_SIZE, every_step, still
    from centroidlab.gui.export.tab_slide import slide_for

    builder, size, is_of_run = SceneBuilder(), output.size or USUAL_SIZE, finished is None
    experiment = replace(experiment, lesson=None)
    scene = builder.build(experiment)
    if is_of_run and output.files and (study := study_of(experiment, scene.main.settings)):
        finished = study, list(study.results())
    for path in output.files:
        if (kind := FILMS.get(path.suffix.lower())) and has_steps(experiment):
            film = kind(path, slide_for(scene, finished))
            try:
                with ThreadPoolExecutor(1) as thread:  # It encodes a step while the next is drawn.
                    encoding = thread.submit(lambda: None)
                    for step in every_step(builder, experiment):
                        chore = film.add(step)
                        encoding.result()
                        encoding = thread.submit(chore)
                    encoding.result()
                film.end()()
            finally:
                film.discard()
        else:
            slide = slide_for(scene, finished, size[0] / size[1])
            try:
                slide.show_scene(scene)
                still(slide, path, size)()
            finally:
                slide.discard()
    alone = experiment.viewed(tab="run").at(END)
    if output.figures is not None:
        with closing(FigureFolder(output.figures)) as folder:
            for step in every_step(builder, alone):
                folder.take(step)
    last = builder.build(alone).main if is_of_run else None
    return (last.state, last.steps) if last else None
