"""`sample="random"` draws the rows that `rows` counts."""

import json

import numpy as np

from centroidlab.algorithms import Run
from centroidlab.main import main
from centroidlab.resources import load


def test_the_draw_keeps_each_row_with_its_class_and_ignores_the_seed():
    iris = load("iris")
    data, again = (Run(iris, rows=60, sample="random", seed=seed).data for seed in (0, 1))
    assert len(set(data.rows.tolist())) == 60
    assert np.array_equal(data.rows, again.rows)
    assert np.array_equal(data.x, iris.values[data.rows])
    assert np.array_equal(data.truth, data.rows // 50)


def test_a_saved_run_opens_on_the_same_rows(tmp_path, capsys):
    flags, saved = ["iris", "--rows=40", "--sample=random"], str(tmp_path / "sample.clab")
    assert main(["run", *flags, "--export", saved]) == 0
    found = []
    for source in (flags, [saved]):
        capsys.readouterr()
        assert main(["run", *source, "--json"]) == 0
        found.append(json.loads(capsys.readouterr().out))
    assert found[0]["centres"] == found[1]["centres"]
    assert len(found[1]["data"]["classes"]) == 3
