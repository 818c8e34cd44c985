"""The text of the program's files as it was loaded, for files that are edited during the run."""

ORIGINALS: dict[str, bytes] = {}  # by path; filled by `whichloop run`
