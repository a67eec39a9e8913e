"""The .clab file."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from centroidlab.algorithms import Edit, InputError, Run
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.resources import load
from centroidlab.resources.experiment import saved
from centroidlab.resources.experiment.experiment import END, Focus, Rival
from centroidlab.resources.sources import experiment_of, open_source

HERE = Path(__file__).parent
INPUTS = HERE.parent / "reading" / "inputs"


def busy_experiment(tmp_path):
    (tmp_path / "mine.csv").write_text(
        "name,身長,b,class\nP,1.5,2.5,x\nQ,2.5,NA,x\nR,10.5,20.5,y\nS,11.5,21.5,y\nT,3,3,x\n",
        encoding="utf-8",
    )
    opened = open_source(tmp_path / "mine.csv")
    return replace(
        opened.viewed(tab="compare", links=True, focus=Focus(row=1), up=0),
        settings=opened.settings.changed(algorithm="gaussian", scale="standard", start_rows="P,S"),
        edits=(Edit(3, ((1.0, 2.0), (9.0, 9.0), (11.0, 21.0)), (0, 1, 2)),),
        rivals=(Rival(opened.settings),),
        position=4,
        drawing=((1.0, 2.0, 0), (3.0, 4.5, 5)),
        notes="Week 3 · 混合分布",
    )


def numbers_of(experiment):
    run = experiment.run()
    state = run.seek(run.reach(experiment.position))
    return state.objective, state.centres.tolist(), state.labels.tolist(), run.data.classes


def rewritten(path, change):
    """The same file, with its record or an array changed."""
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    record = json.loads(entries.pop(saved.RECORD))
    change(record, entries)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in {saved.RECORD: json.dumps(record), **entries}.items():
            archive.writestr(name, content)


def with_notice(code, **values):
    return lambda record, entries: record["data"].update(notices=[{"code": code, "values": values}])


def test_everything_comes_back_without_the_original_file(tmp_path):
    experiment = busy_experiment(tmp_path)
    saved.save(experiment, tmp_path / "x.clab")
    (tmp_path / "mine.csv").unlink()
    opened = open_source(tmp_path / "x.clab")
    assert replace(opened, dataset=experiment.dataset, origin=experiment.origin) == experiment
    assert numbers_of(opened) == numbers_of(experiment)
    with zipfile.ZipFile(tmp_path / "x.clab") as archive:
        assert tmp_path.name not in archive.read(saved.RECORD).decode()


@pytest.mark.parametrize(
    "source",
    [
        "replay-em-20",
        "blobs",
        INPUTS / "transparent.png",
        np.arange(240, dtype="u1").reshape(6, 5, 8),
    ],
    ids=["replay", "synthetic", "photo", "images"],
)
def test_every_kind_of_data_shows_the_same_numbers(tmp_path, source):
    experiment = experiment_of(source).at(END)
    if not experiment.source:
        experiment = replace(experiment, settings=experiment.settings.changed(k=2))
    saved.save(experiment, tmp_path / "x.clab")
    opened = open_source(tmp_path / "x.clab")
    assert numbers_of(opened) == numbers_of(experiment)
    assert opened.dataset.image_shape == experiment.dataset.image_shape
    if photo := experiment.dataset.photo:
        assert np.array_equal(
            [photo.pixels, photo.alpha], [opened.dataset.photo.pixels, opened.dataset.photo.alpha]
        )


def test_a_file_of_format_1_opens_whole():
    opened = open_source(HERE / "format-1.clab")
    assert (opened.notes, opened.position, opened.view.tab) == ("Week 3 · 混合分布", 4, "compare")
    assert (len(opened.rivals), len(opened.edits), opened.drawing[1]) == (1, 1, (3.0, 4.5, 5))
    assert opened.dataset.columns == ("身長", "b")
    assert numbers_of(opened)[0] == pytest.approx(14.51982765)


def test_python_callers_get_the_hand_edits_unless_they_change_a_setting():
    data = load(HERE / "format-1.clab")
    assert (Run(data).finish().ids, Run(data, seed=1).finish().ids) == ((0, 1, 2), (0, 1))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda record, entries: record.update(version=2, data=None), "newer Centroid Lab"),
        (lambda record, entries: record["data"].update(rows=10**7), "damaged"),
        (lambda record, entries: record["settings"].update(k=0), "k must be"),
        (lambda record, entries: record["view"].update(member_count=-1), "damaged"),
        (with_notice("sum-row", clusters=5), "damaged"),
        (with_notice("sum-row", words={"b": 5}), "damaged"),
        (with_notice("rescaled", low=10**400, high=1), "damaged"),
        (lambda record, entries: entries.pop("values"), "damaged"),
        (lambda record, entries: entries.update({"text-0": b"\x09\0\0\0" * 5}), "damaged"),
    ],
)
def test_a_damaged_or_newer_file_gets_a_clear_message(tmp_path, change, cause):
    saved.save(busy_experiment(tmp_path), tmp_path / "x.clab")
    rewritten(tmp_path / "x.clab", change)
    with pytest.raises(InputError, match=f"“x.clab”.*{cause}"):
        open_source(tmp_path / "x.clab")


def test_a_failed_save_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(fraction):
        raise OSError(28, "No space left on device")

    experiment = busy_experiment(tmp_path)
    saved.save(experiment, tmp_path / "x.clab")
    before = sorted(tmp_path.iterdir()), (tmp_path / "x.clab").read_bytes()
    monkeypatch.setattr(saved, "checkpoint", full_disk)
    with pytest.raises(InputError, match="No space left"):
        saved.save(replace(experiment, notes="new"), tmp_path / "x.clab")
    assert (sorted(tmp_path.iterdir()), (tmp_path / "x.clab").read_bytes()) == before


def places_in(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places_in(value[key])


ODD_VALUES = [None, True, -1, 0, 1, 7, 10**12, 1e300, "", "x", "iris", [], [[]], [0], ["b"], {}]


@settings(
    max_examples=300, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.data())
def test_a_mangled_file_is_shown_or_refused_and_nothing_else(tmp_path, data):
    def mangle(record, entries):
        places = list(places_in(record))
        holder, key = places[data.draw(st.integers(0, len(places) - 1))]
        holder[key] = data.draw(st.sampled_from(ODD_VALUES))

    path, content = tmp_path / "x.clab", bytearray((HERE / "format-1.clab").read_bytes())
    if is_bytes := data.draw(st.integers(0, 3)) == 0:
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    path.write_bytes(content)
    if not is_bytes:
        rewritten(path, mangle)
    try:
        outcome = SceneBuilder().build(open_source(path)).main.state.phase
    except InputError as error:
        outcome = str(error)
    assert outcome
