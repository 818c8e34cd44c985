"""Replay calls and time changes to them in a second interpreter. This runs only when asked for."""
