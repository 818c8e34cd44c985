"""The names by which users know libraries' functions.

Modules and classes are only ever looked into through vars(): getattr() could run the user's code.
"""

from __future__ import annotations

import builtins
import os
import re
import sys
from collections.abc import Mapping
from functools import cached_property
from types import (
    BuiltinFunctionType,
    ClassMethodDescriptorType,
    FunctionType,
    MethodDescriptorType,
    ModuleType,
)
from typing import Any

from whichloop.model.places import Site

_CALLED = re.compile(r"((?:\w+\.)*\w+)$")
_STRING = re.compile(r"\"[^\"]*\"|'[^']*'")
_INNER_PACKAGES = ("core", "lib", "base")


def namespace(name: str) -> Mapping[str, Any]:
    module = sys.modules.get(name)
    return _fields(module) if issubclass(type(module), ModuleType) else {}


def _fields(module: object) -> Mapping[str, Any]:
    fields: Mapping[str, Any] = object.__getattribute__(module, "__dict__")
    return fields


def called_at(site: Site) -> str | None:
    """The dotted name before the last bracket, if the site is a call. It starts with a dot if it
    is an attribute of some other expression."""
    text, depth = _STRING.sub("", site.expression or "").rstrip(), 0
    if not text.endswith(")"):
        return None
    for at in reversed(range(len(text))):
        depth += (text[at] == ")") - (text[at] == "(")
        if not depth:
            found = _CALLED.search(text, max(at - 200, 0), at)
            before = text[: found.start()].strip() if found else ""
            if not found or before[-1:] not in ("", "."):
                return None
            return "." * bool(before) + found[1]
    return None


def public_name(module: str, qualified: str) -> str:
    """As "pandas.DataFrame.apply" for `DataFrame.apply` in pandas.core.frame."""
    top, parts = qualified.partition(".")[0], module.split(".")
    if module == "builtins":
        return qualified
    if module == "numpy._core._methods":
        return f"numpy.ndarray.{qualified.lstrip('_')}"
    if "<locals>" in qualified or top.startswith("<"):
        return f"{module}.{qualified}"
    item = namespace(module).get(top)
    hidden = (
        i for i, part in enumerate(parts) if i and (part[0] == "_" or part in _INNER_PACKAGES)
    )
    packages = [".".join(parts[:i]) for i in range(1, next(hidden, len(parts)) + 1)]
    for package in packages:
        if item is not None and namespace(package).get(top) is item:
            return f"{package}.{qualified}"
        exported = namespace(package).get("__all__")
        if top not in namespace(package) and type(exported) is list and top in exported:
            return f"{package}.{qualified}"  # It is loaded on first use.
    declared = _of_class(item, "__module__") if issubclass(type(item), type) else module
    return (
        f"{declared if declared != module and type(declared) is str else packages[-1]}.{qualified}"
    )


def _of_class(cls: object, name: str) -> Any:
    return vars(type)[name].__get__(cls)


def _compiled_method(item: object, name: str) -> str | None:
    for cls in _of_class(item if issubclass(type(item), type) else type(item), "__mro__"):
        if (method := _of_class(cls, "__dict__").get(name)) is not None:
            if type(method) not in (MethodDescriptorType, ClassMethodDescriptorType):
                return None
            return public_name(_of_class(cls, "__module__"), method.__qualname__)
    return None


def _lineage(base: Any, address: int) -> list[type]:
    """The subclass of `base` at this address, if it has one, and the classes between the two."""
    lines = [[base]] if address and issubclass(type(base), type) else []
    for line in lines:
        if id(line[0]) == address:
            return line
        lines += ([each, *line] for each in type.__subclasses__(line[0]))
    return []


class Modules:
    """The loaded modules, by their files."""

    @cached_property
    def _names(self) -> dict[str, str]:
        found: dict[str, str] = {}
        for name in list(sys.modules):
            if type(file := namespace(name).get("__file__")) is str:
                own = namespace(name).get("__name__")  # Cython also lists some under a short name
                found.setdefault(file, own if own in sys.modules else name)
        return found

    def name_of(self, file: str | None) -> str | None:
        if file and file.startswith("<frozen "):
            return file[len("<frozen ") : -1]
        return self._names.get(file or "")

    def function_name(self, file: str, function: str, receiver: int = 0) -> str:
        """An inherited method goes by the public class of its object: `receiver` is that id()."""
        module = self.name_of(file) or os.path.basename(file).removesuffix(".py")
        if module.startswith("<"):  # generated code, which is named as a wrapper is
            return f"<generated>.{function}"
        base, _, method = function.partition(".")
        for each in _lineage(namespace(module).get(base), receiver):
            home = _of_class(each, "__module__")
            if type(home) is str and home.partition(".")[0] == module.partition(".")[0]:
                package, _, name = public_name(home, _of_class(each, "__name__")).rpartition(".")
                if namespace(package).get(name) is each and name[0] != "_":
                    return f"{package}.{name}.{method}"
        return public_name(module, function)

    def compiled_call(self, site: Site) -> str | None:
        """What the user's line calls, if that is compiled and a global name leads to it."""
        first, *rest = (called_at(site) or ".").split(".")
        module = self.name_of(site.file) or "__main__"
        item = namespace(module).get(first, vars(builtins).get(first))
        for name in rest:
            if not issubclass(type(item), ModuleType):
                return _compiled_method(item, name) if [name] == rest[-1:] else None
            module, item = _fields(item).get("__name__", ""), _fields(item).get(name)
        is_function = type(item) is BuiltinFunctionType or "cython_function" in type(item).__name__
        if is_function and type(home := item.__module__) is str and not rest:
            return public_name(home, item.__qualname__)
        if rest and item is not None and type(item) is not FunctionType:
            return public_name(module, rest[-1])
        return None

    @staticmethod
    def member_of(module: str, name: str) -> str | None:
        """The qualified name of the function or method of this module that has that name."""
        members = namespace(module)
        if name in members:
            return name
        classes = [(key, each) for key, each in members.items() if type(each) is type]
        homes = module, module.removeprefix("_")  # sqlite3's classes are made in _sqlite3
        owners = [key for key, each in classes if name in vars(each) and each.__module__ in homes]
        return f"{owners[0]}.{name}" if len(owners) == 1 else name if owners else None
