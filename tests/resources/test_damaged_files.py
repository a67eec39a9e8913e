"""A damaged file of any kind gives a result or a clear refusal, and nothing else.

Each kind is damaged at random, from a seed. The files are opened in a process with a cap on its
memory, since a decoder that is not written in Python can abort or hang. For a long run:

    DAMAGED=5000 pytest tests/resources/test_damaged_files.py
"""

import faulthandler
import gzip
import io
import json
import os
import re
import struct
import subprocess
import sys
import warnings
import zipfile
from collections import Counter
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, features

from centroidlab.algorithms import InputError
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.resources.experiment import saved
from centroidlab.resources.lessons import course
from centroidlab.resources.lessons.pages import open_page
from centroidlab.resources.lessons.script import read_lesson
from centroidlab.resources.reading import Pasted, preview, read
from centroidlab.resources.reading.notices import NOTICES
from centroidlab.resources.report import printout
from centroidlab.resources.report.sentences import error_text
from centroidlab.resources.sources import experiment_of, open_source

HERE = Path(__file__).parent
INPUTS = HERE / "reading" / "inputs"
FILES = int(os.environ.get("DAMAGED", 40))
"""Of each kind. A workbook or a MATLAB file starts processes, so there are a fifth as many."""
WORKBOOKS = (".xlsx", ".xlsb", ".xls", ".ods", ".mat")
FOLDER = "-images/0.png"
"""In place of a suffix: a picture that is opened by way of its folder."""
MEMORY = 3 * 2**30
HANG = 120
"""Seconds after which one small file counts as never opening."""

ODD_WORDS = (
    *("", "0", "-1", "1", "7", "99", "1.5", "65535", "999999", "4294967295", "1e300", "1e999"),
    *("9" * 30, "9" * 5000, "nan", "inf", "true", "null", "[]", "[[]]", "[0]", '["b"]', "{}", '""'),
    *('"x"', '"iris"', '"end"', '"best"', '"{b.x}"', '"a\\u0000.csv"', '"²"', "[" * 2000),
)
ODD_SIZES = (0, 1, 255, 2**14, 2**16 - 1, 2**20 - 1, 2**28, 2**31 - 1, 2**32 - 1)


def written_by(write, *arguments, **keywords):
    write(file := io.BytesIO(), *arguments, **keywords)
    return file.getvalue()


def zipped(name, content):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return file.getvalue()


def samples(folder):
    """Sound files of each kind, by suffix."""
    found = {}
    for path in (*sorted(INPUTS.glob("[a-z]*")), HERE / "experiment" / "format-1.clab"):
        found.setdefault(path.suffix, []).append(path.read_bytes())
    pixels = np.arange(8 * 8 * 3, dtype=np.uint8).reshape(8, 8, 3)
    optional = [name for name in features.get_supported_modules() if name in ("webp", "avif")]
    for suffix in ("png", "gif", "bmp", "tiff", "ppm", *optional):
        found.setdefault(f".{suffix}", []).append(written_by(Image.fromarray(pixels).save, suffix))
    for source in (INPUTS / "transparent.png", pixels, Pasted("a\n1\n?!\n2\n3"), "iris"):
        saved.save(experiment_of(source), folder / "sound.clab")
        found[".clab"].append((folder / "sound.clab").read_bytes())
    records = np.array([(1.5, "x"), (2, "y")], [("a", "f8"), ("class", "U1")])
    arff = b"@relation r\n@attribute a real\n@attribute class {x,y}\n@data\n1,x\n{0 2}\n"
    return found | {
        FOLDER: [*found[".png"], *found[".jpg"], *found[".tiff"]],
        ".txt": [b"name  a  b\nA 1   2  10\nA 2   2   5\n", "a\tb\n1\t2\n3\t4\n".encode("utf-16")],
        ".gz": [gzip.compress(b"a,b\n1,2\n3,4\n", mtime=0)],
        ".arff": [arff],
        ".zip": [zipped("t.csv", b"a,b\n1,2\n3,4\n"), zipped("a/0.png", found[".png"][0])],
        ".npy": [written_by(np.save, array) for array in (np.eye(4, 3), pixels, records)],
        ".npz": [written_by(np.savez, x=pixels, y=y) for y in (np.arange(8), list("abababab"))],
        ".idx": [struct.pack(">4B3I", 0, 0, 8, 3, 2, 2, 2) + bytes(range(8))],
        ".lesson": [course()[f"lesson-{n}"].read_bytes() for n in ("by-hand", "units", "collapse")],
    }


