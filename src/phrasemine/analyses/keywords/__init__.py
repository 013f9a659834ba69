"""A single document's keywords, after Yih, Goodman and Carvalho (2006)."""
