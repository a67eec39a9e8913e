"""Homework on paper: the sheets and their key."""
