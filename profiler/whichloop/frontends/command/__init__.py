"""The `whichloop` command."""
