"""What rises, falls or bursts over time."""
