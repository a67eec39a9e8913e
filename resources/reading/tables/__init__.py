"""Tables. Each format gives a grid of cells, and one set of rules makes a table of that."""
