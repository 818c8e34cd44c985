"""The source that a profile holds. Files are never read: they may have changed since."""

from __future__ import annotations

from typing import Any

from whichloop.model.data import Recorded
from whichloop.model.text import printable
from whichloop.render.html.markup import tokens
from whichloop.render.html.names import Names


def listings(data: Recorded, names: Names) -> list[dict[str, Any]]:
    """A line is its number, its tokens and, if it took time, the number that links use."""
    files: dict[str, dict[int, str]] = {}
    for (file, line), site in sorted(names.sites.items()):
        assert file and line is not None
        if file not in files:
            files[file] = dict(data.sources.get(file, {}))
        files[file][line] = site.source or files[file].get(line, "")
    return [
        {
            "name": names.file(file),
            "path": printable(file),
            "own": file in names.own_files,
            "lines": [[n, tokens(lines[n]), names.line_at(file, n)] for n in sorted(lines)],
        }
        for file, lines in files.items()
    ]
