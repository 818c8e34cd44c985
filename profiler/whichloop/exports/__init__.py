"""A profile in the formats of other programs: CSV, Chrome traces and HTML."""
