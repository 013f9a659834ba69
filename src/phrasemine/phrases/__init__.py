"""Lists of phrases."""
