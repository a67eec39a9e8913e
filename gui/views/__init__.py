"""Views draw a frame, and emit what the user wants."""
