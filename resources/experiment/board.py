"""The size of the drawing board, and what it can hold."""

WIDTH, HEIGHT = 15.0, 10.0
CLASSES = "ABCDEF"
MOST_POINTS = 20_000
