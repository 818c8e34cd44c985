"""Turn the addresses of a finished trace into symbols, targets, vector widths and lines."""
