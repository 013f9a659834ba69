"""How often a slice holds each phrase."""
