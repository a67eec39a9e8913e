"""Rows and columns: as they were read, as a method sees them, and as a plot does."""
