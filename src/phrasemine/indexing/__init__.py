"""Documents to arrays, in three steps."""
