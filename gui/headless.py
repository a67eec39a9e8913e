"""Pictures for the command line, drawn with no window and no display."""

from centroidlab.gui.app import application
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.report.terminal import Output


def save_pictures(experiment: Experiment, output: Output) -> None:
    application(needs_screen=False)  # First, as it explains why Qt cannot be imported.
    from centroidlab.gui.export.figure_folder import FigureFolder
    from centroidlab.gui.export.pictures import USUAL_SIZE, every_step, export_picture

    for path in output.files:
        export_picture(experiment, path, output.size or USUAL_SIZE)
    if output.figures is not None:
        folder = FigureFolder(output.figures)
        for scene in every_step(experiment):
            folder.take(scene)
        folder.close()
