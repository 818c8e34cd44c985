"""Name the compiled functions of extension modules as their authors did, stripped ones included."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Iterator, Mapping
from types import BuiltinFunctionType, MethodDescriptorType
from typing import Any

from whichloop._recorder import read_word

_WORD = ctypes.sizeof(ctypes.c_void_p)
_CYTHON = re.compile(r"(?:__pyx_fuse_[\d_]+)?__pyx_(?:pw|pf|f|gb)_(\d.*)")
_PART = re.compile(r"(\d+)")


def plain_name(symbol: str) -> str:
    """As "Tree.query" for Cython's __pyx_pw_5scipy_7spatial_4Tree_13query."""
    if not (found := _CYTHON.fullmatch(symbol)):
        return symbol
    rest, owner = found[1], ""
    # Each enclosing name has its length before it, and the function perhaps a serial number.
    while (length := _PART.match(rest)) and rest[(end := length.end() + int(length[1])) :][
        :1
    ] == "_":
        owner, rest = rest[length.end() : end], rest[end + 1 :]
    name = rest.lstrip("0123456789") or owner
    return f"{owner}.{name}" if owner.lstrip("_c")[:1].isupper() else name


def entry_points(members: Mapping[str, Any]) -> dict[int, str]:
    """The names of a module's functions and methods, by the address of their code."""
    found: dict[int, str] = {}
    for name, member in list(members.items()):
        inside = vars(member).items() if type(member) is type else ()
        for qualified, each in [(name, member), *((f"{name}.{key}", it) for key, it in inside)]:
            found |= dict.fromkeys(_addresses(each), qualified)
    return found


def _addresses(item: Any) -> Iterator[int]:
    """Each of these objects points to a PyMethodDef, whose second word is the function.
    Cython's layout is its own and may change, so the words are read safely."""
    kind = type(item)
    if kind is BuiltinFunctionType or kind.__name__ == "cython_function_or_method":
        yield read_word(read_word(id(item) + object.__basicsize__) + _WORD)
    elif kind is MethodDescriptorType:
        yield read_word(read_word(id(item) + object.__basicsize__ + 3 * _WORD) + _WORD)
    elif kind.__name__ == "fused_cython_function":
        for variant in (item.__signatures__ or {}).values():
            yield read_word(read_word(id(variant) + object.__basicsize__) + _WORD)
