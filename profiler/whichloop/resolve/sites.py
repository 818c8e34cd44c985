"""Turn code objects and offsets into lines and column spans, with their text."""

import os
import re
from types import CodeType

from whichloop import _recorder
from whichloop.model.data import Site
from whichloop.record.raw import Place
from whichloop.resolve.source_files import Outline, Text, versions_of

_LONGEST_TEXT = 400
_MOST_LINES = 20  # of one expression
_HEADER = re.compile(r"\s*(async\s+)?((def|class)\s+\w+\s*[(:\[]|for\b.*\bin\b|while\b.*[:(])")
_COMPOUND = re.compile(r"(async|def|class|for|while|with|if|elif|else|try|except|finally)\b")


class Sites:
    """Names places, each once. `started_ns` is when the trace began, since the epoch."""

    def __init__(self, started_ns: int = 0) -> None:
        self._started_ns = started_ns
        # By id(): code objects from different files can compare equal.
        self._named: dict[tuple[int, int], Site] = {}
        self._versions: dict[str, list[Text]] = {}
        self._edited: set[str] = set()
        self._has_headers: set[tuple[str, int]] = set()
        # The named lines, and the def, class and loop headers above them. Reports are shared, so
        # no other line is kept: it might hold a password.
        self.sources: dict[str, dict[int, str]] = {}

    def name(self, place: Place | None) -> Site:
        if place is None:
            return Site()
        code, offset = place
        key = id(code), offset
        if key not in self._named:
            position = _recorder.position(code, offset)
            self._named[key] = self.name_span(code.co_filename, code.co_qualname, *position, code)
        return self._named[key]

    def name_span(
        self,
        file: str,
        function: str,
        line: int,
        column: int,
        end_line: int,
        end_column: int,
        code: CodeType | Outline,
    ) -> Site:
        """Unknown numbers are -1. `code` serves to check that the file still has its text."""
        if line < 1:
            first_line = code.first_line if isinstance(code, Outline) else code.co_firstlineno
            return Site(file, first_line, function)
        span = range(line, min(max(line, end_line), line + _MOST_LINES) + 1)
        text = self._lines(file, function, code, span)
        lines = text[line - 1 : span[-1]]
        is_whole = span[-1] == end_line
        if lines and _COMPOUND.match(lines[0].lstrip()) and column <= _indent(lines[0]):
            lines, is_whole = lines[:1], line == end_line  # the span takes in the whole body
        source = expression = None
        if lines:
            self._keep(file, text, range(line, line + len(lines)))
            source = self.sources[file][line]
            encoded = [each.encode(errors="replace") for each in lines]
            encoded[-1] = encoded[-1][: end_column if is_whole else None]
            expression = b"\n".join(encoded)[column:].decode(errors="replace")[:_LONGEST_TEXT]
        if column < 0:
            return Site(file, line, function, source=source)
        return Site(file, line, function, column, end_line, end_column, source, expression)

    @property
    def notes(self) -> list[str]:
        return [
            f"{os.path.basename(file)} has changed since it was loaded, so some lines have no text"
            for file in sorted(self._edited)
        ]

    def _lines(self, file: str, function: str, code: CodeType | Outline, span: range) -> list[str]:
        """The whole text that `code` was compiled from, or nothing."""
        if file not in self._versions:
            self._versions[file] = versions_of(file)
        for text in self._versions[file]:
            if (
                text.gave_outline(function, code, span, self._started_ns)
                if isinstance(code, Outline)
                else text.gave(code, span)
            ):
                return text.lines
        if self._versions[file]:
            self._edited.add(file)
        return []

    def _keep(self, file: str, text: list[str], numbers: range) -> None:
        kept = self.sources.setdefault(file, {})
        for number in (*numbers, *self._headers(file, text, numbers[0])):
            kept[number] = text[number - 1].rstrip()[:_LONGEST_TEXT]

    def _headers(self, file: str, text: list[str], line: int) -> list[int]:
        """By indentation, since parsing a library's files would take longer than all the rest."""
        headers, depth = [], _indent(text[line - 1])
        for number in range(line - 1, 0, -1):
            above = text[number - 1]
            if not depth or ((file, number) in self._has_headers and _indent(above) == depth):
                break
            if above.lstrip()[:1] not in "#)]" and _indent(above) < depth:
                depth = _indent(above)
                if _HEADER.match(above):
                    headers.append(number)
        self._has_headers.add((file, line))
        return headers


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
