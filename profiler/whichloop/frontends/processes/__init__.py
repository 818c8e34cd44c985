"""Trace whole processes, and the workers that they start."""
