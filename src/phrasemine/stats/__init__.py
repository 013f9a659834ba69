"""How a difference, an association, evidence or a result is scored. Plain arrays in and out."""
