"""Name the functions in which a thread was seen, those of stripped libraries included."""

from __future__ import annotations

import ctypes
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whichloop.native import musl
from whichloop.native.elf import Library
from whichloop.native.symbols import library_at

# Callers know these by the name that they import, not by that of the variant picked for this CPU.
_LIBC = ("libm", "libc")
_OVERHEAD = ("_observer", "_recorder", "ld")
# NumPy's code that parses arguments, picks loops, and builds arrays and iterators.
_SET_UP = re.compile(
    r"_?PyArray_(?!TakeFrom|Put|Repeat|Choose|Where|Nonzero|CountNonzero|Correlate|FromIter|Pack)"
    r"|npyiter_(?!.*iternext)|NpyIter_|PyArrayIdentity|PyDataMem_|default_|dispatcher_|raw_array_"
    r"|_?array_(?!.*boolean)|_?npy_(parse|alloc|free|default)|initialize_|prepare_|ensure_|define_"
    r"|_convert_from|Is(Uint)?Aligned|.*resolve_descr|(.*_)?get_"
)


class Function(NamedTuple):
    library: Library | None
    name: str | None  # from the symbol table
    start: int  # tells apart those that have no name
    home: str  # the library's short name
    is_overhead: bool  # the interpreter, the loader, NumPy's set-up or our hooks: no loop's work

    @property
    def is_libc(self) -> bool:
        return self.home in _LIBC


@cache
def short_name(path: str) -> str:
    """As "libm" for "/lib/libm.so.6" and for "/lib/libm-2.28.so"."""
    return re.split(r"[.-]", os.path.basename(path))[0]


@lru_cache(maxsize=65536)
def function_at(address: int) -> Function:
    library = library_at(address)
    return function_in(library, address) if library else Function(None, None, 0, "", False)


def function_in(library: Library, address: int) -> Function:
    if "ld-musl" in os.path.basename(library.path):
        name, (short, start) = None, musl.part_at(library, address)
    else:
        short = short_name(library.path)
        name = None if short in _LIBC else library.name_at(address)
        start = 0 if name else library.start_of(address)
    if short == "libc":  # copying and filling are work; allocating and locking are not
        is_overhead = not _entries(numpy_library(), library).get(start, "").startswith("mem")
    elif library is numpy_library() and name:
        is_overhead = bool(_SET_UP.match(name))
    else:
        is_overhead = library is _interpreter() or short in _OVERHEAD or library.is_stub(address)
    return Function(library, name, start, short, is_overhead)


def names_of(shares: Mapping[Function, float], steps: Sequence[int]) -> dict[Function, str | None]:
    """A name for each function. One that has none is called after the entry through which its
    library was reached, as in "libm:sin": the nearest exported symbol would be wrong."""
    importers = {f.library for f in shares if f.library and not f.is_libc} | {numpy_library()}

    def entry_at(library: Library, address: int) -> str | None:
        found = (_entries(each, library).get(address) for each in importers)
        return next(filter(None, found), None)

    entered: dict[Function, str] = {}
    calls: Counter[tuple[Library, str]] = Counter()
    entry = None
    for before, address in pairwise(steps):
        function = function_at(address)
        if function.library and not function.name:
            if function.library is not function_at(before).library:
                entry = entry_at(function.library, address) or entry
            if entry:
                entered.setdefault(function, entry)
                calls[function.library, entry] += 1

    def name_of(function: Function) -> str | None:
        library = function.library
        if function.name or not library:
            return function.name
        peers = sorted((f for f in shares if f.library is library), key=lambda f: -shares[f])
        entries = (
            entered.get(function),
            *(name for (where, name), _ in calls.most_common() if where is library),
            *(entry_at(library, each.start) for each in (function, *peers)),
        )
        return ":".join([function.home, *filter(None, entries)][:2])

    return {function: name_of(function) for function in shares}


@cache
def _entries(importer: Library | None, library: Library) -> dict[int, str]:
    """Where the calls that `importer` makes into `library` arrive."""
    entries: dict[int, str] = {}
    if not importer or importer is library:
        return entries
    exported = None
    for slot, name in sorted(importer.imports.items(), key=lambda item: item[1]):
        address = ctypes.c_uint64.from_address(slot).value
        if library.start <= address < library.end:
            entries[address] = name
            # An old symbol version is a wrapper that jumps to today's function.
            exported = exported or ctypes.CDLL(library.path)
            if current := getattr(exported, name, None):
                entries.setdefault(ctypes.cast(current, ctypes.c_void_p).value or 0, name)
    return entries


@cache
def _interpreter() -> Library | None:
    return library_at(ctypes.cast(ctypes.pythonapi.Py_IncRef, ctypes.c_void_p).value or 0)


@cache
def numpy_library() -> Library | None:
    return library_at(id(np.ndarray))
