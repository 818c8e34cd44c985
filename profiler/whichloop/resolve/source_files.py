"""Find the text that running code was compiled from. The file may have been edited since."""

from __future__ import annotations

import dis
import gc
import linecache
import os
import sys
import time
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from importlib.util import decode_source
from types import CodeType, FunctionType
from typing import NamedTuple

from whichloop.model.imports import installed_folders
from whichloop.model.originals import ORIGINALS

_FORKED_WITHOUT_EXEC = 0x40  # among the flags in /proc/PID/stat
_MOST_CHECKED = 10_000
_JUMPS = {*dis.hasjrel, *dis.hasjabs}


class Outline(NamedTuple):
    """What is known of a code object that was not kept."""

    first_line: int
    line_table: bytes


def _interpreter_start_ns() -> int:
    """When this process, or the one that it was forked from, began; 0 if that is not known."""
    pid = "self"
    with suppress(OSError, AttributeError):
        while True:
            with open(f"/proc/{pid}/stat", "rb") as file:
                fields = file.read().rpartition(b")")[2].split()
            if not int(fields[6]) & _FORKED_WITHOUT_EXEC:
                # Rounded up to a tick, which is less than Python takes to reach any user's file.
                since_boot = (int(fields[19]) + 1) * 10**9 // os.sysconf("SC_CLK_TCK")
                return time.time_ns() - time.clock_gettime_ns(time.CLOCK_BOOTTIME) + since_boot
            pid = fields[1].decode()
    return 0


_STARTED_NS = _interpreter_start_ns()
_IMPORTED_NS = time.time_ns()
# Where the start is not known, every profile would search the heap again for each old file.
_checked: dict[int, bool] = {}


class Text:
    """One version of a file."""

    def __init__(self, file: str, text: str, changed_ns: int) -> None:
        self.lines = text.removesuffix("\n").split("\n")
        self._file, self._text, self._changed_ns = file, text, changed_ns
        self._edited: dict[int, set[int | None] | None] = {}

    def gave(self, code: CodeType, lines: range) -> bool:
        """Whether these lines of `code` were compiled from this text."""
        if self._changed_ns < _STARTED_NS or not self._changed_ns:
            return True
        if id(code) not in self._edited:
            self._edited[id(code)] = self._edited_lines(code)
        edited = self._edited[id(code)]
        return edited is not None and edited.isdisjoint(lines)

    def gave_outline(self, function: str, outline: Outline, lines: range, since_ns: int) -> bool:
        """The same for code that ran at some time after `since_ns`."""
        if self._changed_ns < _STARTED_NS or not self._changed_ns:
            return True
        case = hash((self._file, self._changed_ns, function, outline, lines))
        if case in _checked:
            return _checked[case]
        key = function, outline.first_line
        if alive := [code for code in self._alive.get(key, ()) if code.co_linetable == outline[1]]:
            is_same = all(self.gave(code, lines) for code in alive)
            is_old = not _STARTED_NS and 1 < self._changed_ns < _IMPORTED_NS
            if is_old and len(_checked) < _MOST_CHECKED:
                _checked[case] = is_same
            return is_same
        # A line table does not show an edit that keeps every word's length.
        return self._changed_ns < since_ns and any(
            code.co_linetable == outline.line_table for code in self._compiled.get(key, ())
        )

    def _edited_lines(self, code: CodeType) -> set[int | None] | None:
        """Line by line, since tools such as pytest rewrite some statements as they compile."""
        namesakes = self._compiled.get((code.co_qualname, code.co_firstlineno), [])
        if code in namesakes and any(code.co_linetable == each.co_linetable for each in namesakes):
            return set()
        ran = _instructions(code)
        edits = [{each[0].lineno for each in ran ^ _instructions(other)} for other in namesakes]
        return min(edits, key=len, default=None)

    @cached_property
    def _compiled(self) -> dict[tuple[str, int], list[CodeType]]:
        with warnings.catch_warnings(action="ignore"), suppress(SyntaxError, ValueError):
            return _by_name([compile(self._text, self._file, "exec", dont_inherit=True)])
        return {}

    @cached_property
    def _alive(self) -> dict[tuple[str, int], list[CodeType]]:
        codes = [each.__code__ for each in gc.get_objects() if type(each) is FunctionType]
        for top in sys._current_frames().values():
            frame = top
            while frame:
                codes.append(frame.f_code)
                frame = frame.f_back  # type: ignore[assignment]
        return _by_name([code for code in codes if code.co_filename == self._file])


def versions_of(file: str) -> list[Text]:
    """The texts that code with this file name may have come from."""
    cached = linecache.cache.get(file, ())
    if len(cached) == 4 and cached[1] is None:  # no file has it, as with a notebook's cell
        return [Text(file, "".join(cached[2]), 0)]
    return list(_read_versions(file))


def _read_versions(file: str) -> Iterator[Text]:
    with suppress(OSError, ValueError, SyntaxError):
        if os.path.isfile(file):
            with open(file, "rb") as stream:
                content, changed_ns = stream.read(), os.fstat(stream.fileno()).st_ctime_ns
            if content == ORIGINALS.get(file) or _is_old_library(file, changed_ns):
                changed_ns = 0
            elif not os.path.isabs(file):  # the working folder may be another by now
                changed_ns = max(changed_ns, _STARTED_NS)
            yield Text(file, decode_source(content), changed_ns)
    with suppress(KeyError, ValueError, SyntaxError):
        # It is checked too, since the program may have reloaded the file.
        yield Text(file, decode_source(ORIGINALS[file]), max(_STARTED_NS, 1))


def _is_old_library(file: str, changed_ns: int) -> bool:
    """Where the start is not known, checking every library's files would take too long."""
    if _STARTED_NS or changed_ns >= _IMPORTED_NS:
        return False
    return any(file.startswith(folder + os.sep) for folder in installed_folders())


def _by_name(codes: list[CodeType]) -> dict[tuple[str, int], list[CodeType]]:
    """With the code that is nested in them."""
    found: dict[tuple[str, int], list[CodeType]] = {}
    for code in codes:
        found.setdefault((code.co_qualname, code.co_firstlineno), []).append(code)
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    return found


def _instructions(code: CodeType) -> set[tuple[dis.Positions, str]]:
    """Each name, constant and operator, with its place."""
    return {
        (each.positions, each.argrepr)
        for each in dis.get_instructions(code)
        if each.positions
        and each.argrepr
        and each.opcode not in _JUMPS
        and not isinstance(each.argval, CodeType)
    }