def cut_short(content, random):
    return content[: random.randrange(len(content))]


def with_other_bytes(content, random):
    changed = bytearray(content)
    for _ in range(random.randint(1, 4)):
        start, length = random.randrange(len(content)), random.choice([0, 1, 1, 1, 1, 4])
        changed[start : start + length] = random.randbytes(random.choice([length, length, 1]))
    return bytes(changed)


def with_odd_size(content, random):
    start = random.randrange(random.choice([len(content), min(len(content), 64)]))
    size = random.choice(ODD_SIZES).to_bytes(4, random.choice(["little", "big"]))
    return content[:start] + size + content[start + 4 :]


def with_odd_word(content, random):
    """A name, a number, a string or a list gives way to another."""
    pattern = random.choice([rb"\d+", rb'"[^"\n]*"|\[[^][]*\]|[\w.]+'])
    words = list(re.finditer(pattern, content)) or [re.match(b"", content)]
    old, new = random.choice(words), random.choice(ODD_WORDS).encode()
    new = random.choice([new, new, random.choice(words)[0]])
    return content[: old.start()] + new + content[old.end() :]


def damaged(content, random):
    """Most of an archive's damage is done inside it, or its checksums would catch it all."""
    if not content.startswith(b"PK") or random.random() < 0.2:
        ways = [cut_short, with_other_bytes, with_odd_size, with_odd_word]
        is_text = b"\0" not in content
        return random.choices(ways, [1, 2, 1, 8] if is_text else [1, 4, 4, 1])[0](content, random)
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(file, "w") as new:
        [chosen] = random.choices(old.infolist(), [each.file_size for each in old.infolist()])
        for entry in old.infolist():
            part = old.read(entry)
            new.writestr(entry.filename, damaged(part, random) if entry is chosen else part)
    return file.getvalue()


def open_fully(path):
    if path.suffix == ".lesson":
        lesson = read_lesson(path)
        for number in range(len(lesson.script.pages)):
            SceneBuilder().build(open_page(lesson, number, {}))
    elif path.suffix == ".clab":
        state = SceneBuilder().build(open_source(path)).main.state
        assert printout.settings_text(state.method)
    else:
        shown, dataset = preview(path), read(path)
        assert dataset.values.shape[1] == len(dataset.columns) > 0
        assert sorted(dataset.names) == sorted({*dataset.columns, *dataset.texts})
        assert all(len(text.codes) == len(dataset.values) for text in dataset.texts.values())
        assert all(NOTICES[notice.code].format(**notice.values) for notice in dataset.notices)
        assert shown is None or shown.options.matrix or shown.names == dataset.names


def outcome(path):
    try:
        open_fully(path)
    except InputError as error:
        assert error_text(error)  # noqa: PT017
        return "refused"
    return "opened"


def outcomes(folder):
    """For each kind, how many files were opened and refused. One that fails stays in `folder`."""
    counts = {}
    for suffix, contents in samples(folder).items():
        path, counts[suffix] = folder / f"damaged{suffix}", Counter()
        path.parent.mkdir(exist_ok=True)
        for seed in range(FILES // 5 if suffix in WORKBOOKS else FILES):
            random = Random(f"{suffix} {seed}")
            path.write_bytes(damaged(random.choice(contents), random))
            faulthandler.dump_traceback_later(HANG, exit=True)
            counts[suffix][outcome(path.parent if suffix == FOLDER else path)] += 1
        path.unlink()
    return counts


def test_a_damaged_file_is_opened_or_refused_and_nothing_else(tmp_path):
    command = [sys.executable, "-W", "error", __file__, tmp_path]
    threads = dict.fromkeys(["CENTROIDLAB_THREADS", "OPENBLAS_NUM_THREADS"], "1")
    done = subprocess.run(command, env=os.environ | threads, capture_output=True)
    assert (done.returncode, done.stderr.decode()) == (0, ""), f"The file is in {tmp_path}"
    counts = json.loads(done.stdout)
    assert {".csv", ".xlsb", ".png", ".clab", ".lesson"} <= counts.keys()
    assert all(count.get("refused") for count in counts.values())


if __name__ == "__main__":
    warnings.filterwarnings("ignore", category=DeprecationWarning, module="ziamath|ziafont")
    if sys.platform == "linux":  # Elsewhere there is no such cap.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    print(json.dumps(outcomes(Path(sys.argv[1]))))
