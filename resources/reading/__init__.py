"""Users' own data: tables, image sets and photos. `docs/files.md` has the rules."""

from centroidlab.resources.reading.formats import SUFFIXES, preview, read
from centroidlab.resources.reading.options import ROLES, Pasted, Preview, ReadOptions

__all__ = ["ROLES", "SUFFIXES", "Pasted", "Preview", "ReadOptions", "preview", "read"]
