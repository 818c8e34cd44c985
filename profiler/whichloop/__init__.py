"""Attribute a NumPy program's time to the loops that really ran."""
