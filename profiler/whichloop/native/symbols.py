"""Name the function and library that hold a code address of this process."""

from __future__ import annotations

import ctypes
import mmap
import os
import re
import sys
from functools import cache, lru_cache
from typing import NamedTuple

from numpy._core import _multiarray_umath

from whichloop.native._observer import LINUX
from whichloop.native.demangle import demangle
from whichloop.native.elf import Library


class Symbol(NamedTuple):
    name: str | None  # missing in stripped code
    library: str | None  # missing in code that was compiled at run time


class _DlInfo(ctypes.Structure):
    _fields_ = (
        ("file", ctypes.c_char_p),
        ("start", ctypes.c_void_p),
        ("symbol", ctypes.c_char_p),
        ("address", ctypes.c_void_p),
    )


class _Unread(Library):
    """A library that is no ELF file, of which only the loader can tell anything."""

    def __init__(self, path: str, start: int) -> None:
        self.path, self.start, self.end = path, start, start
        self._segments = self._sections = []

    def name_at(self, address: int) -> str | None:
        """The loader gives the nearest symbol, which is certain only for a function's start."""
        info = _ask_loader(address)
        is_start = info and info.symbol and info.address == address
        return demangle(info.symbol.decode(errors="replace")) if info and is_start else None


_libraries: dict[int, Library] = {}  # by start


@cache
def _process() -> ctypes.CDLL:
    return ctypes.CDLL(None)


def _ask_loader(address: int) -> _DlInfo | None:
    info = _DlInfo()
    return info if _process().dladdr(ctypes.c_void_p(address), ctypes.byref(info)) else None


def library_at(address: int) -> Library | None:
    """The file that is loaded at `address`."""
    for library in list(_libraries.values()):
        if library.start <= address < library.end:
            return library
    if not (info := _ask_loader(address)):
        return None
    path = os.fsdecode(info.file)
    if not LINUX:
        return _libraries.setdefault(info.start, _Unread(path, info.start))
    # The loader calls the main program by argv[0], which need not be a path to it.
    is_program = [path] == sys.orig_argv[:1]
    try:
        library = Library(os.readlink("/proc/self/exe") if is_program else path, info.start)
    except (OSError, ValueError):
        return None
    return _libraries.setdefault(info.start, library)


@lru_cache(maxsize=65536)
def symbol_at(address: int) -> Symbol:
    """The function that contains `address`, and the path of its library."""
    library = library_at(address)
    return Symbol(library.name_at(address), library.path) if library else Symbol(None, None)


def load_numpy_symbols() -> None:
    """Read the table that nearly every profile needs, so that forked workers inherit it."""
    entry = ctypes.CDLL(_multiarray_umath.__file__).PyInit__multiarray_umath
    target_of(symbol_at(ctypes.cast(entry, ctypes.c_void_p).value or 0).name)


def read_memory(address: int, size: int) -> bytes:
    """As many of these bytes as are mapped.

    The kernel copies them, so code that was compiled at run time and freed cannot crash us. A pipe
    does that for any user, whereas /proc/self/mem is closed to a process that has changed its own.
    """
    source, sink = os.pipe()
    try:
        first = min(size, -address % mmap.PAGESIZE or size)  # a write that faults copies nothing
        count = 0
        for start, length in ((address, first), (address + first, size - first)):
            if _process().write(sink, ctypes.c_void_p(start), ctypes.c_size_t(length)) != length:
                break
            count += length
        return os.read(source, count) if count else b""
    finally:
        os.close(source)
        os.close(sink)


@cache
def _target_pattern() -> re.Pattern[str]:
    one = "|".join(sorted(_multiarray_umath.__cpu_dispatch__, key=len, reverse=True)) or "(?!)"
    return re.compile(rf"_((?:{one})(?:__(?:{one}))*)(?!\w)")


def target_of(symbol_name: str | None) -> str:
    """The CPU target that NumPy compiled a function for, which it appends to the name."""
    found = _target_pattern().search(symbol_name or "")
    return found[1] if found else "baseline"
