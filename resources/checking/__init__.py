"""Checking a student's own `assign`, `update`, `e_step` and `m_step`."""
