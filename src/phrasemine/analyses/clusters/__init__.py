"""Which groups the documents fall into."""
