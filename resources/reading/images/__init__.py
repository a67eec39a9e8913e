"""Image sets and photos."""
