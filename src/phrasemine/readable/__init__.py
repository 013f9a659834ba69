"""Which phrases make whole, distinct rows."""
