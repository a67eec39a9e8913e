import csv
from pathlib import Path

import numpy as np
import pytest

from centroidlab.algorithms import InputError, Run
from centroidlab.resources import load
from centroidlab.resources.experiment import saved
from centroidlab.resources.reading import Pasted, read
from centroidlab.resources.report import exports
from centroidlab.resources.report.csv_export import (
    write_centres,
    write_rows,
    write_tables,
    write_trace,
)
from centroidlab.resources.sources import open_source

INPUTS = Path(__file__).parents[1] / "reading" / "inputs"


@pytest.fixture
def exported(tmp_path):
    def export(write, subject):
        write(subject, tmp_path / "out.csv")
        text = (tmp_path / "out.csv").read_text(encoding="utf-8")
        assert text.startswith("\ufeff")
        return list(csv.reader(text[1:].splitlines()))

    return export


def run_on(name, **settings):
    return Run(read(INPUTS / name), start=[[1, 2], [11, 21]], **settings)


def test_rows_that_were_not_clustered_are_kept_with_no_cluster(exported):
    assert exported(write_rows, run_on("missing.csv").finish()) == [
        ["a", "b", "cluster"],
        ["1.5", "2.5", "0"],
        ["7", "", ""],
        ["2.5", "3.5", "0"],
        ["", "4", ""],
        ["10.5", "20.5", "1"],
        ["11.5", "21.5", "1"],
    ]


def test_stray_words_are_written_back_even_from_a_saved_file(exported, tmp_path):
    lines = ["a,b,c,d,e,f,g", "1,2,3,4,5,6,7", "<1,2,lost,4 kg,x,=A1,y", "3,,1,5,9,2,6"]
    saved.save(open_source(Pasted("\n".join([*lines, lines[1]]))), tmp_path / "x.clab")
    assert exported(write_rows, Run(load(tmp_path / "x.clab"), k=1).finish())[2:4] == [
        ["<1", "2", "lost", "4 kg", "x", "'=A1", "y", ""],
        ["3", "", "1", "5", "9", "2", "6", ""],
    ]


@pytest.mark.parametrize("is_reopened", [False, True])
def test_a_table_comes_back_as_it_was_typed(tmp_path, is_reopened):
    lines = [
        "post;zip;Preis;a;b;Land",
        "1234567890123456789;01234;1,50 €;-999;-1,5;NA",
        '1234567890123456790;00042;-2,00 €;2;2,5;"x; y"',
        "1234567890123456791;99999;1.000,00 €;4;3,5;?",
    ]
    source = Pasted("\n".join(["Title", *lines]))
    saved.save(open_source(source), tmp_path / "x.clab")
    run = Run(load(tmp_path / "x.clab" if is_reopened else source), k=1, columns=["a", "b"])
    paths = [tmp_path / name for name in ("rows", "trace", "centres")]
    write_tables(run.finish(), run.steps, paths)
    rows, trace, centres = (path.read_text("utf-8-sig").splitlines() for path in paths)
    assert rows == [
        line + end for line, end in zip(lines, [";cluster", ";", ";0", ";0"], strict=True)
    ]
    assert (trace[-1][:7], centres[1]) == ("2;2,5;0", "0;2;3;3")


def test_long_ids_keep_every_digit(exported):
    rows = exported(write_rows, run_on("long-ids.csv").finish())
    assert [row[0] for row in rows[1:]] == [str(1234567890123456789 + n) for n in range(4)]


def test_an_exported_table_opens_as_the_same_data(tmp_path):
    write_rows(run_on("decimal-comma.csv", algorithm="gaussian").finish(), tmp_path / "x.csv")
    assert Run(read(tmp_path / "x.csv"), k=1).finish().centres.tolist() == [[6.5, 12]]


@pytest.mark.parametrize("locked", ["x.csv", "x-trace.csv", "x-centres.csv"])
def test_if_one_of_the_three_files_is_open_elsewhere_none_changes(tmp_path, monkeypatch, locked):
    def open_unless_locked(path, mode="r", *rest, **keywords):
        if path.name == locked and mode != "r":
            raise PermissionError
        return plain_open(path, mode, *rest, **keywords)

    for file in exports.files_of(tmp_path / "x.csv"):
        file.write_text("old")
    plain_open, experiment = Path.open, open_source("iris")
    run = experiment.run()
    monkeypatch.setattr(Path, "open", open_unless_locked)
    with pytest.raises(InputError, match=f"{locked}.*another program"):
        exports.write_undrawn(experiment, run.finish(), run.steps, tmp_path / "x.csv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"] * 3


def test_em_adds_responsibilities_to_every_column(exported):
    header, first, *_ = exported(write_rows, run_on("id-column.csv", algorithm="gaussian").finish())
    assert header == ["Id", "a", "b", "Species", "cluster", "responsibility 0", "responsibility 1"]
    assert first[:5] == ["1", "1.5", "2.5", "x", "0"]
    assert [float(share) for share in first[5:]] == pytest.approx([1, 0])


def test_a_start_has_no_clusters_yet(exported):
    assert exported(write_rows, run_on("japanese.csv").state)[:2] == [
        ["①身長", "体重", "cluster"],
        ["1.5", "2.5", ""],
    ]


def test_text_never_becomes_a_formula(exported):
    state = run_on("markup-names.csv").finish()
    rows = exported(write_rows, state)
    assert (rows[0][:2], rows[-1][2]) == (["<b>a</b>", "'=1+1"], "'@y")
    assert exported(write_centres, state)[0][-1] == "'=1+1"


def test_an_added_column_never_takes_a_name_from_the_data(exported):
    state = Run(read(Pasted("a,cluster\n-1,5\n0.1,6")), k=1).finish()
    assert exported(write_rows, state)[:2] == [["a", "cluster", "cluster (2)"], ["-1", "5", "0"]]


def test_an_image_set_leaves_its_pixels_out(exported):
    state = Run(np.arange(8).reshape(2, 2, 2), labels=["x", "y"], k=1).finish()
    assert exported(write_rows, state) == [
        ["image", "class", "cluster"],
        ["1", "x", "0"],
        ["2", "y", "0"],
    ]


def test_centres_come_with_their_sizes(exported):
    assert exported(write_centres, run_on("bom.csv").finish()) == [
        ["cluster", "size", "a", "b"],
        ["0", "2", "2", "3"],
        ["1", "2", "11", "21"],
    ]


def test_the_trace_has_a_line_for_each_assign(exported):
    run = run_on("id-column.csv")
    run.finish()
    assert [row[:4] for row in exported(write_trace, run.steps)] == [
        ["iteration", "objective", "changed", "accuracy"],
        ["1", "6", "4", "1"],
        ["2", "2", "0", "1"],
    ]
