"""A distance matrix, as people type it and as programs write it."""

import json

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from centroidlab.algorithms import InputError, Run
from centroidlab.main import main
from centroidlab.resources import load
from centroidlab.resources.reading import Pasted, ReadOptions, preview, read
from centroidlab.resources.report.sentences import error_text

RIGHT = squareform([0.3, 0.4, 0.7, 0.5, 0.8, 0.45])
WHOLE = ",A,B,C,D\nA,0,0.3,0.4,0.7\nB,0.3,0,0.5,0.8\nC,0.4,0.5,0,0.45\nD,0.7,0.8,0.45,0\n"
NAMED = {
    "whole": WHOLE,
    "no corner": WHOLE[1:].replace(",", " "),
    "tabs": WHOLE.replace(",", "\t"),
    "decimal commas": WHOLE.replace(",", ";").replace(".", ","),
    "a title": "Table 1: distances\n\n" + WHOLE,
    "a note": WHOLE + "Source: an atlas",
    "other names above": "km,Alb,Bru,Col,Dov" + WHOLE[8:],
    "empty diagonal": WHOLE.replace(",0,", ",,").replace(",0\n", ",\n"),
    "dashes": WHOLE.replace(",0,", ",-,").replace(",0\n", ",-\n"),
    "header only": "A B C D\n0 .3 .4 .7\n.3 0 .5 .8\n.4 .5 0 .45\n.7 .8 .45 0",
    "lower": "A 0\nB .3 0\nC .4 .5 0\nD .7 .8 .45 0",
    "lower, bare": "A\nB .3\nC .4 .5\nD .7 .8 .45",
    "R's dist": "     A    B    C\nB 0.30\nC 0.40 0.50\nD 0.70 0.80 0.45",
    "upper": ",A,B,C,D\nA,0,.3,.4,.7\nB,,0,.5,.8\nC,,,0,.45\nD,,,,0",
    "upper, bare": "B C D\nA .3 .4 .7\nB .5 .8\nC .45",
    "one line": "A 0; B .3 0; C .4 .5 0; D .7 .8 .45 0",
    "markdown": "| |A|B|C|D|\n|-|-|-|-|-|\n|A|0|\n|B|.3|0|\n|C|.4|.5|0|\n|D|.7|.8|.45|0|",
}
UNNAMED = {
    "lower": ".3\n.4 .5\n.7 .8 .45",
    "upper, on one line": ".3 .4 .7; .5 .8; .45",
    "half zeros": "0 0 0 0\n.3 0 0 0\n.4 .5 0 0\n.7 .8 .45 0",
    "lists": str(RIGHT.tolist()),
    "numbered": WHOLE.translate(str.maketrans("ABCD", "1234")),
    "pandas": WHOLE.translate(str.maketrans("ABCD", "0123")),
}


@pytest.mark.parametrize("form", NAMED)
def test_with_names(form):
    found = read(Pasted(NAMED[form]))
    assert found.distances.tolist() == RIGHT.tolist()
    assert [found.texts["name"].at(row) for row in range(4)] == list("ABCD")


@pytest.mark.parametrize("form", UNNAMED)
def test_without_names(form):
    assert read(Pasted(UNNAMED[form])).distances.tolist() == RIGHT.tolist()


@pytest.mark.parametrize("text", ["1 2\n1 3\n2 3", "0 1 2\n3 0 4\n5 6 0", "1 2 3\n2 1 4\n3 4 1"])
def test_points_stay_points(text):
    assert read(Pasted(text)).distances is None
    with pytest.raises(InputError, match="distance"):
        read(Pasted(text), ReadOptions(matrix=True))


