"""Turn code objects and offsets into lines and column spans."""

import linecache

from whichloop import _recorder
from whichloop.model.data import Site
from whichloop.record.raw import Place

_LONGEST_TEXT = 400
_CONTEXT = 3  # lines


class Sites:
    """Names places, each once."""

    def __init__(self) -> None:
        # By id(): code objects from different files can compare equal.
        self._named: dict[tuple[int, int], Site] = {}
        self._lines: dict[str, list[str]] = {}
        self.sources: dict[str, dict[int, str]] = {}  # the lines around each named place

    def name(self, place: Place | None) -> Site:
        if place is None:
            return Site()
        key = id(place[0]), place[1]
        if key not in self._named:
            self._named[key] = self._locate(place)
        return self._named[key]

    def _locate(self, place: Place) -> Site:
        code, offset = place
        file = code.co_filename
        if file not in self._lines:
            linecache.checkcache(file)
            self._lines[file] = linecache.getlines(file)
        line, column, end_line, end_column = _recorder.position(code, offset)
        if line < 1:
            return Site(file, code.co_firstlineno, code.co_qualname)
        first, last = max(line - _CONTEXT, 1), min(max(line, end_line), line + 20) + _CONTEXT
        for number, text in enumerate(self._lines[file][first - 1 : last], first):
            self.sources.setdefault(file, {})[number] = text.rstrip()[:_LONGEST_TEXT]
        lines = self._lines[file][line - 1 : max(line, end_line)]
        source = lines[0].rstrip()[:_LONGEST_TEXT] if lines else None
        if column < 0:
            return Site(file, line, code.co_qualname, source=source)
        expression = None
        if lines:
            encoded = [each.encode(errors="replace") for each in lines]
            encoded[-1] = encoded[-1][:end_column]
            expression = b"".join(encoded)[column:].decode(errors="replace")[:_LONGEST_TEXT]
        return Site(file, line, code.co_qualname, column, end_line, end_column, source, expression)
