"""A student's file as text: the starter, and what a file holds. Nothing here runs it."""

import codecs
import re
from pathlib import Path
from textwrap import indent

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.resources.checking.tasks import TASKS, TASKS_OF
from centroidlab.resources.reading.refusals import naming

MOST_BYTES = 10**6


def starter(method: str) -> str:
    """A file with the method's two functions left to write."""
    head = _(
        "Write the two functions, and check them with: centroidlab check mine.py\n\n"
        "The arguments are NumPy arrays: n points, d columns, k clusters. Leave them unchanged."
    )
    parts = [f'"""{head}\n"""\n\nimport numpy as np\n']
    for task in TASKS_OF[method]:
        body = indent(f'"""{_(task.brief)}\n"""\nraise NotImplementedError\n', "    ")
        parts.append(f"def {task.name}({', '.join(task.inputs)}):\n{body}")
    return "\n\n".join(parts)


def read_source(path: Path) -> bytes | str:
    """Bytes, so that Python decodes them by its own rules, but for what it would refuse."""
    if path.suffix.lower() == ".ipynb":
        text = N_("“{file}” is a notebook. Call check(assign=…) in it, or save it as a .py file.")
        raise InputError(text, file=path.name)
    if path.suffix.lower() != ".py" or (path.exists() and not path.is_file()):
        raise InputError(N_("“{file}” is not a Python file (.py)."), file=path.name)
    with naming(path.name), path.open("rb") as file:
        source = file.read(MOST_BYTES + 1)
    if len(source) > MOST_BYTES:
        raise InputError(N_("“{file}” is over 1 MB, too long for homework."), file=path.name)
    if source.startswith(codecs.BOM_UTF16_LE):  # Windows PowerShell's `>` writes this.
        return source.decode("utf-16", "replace")
    return source


def functions_named(path: Path) -> list[str]:
    """Those that the file seems to define, even if it has a syntax error."""
    source = read_source(path)
    text = source if isinstance(source, str) else source.decode("utf-8-sig", "replace")
    pattern = r"^(def\s+{0}\b|{0}\s*=|from\s.*\simport\s.*\b{0}\b)"
    return [name for name in TASKS if re.search(pattern.format(name), text, re.MULTILINE)]
