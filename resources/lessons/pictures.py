"""The pictures in a lesson's prose."""

import io
import re
from pathlib import Path

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.lessons.folder import file_within
from centroidlab.resources.reading.refusals import naming

LONGEST_SIDE = 1600


def picture_file(folder: Path, name: str) -> Path:
    if re.match(r"[A-Za-z][\w+.-]+:|//", name) or "\0" in name:
        template = N_(
            "“{name}” is an address, and a lesson loads nothing from the network. "
            "Save the picture beside the lesson, and name it there."
        )
        raise InputError(template, name=name[:100])
    path = file_within(folder, name)
    with naming(path.name):
        is_there = path.is_file()
    if not is_there:
        raise InputError(N_("There is no picture “{name}” in the lesson's folder."), name=name)
    return path


def read_picture(folder: Path, name: str) -> bytes:
    """Its pixels alone, as PNG, so that an export carries nothing else that the file held.

    It is put on white, as dark lines on a clear ground would vanish in the dark theme.
    """
    from PIL import Image

    from centroidlab.resources.reading.images.pictures import picture, shrink

    path = picture_file(folder, name)
    with naming(path.name):
        image = picture(path)[0].convert("RGBA")
    image = shrink(image, LONGEST_SIDE)
    paper, file = Image.new("RGB", image.size, "white"), io.BytesIO()
    paper.paste(image, mask=image)
    paper.save(file, "PNG", compress_level=3)
    return file.getvalue()
