"""What each of two slices says more than the other."""
