"""The .clab file."""

import json
import zipfile
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from centroidlab.algorithms import Edit, InputError, Run, Settings
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.resources import load
from centroidlab.resources.experiment import archive, saved, saved_data, schema
from centroidlab.resources.experiment.experiment import END, Focus, Rival, View
from centroidlab.resources.sources import experiment_of, open_source

HERE = Path(__file__).parent
OLD = HERE / "format-1"
"""Files that release 0.1.0 saved, and in labels.json the labels that it gave each of their runs."""
OLD_LABELS = json.loads((OLD / "labels.json").read_text())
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
    record, entries = entries_of(path)
    change(record, entries)
    with zipfile.ZipFile(path, "w") as zipped:
        for name, content in {saved.RECORD: json.dumps(record), **entries}.items():
            zipped.writestr(name, content)


def with_notice(code, **values):
    return lambda record, entries: record["data"].update(notices=[{"code": code, "values": values}])


def test_everything_comes_back_without_the_original_file(tmp_path):
    experiment = busy_experiment(tmp_path)
    saved.save(experiment, tmp_path / "x.clab")
    (tmp_path / "mine.csv").unlink()
    opened = open_source(tmp_path / "x.clab")
    assert replace(opened, dataset=experiment.dataset, origin=experiment.origin) == experiment
    assert numbers_of(opened) == numbers_of(experiment)
    with zipfile.ZipFile(tmp_path / "x.clab") as zipped:
        assert tmp_path.name not in zipped.read(saved.RECORD).decode()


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


def labels_of(experiment):
    rivals = (Rival(experiment.settings, experiment.edits), *experiment.rivals)
    runs = [Run(experiment.dataset, rival.settings, edits=rival.edits) for rival in rivals]
    return ["".join(map(str, run.seek(run.reach(experiment.position)).labels)) for run in runs]


def entries_of(path):
    with zipfile.ZipFile(path) as zipped:
        entries = {name: zipped.read(name) for name in zipped.namelist()}
    return json.loads(entries.pop(saved.RECORD)), entries


@pytest.mark.parametrize("kind", OLD_LABELS)
def test_every_kind_of_format_1_file_gives_its_old_labels_and_loses_nothing(tmp_path, kind):
    opened = open_source(OLD / f"{kind}.clab")
    saved.save(opened, tmp_path / "x.clab")
    assert labels_of(opened) == labels_of(open_source(tmp_path / "x.clab")) == OLD_LABELS[kind]

    def is_in(old, new):
        """Keys may be added, but none may be renamed or change its value."""
        if isinstance(old, list):
            return len(old) == len(new) and all(map(is_in, old, new))
        return all(is_in(old[key], new[key]) for key in old) if type(old) is dict else old == new

    old, old_arrays = entries_of(OLD / f"{kind}.clab")
    new, new_arrays = entries_of(tmp_path / "x.clab")
    assert (old.pop("version"), new["version"]) == (1, 2)
    old_runs = [{key: old.pop(key) for key in ("settings", "edits")}, *old.pop("rivals")]
    for run in new["runs"]:
        for method in ("kmeans", "gaussian", "bernoulli"):
            run["settings"] |= run["options"][method]
    assert is_in(old | {"runs": old_runs}, new)
    assert old_arrays.items() <= new_arrays.items()


def test_options_stand_under_their_methods_name(tmp_path):
    saved.save(open_source(OLD / "comparison.clab"), tmp_path / "x.clab")
    run = entries_of(tmp_path / "x.clab")[0]["runs"][1]
    wanted = {"covariance": "diag", "tolerance": 0.001, "floor": 0.05}
    assert wanted.items() <= run["options"]["gaussian"].items()
    assert not wanted.keys() & run["settings"].keys()


def test_a_run_takes_its_own_methods_options_and_ignores_unknown_methods(tmp_path):
    def change(record, entries):
        options = record["runs"][0]["options"]
        options["gaussian"]["floor"], options["bernoulli"]["floor"] = 0.25, 0.5
        options["from-a-later-release"] = {"reach": [1, 2]}

    saved.save(busy_experiment(tmp_path), tmp_path / "x.clab")
    rewritten(tmp_path / "x.clab", change)
    assert open_source(tmp_path / "x.clab").settings.floor == 0.25


