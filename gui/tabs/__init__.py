"""The tabs beside Run."""
