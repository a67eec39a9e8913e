"""A run: the timeline of a method's steps, forwards and back."""
