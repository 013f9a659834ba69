"""The command: parse, call one library method, render."""
