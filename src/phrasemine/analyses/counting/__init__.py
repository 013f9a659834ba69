"""How many documents match a user's own queries."""
