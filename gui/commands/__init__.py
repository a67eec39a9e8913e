"""What the menus do: open, save, export and present."""
