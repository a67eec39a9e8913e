"""The look of the window, and the widgets that every part is built from."""
