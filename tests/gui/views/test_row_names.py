"""Where the rows' names stand."""

from itertools import combinations

import pytest

from centroidlab.gui.views import row_names
from centroidlab.main import main


@pytest.fixture
def placed(qapp, monkeypatch, tmp_path):
    """Plots some points, and returns the rows' pixels and the boxes of their names."""
    place, calls = row_names.clearest, []

    def watched(boxes, taken, margin):
        calls.append((taken, place(boxes, taken, margin)))
        return calls[-1][1]

    def placed(points):
        figure = ["--layout", "plot", "--export", str(tmp_path / "plot.png")]
        assert main(["run", "--points", points, "-k", "2", *figure]) == 0
        count = len(points.split(";"))
        return calls[-1][0][:count], [box for _taken, box in calls[-count:]]

    monkeypatch.setattr(row_names, "clearest", watched)
    return placed


def test_the_names_of_equal_rows_do_not_overlap(placed):
    _rows, names = placed("A 1 1; B 5 5; C 5 5; D 9 8")
    assert not any(a.intersects(b) for a, b in combinations(names, 2))


def test_in_a_stack_a_name_is_level_with_its_row(placed):
    rows, names = placed("A 0; B 6; C 6; D 6; E 9")
    assert [name.center().y() for name in names[2:4]] == pytest.approx(rows[2:4, 1])


@pytest.mark.parametrize("algorithm", ["hierarchical", "kmedoids", "dbscan"])
def test_a_long_name_does_not_widen_the_window(launch, tmp_path, algorithm):
    rows = [f"{letter * 200},{at},{at * at % 7}" for at, letter in enumerate("ABCDEFGH")]
    (path := tmp_path / "long.csv").write_text("\n".join(["name,a,b", *rows]))
    user = launch(path, algorithm=algorithm, size=(1280, 720))
    user.press("Right", ".", "C")
    assert user.window.width() == 1280
