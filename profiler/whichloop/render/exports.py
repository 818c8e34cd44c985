"""The files that a profile can be written as, by the ending of their names."""

import os
from typing import NamedTuple


class Export(NamedTuple):
    module: str  # in this package; it has `write(data, path)`
    what: str
    grouped: bool = False  # whether `write` takes `by` too


# The first ending that matches is taken.
EXPORTS = {
    ".trace.json": Export("chrome", "a Chrome trace"),
    ".speedscope.json": Export("speedscope", "stacks for speedscope"),
    ".json": Export("saved", "a saved profile"),
    ".html": Export("html", "a report"),
    ".csv": Export("spreadsheet", "a table", grouped=True),
}


def export_for(path: str | os.PathLike[str]) -> Export:
    name = os.fspath(path)
    for ending, export in EXPORTS.items():
        if name.lower().endswith(ending):
            return export
    raise ValueError(f"{name!r} must end in one of {', '.join(EXPORTS)}")
