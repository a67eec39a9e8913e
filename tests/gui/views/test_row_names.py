"""Where the rows' names stand."""

from itertools import combinations

import pytest

from centroidlab.gui.views import row_names
from centroidlab.main import main


@pytest.mark.parametrize("points", ["A 9; B 6; C 9; D 0; E 9; F 6", "A 1 1; B 5 5; C 5 5; D 9 8"])
def test_the_names_of_equal_rows_do_not_overlap(qapp, monkeypatch, tmp_path, points):
    place, spots = row_names.clearest, []

    def watched(*arguments):
        spots.append(place(*arguments))
        return spots[-1]

    monkeypatch.setattr(row_names, "clearest", watched)
    figure = ["--layout", "plot", "--export", str(tmp_path / "plot.png")]
    assert main(["run", "--points", points, "-k", "2", *figure]) == 0
    last = spots[-len(points.split(";")) :]
    assert last
    assert not any(a.intersects(b) for a, b in combinations(last, 2))


@pytest.mark.parametrize("algorithm", ["hierarchical", "kmedoids", "dbscan"])
def test_a_long_name_does_not_widen_the_window(launch, tmp_path, algorithm):
    rows = [f"{letter * 200},{at},{at * at % 7}" for at, letter in enumerate("ABCDEFGH")]
    (path := tmp_path / "long.csv").write_text("\n".join(["name,a,b", *rows]))
    user = launch(path, algorithm=algorithm, size=(1280, 720))
    user.press("Right", ".", "C")
    assert user.window.width() == 1280
