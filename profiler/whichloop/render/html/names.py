"""One name and one number for each line, process and leaf, so that the report's parts can link."""

from __future__ import annotations

import re
from collections.abc import Hashable
from dataclasses import replace
from typing import Generic, TypeVar

from whichloop.model.data import Loop, Recorded
from whichloop.model.places import Site, sites_of
from whichloop.model.samples import Sample
from whichloop.model.text import describe_loop, describe_native, printable, short_paths

Key = TypeVar("Key", bound=Hashable)
NONE = "(none)"
_PACKAGE = re.compile(r".*/(?:site|dist)-packages/([^/]+)/(.*)")


class Numbering(dict[Key, int], Generic[Key]):
    """Gives each new key the next number."""

    def __missing__(self, key: Key) -> int:
        self[key] = number = len(self)
        return number


class Names:
    def __init__(self, data: Recorded) -> None:
        self._roles = data.roles
        own = {each.site for each in data.loops}
        inner = {each.library_site for each in data.loops}
        for each in data.samples:
            site, library_site = sites_of(each.stack)
            own.add(site)
            inner.add(library_site)
        # The lines that time is charged to, and so can be linked to.
        self.sites = {(s.file, s.line): s for s in (*inner, *own) if s.file and s.line is not None}
        self._lines = {line: number for number, line in enumerate(sorted(self.sites))}
        self.own_files = {each.file for each in own}
        short = short_paths(each.file for each in own | inner)
        self.files = {file: _with_package(file, name) for file, name in short.items()}
        # A library's files do not lengthen the names of the user's.
        self.files |= short_paths(self.own_files)

    def line(self, where: Site) -> int | None:
        return self.line_at(where.file, where.line)

    def line_at(self, file: str | None, line: int | None) -> int | None:
        return self._lines.get((file, line))  # type: ignore[arg-type]

    def file(self, file: str | None) -> str:
        return printable(self.files.get(file, file)) if file else "(no Python frame)"

    def place(self, file: str | None, line: int | None) -> str:
        return self.file(file) + (f":{line}" if file and line is not None else "")

    def process(self, process: str | None) -> str:
        if process is None:
            return NONE
        return printable(f"{self._roles.get(process, 'process')} ({process})")


def _with_package(file: str, name: str) -> str:
    """A name such as "base.py" says little without its package."""
    found = _PACKAGE.fullmatch(file)
    if not found or len(name) > len(found[2]):
        return name
    return f"{found[1]}/{name}" if name == found[2] else f"{found[1]}/…/{name}"


def leaf_of(member: Loop | Sample) -> tuple[str, str]:
    """What ran, and how."""
    if isinstance(member, Loop):
        # Without its speed, which would make a leaf of every row.
        how = describe_loop(replace(member, flops=0.0) if member.flops else member)
        return member.op, how.removesuffix(f", {member.op}") if member.kind == "blas" else how
    if member.kind == "python":
        return "Python", ""
    if member.kind == "waiting":
        if 2 * member.gil_ms > member.ms:
            return "waiting", "for the GIL"
        return "waiting", "for a core" if 2 * member.descheduled_ms > member.ms else ""
    how = ", ".join(filter(None, [member.ran, member.library if member.symbol else None]))
    return describe_native(member).removesuffix(f", {member.ran}"), how
