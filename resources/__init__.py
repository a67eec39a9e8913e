"""Data, words and files. No Qt."""

from centroidlab.resources.sources import load

__all__ = ["VERSION", "load"]

VERSION = "0.1.0"
