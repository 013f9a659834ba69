"""What a slice says that its background does not."""
