"""Turn the sampler's places into stacks of frames."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence

import whichloop
from whichloop.model.places import Frame, Owner, Site, Stack
from whichloop.record.samples import RawCode, RawPlace, RawSamples
from whichloop.resolve.decorators import with_wrappers_named
from whichloop.resolve.names import Modules
from whichloop.resolve.sites import Sites
from whichloop.resolve.source_files import Outline

_OUR_FOLDER = os.path.join(os.path.dirname(whichloop.__file__), "")
_COMMAND_FOLDER = os.path.join(_OUR_FOLDER, "frontends", "command", "")
_EMPTY_CODE = compile("", "", "exec")

_Position = tuple[int | None, int | None, int | None, int | None]  # as co_positions() gives them


class Stacks:
    """Only the user's frames and the innermost library frame get their text: reading every
    library's files would take longer than all the rest."""

    def __init__(
        self, raw: RawSamples, of_rows: Iterable[int | None], sites: Sites, modules: Modules
    ) -> None:
        self._raw, self._sites, self._modules = raw, sites, modules
        self._frames: dict[tuple[int, int, int, Owner, bool], Frame] = {}
        self._positions: dict[int, Sequence[_Position]] = {}
        self._names: dict[tuple[int, int], str] = {}  # by code and receiver
        numbers = dict.fromkeys([*(each.stack for each in raw.samples), *of_rows])
        self._stacks = with_wrappers_named({each: self._build(each) for each in numbers}, modules)

    def at(self, number: int | None) -> Stack:
        return self._stacks[number]

    def _build(self, number: int | None) -> Stack:
        frames: list[Frame] = []
        needs_text = True
        while number is not None:
            place = self._raw.places[number]
            code, number = self._raw.codes[place.code], place.caller
            if code.file.startswith(_COMMAND_FOLDER):  # what called it is only its launcher
                break
            if code.file.startswith(_OUR_FOLDER):
                continue
            owner = "library" if number is not None and _is_generated(code) else code.owner
            with_text = owner == "user" or (needs_text and owner == "library")
            needs_text &= not with_text
            key = place.code, place.offset, place.receiver, owner, with_text
            if key not in self._frames:
                self._frames[key] = self._frame(place, code, owner, with_text)
            frames.append(self._frames[key])
        return tuple(reversed(frames))

    def _frame(self, place: RawPlace, code: RawCode, owner: Owner, with_text: bool) -> Frame:
        if place.code not in self._positions:
            outline = _EMPTY_CODE.replace(
                co_linetable=code.line_table, co_firstlineno=max(code.first_line, 0)
            )
            self._positions[place.code] = list(outline.co_positions())
        if (named := (place.code, place.receiver)) not in self._names:
            self._names[named] = (
                code.function
                if owner == "user"
                else self._modules.function_name(code.file, code.function, place.receiver)
            )
        positions, index = self._positions[place.code], place.offset // 2
        found = positions[index] if index < len(positions) else (None,) * 4
        line, end_line, column, end_column = (-1 if each is None else each for each in found)
        site = Site(code.file, line if line > 0 else max(code.first_line, 0), code.function)
        if with_text:
            span = line, column, end_line, end_column
            known = Outline(code.first_line, code.line_table)
            site = self._sites.name_span(code.file, code.function, *span, known)
        return Frame(site, self._names[named], owner)


def _is_generated(code: RawCode) -> bool:
    """Whether it is a method that dataclasses, namedtuple or scipy.stats wrote."""
    starts = "__create_fn__.", "<lambda>", "_parse_args"
    return code.file == "<string>" and code.function.startswith(starts)
