"""What a collection's terms are."""
