"""Documents as vectors, and the classes and clusters that are learned from them."""
