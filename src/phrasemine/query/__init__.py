"""Query text to documents and places."""
