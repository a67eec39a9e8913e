"""How good a clustering is: against the true classes, and by its own shape."""
