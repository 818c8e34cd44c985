"""Where a ufunc's loop comes from, so that another process can find the same one."""

from __future__ import annotations

import importlib.util
import os
import sys
from functools import cache, lru_cache
from importlib.machinery import EXTENSION_SUFFIXES
from types import ModuleType
from typing import NamedTuple

import numpy as np

from whichloop import _recorder
from whichloop.model.imports import installed_folders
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
        if name in sys.modules and _ufuncs_in(sys.modules[name], loop.ufunc):
            if not _is_installed(file):
                return "its module is the program's own, which is never run a second time"
            return Origin(name, file, loop.ufunc, loop.position, library.path, offset)
    return "no imported module exports its ufunc"


def _is_installed(file: str) -> bool:
    folders = (os.path.realpath(each) + os.sep for each in (*np.__path__, *installed_folders()))
    return os.path.join(os.path.realpath(os.path.dirname(file)), "").startswith(tuple(folders))


@lru_cache(maxsize=1)
def _extensions(_module_count: int) -> list[tuple[str, str]]:
    # Not getattr(), which would run a lazy module's code.
    files = [
        (n, vars(m).get("__file__")) for n, m in sys.modules.copy().items() if type(m) is ModuleType
    ]
    return [(n, str(file)) for n, file in files if str(file).endswith(tuple(EXTENSION_SUFFIXES))]


def _ufuncs_in(module: ModuleType, name: str) -> list[np.ufunc]:
    return [
        each
        for each in list(vars(module).values())
        if type(each) is np.ufunc and each.__name__ == name
    ]


@cache
def ufunc_at(origin: Origin) -> np.ufunc | None:
    """In the second interpreter. None if that picks another loop."""
    try:
        module = importlib.import_module(origin.module)
    except ImportError:  # It was loaded by its path.
        spec = importlib.util.spec_from_file_location(origin.module, origin.file)
        if not spec or not spec.loader:
            raise
        spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    for ufunc in _ufuncs_in(module, origin.ufunc):
        address = (
            _recorder.loop_address(ufunc, origin.position) if origin.position < ufunc.ntypes else 0
        )
        library = library_at(address)
        if library and (library.path, address - library.start) == (origin.library, origin.offset):
            return ufunc
    return None
