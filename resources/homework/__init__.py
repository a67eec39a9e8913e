"""A different problem for each student, to be worked by hand."""
