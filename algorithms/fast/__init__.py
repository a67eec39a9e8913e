"""The tuned path for large data. It skips or reorders work, and holds no rule."""
