"""Arithmetic written out so that a calculator can follow it, for any method to use."""
