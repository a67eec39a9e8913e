import runpy
from pathlib import Path

import pytest

from centroidlab.algorithms import METHODS
from centroidlab.algorithms.base.options import OPTIONS

from ..gui.conftest import launch, user  # noqa: F401

THROWAWAY = ("minibatch", "leader")


@pytest.fixture(autouse=True)
def throwaway_methods():
    """Running a method's file is all that it takes to add it."""
    for name in THROWAWAY:
        runpy.run_path(str(Path(__file__).with_name(f"{name}.py")), run_name=__name__)
    yield
    for name in THROWAWAY:
        del METHODS[name], OPTIONS[name]
