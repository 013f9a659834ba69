"""Answers as pages and charts."""
