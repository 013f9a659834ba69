"""Which class each document is in."""
