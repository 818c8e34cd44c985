"""The HTML report, and the fragments that notebooks display."""
