"""A GIF shows what was drawn, and a PDF holds shapes."""

import io

import numpy as np
from PIL import Image, ImageSequence

from centroidlab.gui.export.gif import GifEncoder
from centroidlab.main import main


def frames_of(file):
    with Image.open(file) as gif:
        return [
            (np.asarray(frame.convert("RGB")).astype(int), frame.info["duration"])
            for frame in ImageSequence.Iterator(gif)
        ]


def test_a_gif_keeps_flat_colours_exactly_and_the_rest_nearly():
    rng, encoder = np.random.default_rng(0), GifEncoder()
    flat = np.full((60, 80, 4), (250, 240, 230, 255), np.uint8)
    speckled = flat.copy()
    speckled[10:30, 25:70, :3] = rng.integers(90, 190, (20, 45, 3))
    pictures = [flat, speckled, speckled, flat]
    encoder.add((each.view("<u4")[:, :, 0], 100 + 10 * i) for i, each in enumerate(pictures))
    shown, durations = zip(*frames_of(io.BytesIO(encoder.end())), strict=True)
    assert durations == (100, 110, 120, 130)
    errors = [abs(a - b[:, :, 2::-1]).max() for a, b in zip(shown, pictures, strict=True)]
    assert errors[0] == errors[3] == 0
    assert 0 < errors[1] == errors[2] < 64  # The side of the octree's largest cube.
    assert abs(shown[1] - speckled[:, :, 2::-1])[10:30, 25:70].mean() < 8


def test_a_film_glides_keeps_its_pace_and_has_no_bitmap(qapp, tmp_path):
    points = "--points", "0 0; 1 0; 9 5; 10 5", "--start-centres", "0 0; 1 0"
    main(["run", *points, *(f"--export={tmp_path}/x.{kind}" for kind in ("gif", "pdf"))])
    pdf, durations = (
        (tmp_path / "x.pdf").read_bytes(),
        [t for _, t in frames_of(tmp_path / "x.gif")],
    )
    steps = 6  # The start, three assigns and the two updates between them.
    assert pdf.count(b"/Type /Page\n") == steps
    assert b"/Subtype /Image" not in pdf
    assert durations.count(60) >= 8
    assert sum(durations) == (steps - 1) * (700 + 4 * 60) + 2500
