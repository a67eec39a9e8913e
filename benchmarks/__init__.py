"""Centroid Lab against its peers. Run `python -m benchmarks` in a checkout."""
