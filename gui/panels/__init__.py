"""The parts around the picture."""
