"""A text's features and their weights."""
