"""Which way documents lean between two poles, with no labels."""
