"""Bad input gets one message that names the file and the cause, and never another exception."""

import gzip
import io
import struct
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base import limits
from centroidlab.resources.reading import Pasted, ReadOptions, preview, read
from centroidlab.resources.reading.notices import NOTICES
from centroidlab.resources.reading.tables import decoder

INPUTS = Path(__file__).parent / "inputs"
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


def saved(save, *arrays, **named):
    save(file := io.BytesIO(), *arrays, **named)
    return file.getvalue()


def npy_claiming(shape):
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    return saved(np.lib.format.write_array_header_1_0, header) + bytes(64)


def png_claiming(width, height):
    data = (INPUTS / "transparent.png").read_bytes()
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def rezipped(name, old, new):
    file = io.BytesIO()
    with zipfile.ZipFile(INPUTS / name) as source, zipfile.ZipFile(file, "w") as copy:
        for member in source.namelist():
            copy.writestr(member, source.read(member).replace(old, new))
    return file.getvalue()


ONE_CELL = struct.Struct("<I4xd")
"""In an .xlsb sheet: the column and the value."""
BAD = [
    (b"", "empty"),
    (b"\n \n", "no rows"),
    (b"a,b\n", "no rows"),
    (b"a,b\nx,y\nz,w", "no column of numbers"),
    (b"a,b\n1,2\n3,-inf", "Row 2 of “b” is infinite"),
    (b"a,b\n1,2\n3,4\n5", "cut short: line 4"),
    (b"a,b\n1,2\n3,4,9\n5,6", "Line 3 has 3 values"),
    (b"a b c\n1 2 3\n4 5\n6 7 8", "Line 3 has 2 values"),
    (b'a,b\n1,x\n2,"y\n3,z', "line 3 is never closed"),
    ((b"1," * limits.COLUMNS + b"1\n") * 2, "too many"),
    (b"a,b\n1," + b"x" * 100_001, "line 2 has over 100,000 characters"),
    (b"a,b\n1," + b"x" * 5_000_000, "line 2 has over 100,000 characters"),
    (b"a," + b"x" * 1001 + b"\n1,2", "name.*over 1,000 characters"),
    (b"a,class\n1,y\n2," + b"x" * 1001, "name.*over 1,000 characters"),
    (b"PAR1\x15\x04", "Parquet.*Save it as CSV"),
    (b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC.*Save it as JPEG"),
    (b"MATLAB 7.3 MAT-file", "MATLAB 7.3.*-v7"),
    ((INPUTS / "course.mat").read_bytes()[:-9], "damaged"),
    (b'[{"a": 1}, {"a"', "not valid JSON"),
    (bytes(range(256)), "binary"),
    (b"%PDF-1.7", "format"),
    (gzip.compress(b"a,b\n1,2\n" * 99)[:-9], "cut short"),
    (b"@relation r\n@attribute a real\n", "no @data"),
    (struct.pack(">4B3I", 0, 0, 8, 3, 60_000, 28, 28) + bytes(99), "cut short"),
    (npy_claiming((10**6, 100)), "cut short"),
    (saved(np.save, np.array([{}, 1], dtype=object)), "pickled"),
    (saved(np.savez, x=np.array([{}, 1], dtype=object)), "pickled"),
    (saved(np.save, np.array([1j, 2])), "not real numbers"),
    (saved(np.save, np.zeros((0, 2))), "no rows"),
    (png_claiming(12_000, 12_000), "limit"),
    (png_claiming(10**6, 10**6), "limit"),
    ((INPUTS / "sideways.jpg").read_bytes()[:-30], "damaged"),
    ((INPUTS / "title-row.xlsx").read_bytes()[:-99], "damaged"),
    (rezipped("title-row.xlsx", b'r="B4"', b'r="XFD999999"'), "far from the table"),
    (rezipped("plain.xlsb", ONE_CELL.pack(1, 21.5), ONE_CELL.pack(20_000, 21.5)), "001 columns"),
    (saved(np.savez, x=np.eye(2), y=np.uint32([65, 2**30]).view("U1")), "damaged"),
    (saved(np.save, np.array([(1, "\ud800")], [("a", "f8"), ("b", "U1")])), "damaged"),
    (saved(np.save, np.full((2, 2, 2, 3), [np.inf, -np.inf, 0])), "not a finite number"),
]


@pytest.mark.parametrize(("content", "cause"), BAD, ids=[cause for _, cause in BAD])
def test_a_bad_file_is_refused_by_name_and_cause(tmp_path, content, cause):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(InputError, match=f"“bad”.*{cause}"):
        read(tmp_path / "bad")


def test_a_workbook_with_a_password_says_so(tmp_path):
    entry = b"<manifest:file-entry "
    locked = entry + b"><manifest:encryption-data></manifest:encryption-data></manifest:file-entry>"
    (tmp_path / "x.ods").write_bytes(rezipped("plain.ods", entry, locked + entry))
    with pytest.raises(InputError, match="has a password"):
        read(tmp_path / "x.ods")


def test_a_workbook_whose_decoder_dies_is_refused(tmp_path, monkeypatch):
    (tmp_path / "dies.py").write_text("import os; os._exit(134)")
    monkeypatch.setattr(decoder, "__file__", str(tmp_path / "dies.py"))
    with pytest.raises(InputError, match="too large to load"):
        read(INPUTS / "plain.xls")


@pytest.mark.parametrize(
    ("function", "name"),
    [
        ("images.pictures._in_srgb", "sideways.jpg"),
        ("tables.arrays.read_array", "course.mat"),
        ("tables.records._fields", "records.json"),
        ("tables.table.layout_of", "bom.csv"),
    ],
)
@pytest.mark.parametrize("fault", [AttributeError, TypeError, ValueError])
def test_a_fault_in_the_program_is_not_called_damage(monkeypatch, function, name, fault):
    def fail(*_):
        raise fault

    monkeypatch.setattr(f"centroidlab.resources.reading.{function}", fail)
    with pytest.raises(fault) as caught:
        read(INPUTS / name)
    assert caught.type is fault


def test_a_fault_in_the_decoder_is_not_called_damage(tmp_path, monkeypatch):
    (tmp_path / "faulty.py").write_text("import absent")
    monkeypatch.setattr(decoder, "__file__", str(tmp_path / "faulty.py"))
    with pytest.raises(RuntimeError, match="absent"):
        read(INPUTS / "plain.xls")


def test_a_path_with_nothing_to_read_is_refused(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="no images"):
        read(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        read(tmp_path / "gone.csv")

    def deny(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "open", deny)
    with pytest.raises(InputError, match="Permission"):
        read(INPUTS / "bom.csv")


@pytest.mark.parametrize(
    "options",
    [
        {"separator": "ab"},
        {"decimal": ";"},
        {"encoding": "nope"},
        {"encoding": "rot13"},
        {"header": -1},
        {"header": 99},
        {"sheet": 1.5},
        {"roles": (("a", "boss"),)},
        {"roles": (("nope", "label"),)},
        {"roles": (("a", "label"), ("b", "label"))},
        {"roles": (("Species", "cluster"),)},
    ],
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(InputError):
        read(INPUTS / "id-column.csv", ReadOptions(**options))


def assert_sound_or_refused(source, options):
    try:
        shown = preview(source, options)
        dataset = read(source, options)
    except InputError as error:
        message = str(error)
    else:
        message = ""
        assert dataset.values.shape[1] == len(dataset.columns) > 0
        assert sorted(dataset.names) == sorted({*dataset.columns, *dataset.texts})
        assert all(len(text.codes) == len(dataset.values) for text in dataset.texts.values())
        assert all(NOTICES[notice.code].format(**notice.values) for notice in dataset.notices)
        assert shown is None or shown.names == dataset.names
    assert not message or message.startswith("Cannot read")


PIECES = [*'\n\n\n,,;\t "#()-.', "1", "2,5", "1.234", "007", "a", "id", "class", "NA", "Total"]
OPTIONS = st.builds(
    ReadOptions,
    separator=st.sampled_from([None, None, ",", " ", "."]),
    header=st.sampled_from([None, None, 0, 1, 2]),
    roles=st.sampled_from([(), (), (("0", "name"),), (("1", "cluster"),), (("0", "label"),)]),
)


@seeded
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join), OPTIONS)
def test_any_text_gives_a_result_or_a_refusal(text, options):
    assert_sound_or_refused(Pasted(text), options)
