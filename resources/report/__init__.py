"""A run in words and tables: for the window, the terminal, JSON and CSV."""