@pytest.mark.parametrize("kind", [Settings, View, Focus, Edit])
def test_every_field_has_its_place_in_the_format(kind):
    options = {name for each in saved._options_of(Settings()).values() for name in each}
    unsaved = {*(field.name for field in fields(kind))} - {
        *getattr(schema, kind.__name__).__struct_fields__
    }
    assert unsaved <= ({*options, "options"} if kind is Settings else set())


@pytest.mark.parametrize("fault", [AttributeError, KeyError, TypeError, ValueError])
def test_a_fault_in_the_program_is_not_blamed_on_the_file(monkeypatch, fault):
    def faulty(*arguments):
        raise fault

    monkeypatch.setattr(saved_data, "frozen", faulty)
    with pytest.raises(fault) as raised:
        open_source(OLD / "table.clab")
    assert raised.type is fault


def test_what_could_not_be_opened_again_is_not_saved(tmp_path):
    longest = replace(open_source("iris"), notes="語" * 1_000_000)
    saved.save(longest, tmp_path / "x.clab")
    with pytest.raises(InputError, match=r"Cannot write.*notes"):
        saved.save(replace(longest, notes=longest.notes + "."), tmp_path / "x.clab")
    assert open_source(tmp_path / "x.clab").notes == longest.notes


def test_python_callers_get_the_hand_edits_unless_they_change_a_setting():
    data = load(HERE / "format-1.clab")
    assert (Run(data).finish().ids, Run(data, seed=1).finish().ids) == ((0, 1, 2), (0, 1))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda record, entries: record.update(version=3, data=None), "newer Centroid Lab"),
        (lambda record, entries: record["data"].update(rows=10**7), "damaged"),
        (lambda record, entries: record["runs"][0]["settings"].update(k=0), "k must be"),
        (lambda record, entries: record["runs"][0]["options"]["gaussian"].update(x=1), "options"),
        (lambda record, entries: record.update(notes="x" * 1_000_001), "1000000.*notes"),
        (lambda record, entries: record["data"].update(name="x" * 50_001), "50000.*name"),
        (lambda record, entries: record["data"]["texts"]["name"].append("x" * 50_001), "50000"),
        (lambda record, entries: record["view"].update(tab="none"), "damaged"),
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
    monkeypatch.setattr(archive, "checkpoint", full_disk)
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

    path, original = tmp_path / "x.clab", HERE / "format-1.clab"
    if data.draw(st.booleans()):
        saved.save(open_source(original), original := tmp_path / "new.clab")
    content = bytearray(original.read_bytes())
    if is_bytes := data.draw(st.integers(0, 3)) == 0:
        content[data.draw(st.integers(0, len(content) - 1))] = data.draw(st.integers(0, 255))
    path.write_bytes(content)
    if not is_bytes:
        rewritten(path, mangle)
    try:
        opened = open_source(path)
    except InputError as error:
        assert "“x.clab”" in str(error)  # noqa: PT017
        return
    with suppress(InputError):  # Settings that are sound may still not suit the data.
        shown = SceneBuilder().build(opened).main.state
        run = opened.run()
        assert np.array_equal(shown.centres, run.seek(run.reach(opened.position)).centres)
    if is_bytes:  # The checksums let no damage to the content through.
        assert numbers_of(opened) == numbers_of(open_source(original))


def test_edited_weights_and_variances_come_back(tmp_path):
    edit = Edit(1, ((2.0,), (9.0,)), (0, 1), weights=(0.25, 0.75), variances=((4.0,), (0.5,)))
    chosen = Settings().changed(algorithm="gaussian", k=2)
    experiment = replace(experiment_of([1, 2, 3, 8, 9, 10]), settings=chosen, edits=(edit,))
    saved.save(experiment, tmp_path / "edited.clab")
    run = open_source(tmp_path / "edited.clab").run()
    state = run.seek(run.reach(1))
    assert state.weights.tolist() == [0.25, 0.75]
    assert state.covariances.ravel().tolist() == [4, 0.5]
