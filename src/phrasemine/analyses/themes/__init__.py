"""What a slice talks about, as queries that can be read, checked and edited."""
