"""Data, words and files. No Qt."""

from centroidlab.resources.sources import load

__all__ = ["load"]
