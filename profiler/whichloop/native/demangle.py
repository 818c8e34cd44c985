"""C++ and Rust symbols as their authors wrote them."""

from __future__ import annotations

import ctypes
import re
from functools import cache, lru_cache
from typing import Any

from numpy._core import _multiarray_umath


@cache
def _demangler() -> Any:
    # NumPy links the C++ runtime, so looking through NumPy finds it wherever it is installed.
    function = getattr(ctypes.CDLL(_multiarray_umath.__file__), "__cxa_demangle", None)
    if function:
        function.restype = ctypes.c_void_p
    return function


@lru_cache(maxsize=4096)
def demangle(name: str) -> str | None:
    """The name without parameters, template arguments, lambdas or a compiler's ".isra.0"."""
    name = name.partition(".")[0] or name
    if re.match(r"_R[CINMXY]", name):  # Rust's newer form, which no user could read as it is
        return None
    if not name.startswith("_Z") or not _demangler():
        return name
    pointer = _demangler()(name.encode(), None, None, ctypes.byref(ctypes.c_int()))
    if not pointer:
        return name
    text = ctypes.string_at(pointer).decode().replace("(anonymous namespace)::", "")
    ctypes.CDLL(None).free(ctypes.c_void_p(pointer))
    count = 1
    while count:
        text, count = re.subn(r"<[^<>()]*>|\([^<>()]*\)", "", text)
    return re.sub(r"::(\{lambda.*|h[0-9a-f]{16}$)", "", text).removesuffix(" const").split()[-1]
