"""The explorer and its JSON API."""
