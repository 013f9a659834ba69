"""Ranked search, and how to judge it."""
