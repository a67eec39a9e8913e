"""A function's Python, read from its source for the algorithm card."""

import ast
import inspect
import textwrap
from collections.abc import Callable
from functools import cache


def listing(function: Callable[..., object]) -> str:
    """As it is written, but for its docstring: the recipe beside it says the same."""
    return _without_docstring(getattr(function, "__func__", function))


@cache
def _without_docstring(function: Callable[..., object]) -> str:
    source = textwrap.dedent(inspect.getsource(function))
    lines, (definition,) = source.splitlines(), ast.parse(source).body
    if isinstance(definition, ast.FunctionDef) and ast.get_docstring(definition):
        docstring = definition.body[0]
        del lines[docstring.lineno - 1 : docstring.end_lineno]
    return "\n".join(lines)
