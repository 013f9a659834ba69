"""What a slice talks about: each theme is a query, found by meaning and counted exactly."""
