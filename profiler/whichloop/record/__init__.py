"""Start and stop the recorder, and read its raw recording."""
