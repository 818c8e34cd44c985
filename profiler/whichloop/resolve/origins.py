"""Where a ufunc's loop comes from, so that another process can find the same one."""

from __future__ import annotations

import sys
from functools import cache, lru_cache
from importlib.machinery import EXTENSION_SUFFIXES
from types import ModuleType
from typing import NamedTuple

import numpy as np

from whichloop.native.symbols import library_at
from whichloop.record.raw import RawLoop


class Origin(NamedTuple):
    """Where to find a ufunc's loop, and how to know that it is the same one."""

    module: str
    file: str
    ufunc: str
    position: int
    library: str
    offset: int


@cache
def origin_of(loop: RawLoop) -> Origin | str:
    """Or the reason why no other process could find it."""
    library = library_at(loop.address)
    if not library:
        return "its code was compiled at run time"
    offset = loop.address - library.start
    # The module that holds the code first: SciPy has ufuncs with the names of NumPy's.
    for name, file in sorted(_extensions(len(sys.modules)), key=lambda e: e[1] != library.path):
        if name in sys.modules and ufuncs_in(sys.modules[name], loop.ufunc):
            return Origin(name, file, loop.ufunc, loop.position, library.path, offset)
    return "no imported module exports its ufunc"


@lru_cache(maxsize=1)
def _extensions(_module_count: int) -> list[tuple[str, str]]:
    # Not getattr(), which would run a lazy module's code.
    files = [
        (n, vars(m).get("__file__")) for n, m in sys.modules.copy().items() if type(m) is ModuleType
    ]
    return [(n, str(file)) for n, file in files if str(file).endswith(tuple(EXTENSION_SUFFIXES))]


def ufuncs_in(module: ModuleType, name: str) -> list[np.ufunc]:
    return [
        each
        for each in list(vars(module).values())
        if type(each) is np.ufunc and each.__name__ == name
    ]
