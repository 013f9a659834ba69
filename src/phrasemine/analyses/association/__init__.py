"""What is said near what."""