@pytest.mark.parametrize(
    "text",
    [
        "name,height,weight\nAnn,170,60\nBob,180,",
        "name,q1,q2,q3\nAnn,5,,\nBob,3,4,\nCy,2,6,7",
        "year,a,b,c\n2019,100,150,170\n2020,110,160,\n2021,120,,",
        "name,maths,art,sport\nAnn,0,1,0\nBob,1,0,1\nCy,0,1,0",
        "a,b,c,d\n0,0,0,0\n1,0,0,0\n1,1,0,0\n1,1,1,0",
        "r,a,b,c\na,1,,\nb,.5,1,\nc,-.2,.3,1",
        ",a,b,c\na,4,,\nb,2,9,\nc,1,3,16",
        '[{"a": 1}, {"a": 2, "b": 3}, {"a": 4, "b": 5, "c": 6}]',
        "A(0,1,2), B(1,0,3), C(2,3,0)",
        "0 0 0; 0 0 1; 0 1 0",
    ],
)
def test_a_table_that_only_has_the_shape_stays_a_table(text):
    assert read(Pasted(text)).distances is None


@pytest.mark.parametrize(("value", "decimal"), [("1.650", ","), ("1,650", ".")])
def test_thousands_or_decimals_stops_the_reading(value, decimal):
    text = Pasted(f"A\t0\nB\t{value}\t0\nC\t850\t900\t0")
    with pytest.raises(InputError, match="--decimal"):
        read(text)
    assert read(text, ReadOptions(decimal=decimal)).distances[0].tolist() == [0, 1650, 850]


def test_mixed_units_are_refused():
    with pytest.raises(InputError, match="mix units: km, m"):
        read(Pasted(",A,B,C\nA,0,1 km,2 km\nB,1 km,0,400 m\nC,2 km,400 m,0"))


def test_a_slip_is_reported_rather_than_clustered_as_points():
    with pytest.raises(InputError, match=r"from B to D is 0\.8, but from D to B it is 0\.9"):
        read(Pasted(WHOLE.replace("D,0.7,0.8", "D,0.7,0.9")))


def test_arrays_and_large_files(tmp_path):
    large = squareform(pdist(np.random.default_rng(0).normal(size=(300, 3))))
    np.save(tmp_path / "d.npy", large)
    np.savetxt(tmp_path / "d.csv", large, delimiter=",")
    for name in ("d.npy", "d.csv"):
        assert np.array_equal(read(tmp_path / name).distances, large)


def test_the_worksheet_has_the_distances_as_they_were_typed(capsys):
    assert main(["run", "--points=A 0; B 1.00001 0; C 1.00002 4 0", "--worksheet"]) == 0
    assert ["C", "1.00002", "4", "0"] in map(str.split, capsys.readouterr().out.splitlines())


def test_the_preview_shows_the_distances():
    found = preview(Pasted(NAMED["lower"]))
    assert (found.options.matrix, found.rows[0]) == (True, ("A", "0", "0.3", "0.4", "0.7"))


def test_the_command_line_clusters_it_saves_it_and_can_overrule_it(tmp_path, capsys):
    (source := tmp_path / "distances.csv").write_text(WHOLE)
    saved = tmp_path / "run.clab"
    assert main(["run", str(source), "--linkage=complete", "--json", f"--export={saved}"]) == 0
    assert [line[2] for line in json.loads(capsys.readouterr().out)["merges"]] == [0.3, 0.45, 0.8]
    assert Run(load(saved)).finish().facts["merges"][:, 2].tolist() == [0.3, 0.45, 0.8]
    assert Run(
        load(saved), algorithm="kmedoids", start_rows="A,C"
    ).finish().objective == pytest.approx(0.7)
    assert main(["run", str(source), "--algorithm=kmeans"]) == 2
    assert "hierarchical" in capsys.readouterr().err
    assert main(["run", str(source), "--no-matrix", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["data"]["columns"] == list("ABCD")


@pytest.mark.parametrize(
    "text",
    [
        ",C,A,B\nA,2,0,1\nB,3,1,0\nC,0,2,3",
        ",A,B,C\nA,,1,2\nB,1,0,3\nC,2,3,0",
        ",A,B,C\nA,0,1,2\nB,n/a,0,3\nC,2,3,0",
    ],
)
def test_names_on_both_edges_place_each_cell(text):
    assert read(Pasted(text)).distances.tolist() == [[0, 1, 2], [1, 0, 3], [2, 3, 0]]


def test_a_distance_that_neither_half_gives_is_named():
    with pytest.raises(InputError) as error:
        read(Pasted(",A,B,C\nA,0,,2\nB,,0,3\nC,2,3,0"))
    assert "from A to B is missing" in error_text(error.value)
