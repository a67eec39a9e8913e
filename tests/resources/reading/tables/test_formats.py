"""Tables in formats other than delimited text."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import io as matlab
from scipy import sparse

from centroidlab.algorithms import InputError, Run
from centroidlab.resources.reading import Pasted, ReadOptions, preview, read

INPUTS = Path(__file__).parents[1] / "inputs"
X = np.array([[1.5, 2], [3, 0], [5, 6.125]])
RECORDS = [{"a": a, "b": b} for a, b in X.tolist()]
COLUMNS = {"a": X[:, 0].tolist(), "b": X[:, 1].tolist()}


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"count": 3, "tags": ["x"], "data": RECORDS}),
        json.dumps(COLUMNS),
        f"```json\n// Three records\n{json.dumps(RECORDS)}\n```",
        json.dumps({name: dict(enumerate(values)) for name, values in COLUMNS.items()}),
        json.dumps({"columns": ["a", "b"], "index": [0, 1, 2], "data": X.tolist()}),
        json.dumps([["a", "b"], *X.tolist()]),
        json.dumps([{"a": str(a), "b": b} for a, b in X.tolist()]),
    ],
)
def test_json_in_its_usual_shapes(tmp_path, text):
    (tmp_path / "t.json").write_text(text, encoding="utf-8-sig")
    dataset = read(tmp_path / "t.json")
    assert (dataset.names, dataset.values.tolist()) == (("a", "b"), X.tolist())


def test_json_may_nest_and_lack_values():
    text = '[{"at": {"x": 1}, "v": [true, NaN]}, {"at": {"x": null}, "v": [false, 2], "z": 7}]'
    dataset = read(Pasted(text))
    assert dataset.names == ("at.x", "v.0", "v.1", "z")
    assert_array_equal(dataset.values, [[1, 1, np.nan, np.nan], [np.nan, 0, 2, 7]])


@pytest.mark.parametrize(
    ("x", "y", "options"),
    [
        (X, [1, 1, 2], {}),
        (X, [[1], [1], [2]], {"do_compression": True}),
        (X, [1.0, 1, 2], {"format": "4"}),
        (sparse.csc_array(X), np.array(["1", "1", "2"], dtype=object), {}),
    ],
)
def test_a_matlab_file_gives_x_with_y_as_the_class(tmp_path, x, y, options):
    matlab.savemat(tmp_path / "t.mat", {"Xval": np.ones((9, 2)), "X": x, "y": y}, **options)
    data = Run(read(tmp_path / "t.mat")).data
    assert (data.x.tolist(), data.classes, data.truth.tolist()) == (
        X.tolist(),
        ("1", "2"),
        [0, 0, 1],
    )
    assert len(read(tmp_path / "t.mat", ReadOptions(sheet="Xval")).values) == 9


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("name", ["bom.csv", "title-row.xlsx", "records.json"])
def test_a_zip_gives_its_one_table(tmp_path, name):
    files = {
        f"d/{name}": (INPUTS / name).read_bytes(),
        f"__MACOSX/._{name}": "",
        "README.txt": "Hi",
    }
    dataset = read(zipped(tmp_path / "t.zip", files))
    assert (dataset.name, dataset.values.shape) == ("t.zip", (4, 2))
    assert dataset.notices[0].values["others"] == "README.txt"
    assert preview(tmp_path / "t.zip").names == ("a", "b")


def test_a_zip_is_refused_with_several_tables_or_past_the_limit(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"Unpack it.*a\.csv, b\.csv"):
        read(zipped(tmp_path / "t.zip", {"a.csv": "1", "b.csv": "2"}))
    inner = zipped(io.BytesIO(), {"a.csv": "1\n2"}).getvalue()
    with pytest.raises(InputError, match="Unpack it"):
        read(zipped(tmp_path / "t.zip", {"a.csv": inner}))
    monkeypatch.setattr("centroidlab.resources.reading.formats.LARGEST_ZIP", 999)
    with pytest.raises(InputError, match="limit of 999 bytes"):
        read(zipped(tmp_path / "t.zip", {"a.csv": "1\n" * 500}))


@pytest.mark.parametrize("name", ["merged-block.xlsx", "merged-block.ods"])
def test_merged_cells_fill_their_range_and_a_merged_title_is_still_a_title(name):
    dataset = read(INPUTS / name)
    assert dataset.values.tolist() == [[1.5, 2.5], [1.5, 3.5], [7, 7], [11.5, 21.5]]
    assert [dataset.texts["group"].at(row) for row in range(4)] == ["x", "x", "y", "y"]


ARFF = "@relation r\n@attribute a real\n@attribute b {0,1}\n@attribute c {1,2,3}\n@data\n"


def test_arffs_zero_and_one_are_numbers():
    dataset = read(Pasted(ARFF + "1,0,1\n{0 2, 1 1}\n3,1,3"))
    assert (dataset.clustered, dataset.label) == (("a", "b"), "c")
    assert dataset.values.tolist() == [[1, 0], [2, 1], [3, 1]]


def test_an_arff_row_counts_as_often_as_its_weight_says():
    dataset = read(Pasted(ARFF + "1,0,1, {3} % why\n{0 5, 1 1}, {4}\n9,0,2"))
    assert Run(dataset, k=1).finish().centres.tolist() == [[(3 + 20 + 9) / 8, 4 / 8]]
    dataset = read(Pasted(ARFF + "1,0,1,{0.5}\n3,1,1"))
    assert (dataset.weights, dataset.clustered) == (None, ("a", "b"))
    assert "odd-weights" in [notice.code for notice in dataset.notices]


@pytest.mark.filterwarnings("ignore:Stored array in format 3.0")
def test_npy_3_has_its_names_in_utf_8(tmp_path):
    np.save(tmp_path / "t.npy", np.array([(1.5, 2), (3, 4)], [("身長", "f8"), ("Größe", "i4")]))
    assert read(tmp_path / "t.npy").names == ("身長", "Größe")
