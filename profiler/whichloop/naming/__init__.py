"""Turn a recording's addresses, ticks and code objects into plain data."""
