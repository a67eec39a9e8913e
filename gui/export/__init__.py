"""Scenes drawn into files, with no window around them."""
