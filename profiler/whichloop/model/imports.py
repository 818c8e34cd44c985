"""whichloop's own imports: on first use, and apart from the program's.

A `json.py` beside the script is never loaded in place of the library, and the library never takes
its place in the program. This module comes first, so it imports only what Python starts with.
"""

from __future__ import annotations

import _thread
import os
import sys
from _frozen_importlib_external import PathFinder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType
    from typing import Any

_STANDARD_LIBRARY = os.path.dirname(os.__file__)
_OUR_FOLDER = os.path.dirname(os.path.dirname(os.path.dirname(__file__)))
_SHARED = {"numpy", "whichloop", "__main__", "__mp_main__"}  # there can be only one of each
# Our libraries try these, so a module of that name is in the way even if none is installed.
_OPTIONAL = {"wcwidth", "numexpr", "bottleneck", "pyarrow", "pytz", "typing_extensions"}
_PYTHONPATH = os.environ.get("PYTHONPATH", "").split(os.pathsep)
_CONFIGURED = {os.path.abspath(each) for each in _PYTHONPATH if os.path.isabs(each)}
_installed: dict[str, bool] = {}


def is_installed(folder: str) -> bool:
    """Whether the modules in this folder are libraries, and not the program's own."""
    if folder not in _installed:
        try:
            has_packages = any(name.endswith(".dist-info") for name in os.listdir(folder))
        except OSError:
            has_packages = False
        is_standard = folder == _STANDARD_LIBRARY or folder.endswith("lib-dynload")
        _installed[folder] = has_packages or is_standard or folder.endswith("-packages")
    return _installed[folder]


def installed_folders() -> list[str]:
    """Those on `sys.path`, in its order. The script's own is none, whatever was installed in it."""
    folders = [os.path.abspath(each) for each in sys.path if isinstance(each, str)]
    if folders and folders[0] not in _CONFIGURED and not folders[0].endswith("-packages"):
        del folders[0]
    return list(filter(is_installed, folders))


def split_path() -> tuple[list[str], list[str]]:
    """The program's folders that come before Python's own in `sys.path`, and all the others."""
    path = [each for each in sys.path if isinstance(each, str)]
    first = path[: path.index(_STANDARD_LIBRARY)] if _STANDARD_LIBRARY in path else []
    programs = [
        each
        for index, each in enumerate(first)
        if each != _OUR_FOLDER
        and (each not in _CONFIGURED or each in first[index + 1 :])
        and not (os.path.isabs(each) and is_installed(each))
    ]
    return programs, [each for each in path if each not in programs]


def _find(name: str, folders: list[str]) -> ModuleSpec | None:
    spec: ModuleSpec | None = PathFinder.find_spec(name, folders)
    return spec if spec and spec.loader else None  # a mere folder hides no module


def _take(names: Iterable[str]) -> dict[str, ModuleType]:
    """Remove these top-level modules from `sys.modules`, with their submodules."""
    tops = set(names)
    found = [name for name in list(sys.modules) if name.partition(".")[0] in tops] if tops else []
    return {name: sys.modules.pop(name) for name in found}


class _OwnImports:
    """In a `with` block, this thread's imports pass over the program's folders and modules."""

    def __init__(self) -> None:
        self._lock = _thread.RLock()  # type: ignore[attr-defined]
        self._depths: dict[int, int] = {}  # by thread
        self._loaded: set[str] = set()  # top-level names that we were first to import
        self._unchecked: set[str] = set()  # those not yet looked for in `_checked_folders`
        self._checked_folders: list[str] = []
        self._seen: set[str] = set()
        self._clashes: set[str] = set()  # names of both a library and a module of the program
        self._set_aside: dict[str, ModuleType] = {}  # under those names: ours, or in a block theirs

    def __enter__(self) -> None:
        me = _thread.get_ident()
        with self._lock:
            if not self._depths:
                self._clashes.update(filter(self._hides_library, sys.modules.keys() - self._seen))
                self._seen = set(sys.modules)
                self._swap()
                # A new list, since another thread may be going through the old one.
                self._finders, sys.meta_path = sys.meta_path, [self, *sys.meta_path]
            self._depths[me] = self._depths.get(me, 0) + 1  # last, in case of an interrupt

    def __exit__(self, *exception: object) -> None:
        me = _thread.get_ident()
        with self._lock:
            self._depths[me] -= 1
            if not self._depths[me]:
                del self._depths[me]
                if not self._depths:
                    self._leave()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if path is not None or name in _SHARED or _thread.get_ident() not in self._depths:
            return None
        self._loaded.add(name)
        self._unchecked.add(name)
        programs, libraries = split_path()
        if name in sys.builtin_module_names or not _find(name, programs):
            return None
        if spec := _find(name, libraries):
            return spec
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    def give_way(self, folder: str) -> None:
        """Before a program starts from this folder, unload the libraries that it has names of."""
        order = list(sys.modules)
        later = order[order.index("site") + 1 :] if "site" in order else []  # than Python's start
        self._loaded.update(name for name in later if "." not in name and name not in _SHARED)
        names = {name for name in self._loaded - self._clashes if self._has_clash(name, [folder])}
        self._clashes |= names
        self._set_aside |= _take(names)

    def after_fork(self) -> None:
        self._lock = _thread.RLock()  # type: ignore[attr-defined]
        was_inside, me = bool(self._depths), _thread.get_ident()
        self._depths = {me: self._depths[me]} if me in self._depths else {}
        if was_inside and not self._depths:
            self._leave()

    def _leave(self) -> None:
        self._finders[:] = [each for each in sys.meta_path if each is not self]
        sys.meta_path = self._finders
        folders = split_path()[0]
        names = self._unchecked if folders == self._checked_folders else self._loaded
        self._clashes.update(name for name in names if self._has_clash(name, folders))
        self._unchecked, self._checked_folders = set(), folders
        self._swap()

    def _swap(self) -> None:
        taken = _take(self._clashes)
        sys.modules.update(self._set_aside)
        self._set_aside = taken

    def _has_clash(self, name: str, folders: list[str]) -> bool:
        file = _file_of(name)
        spec = _find(name, folders) if file else None
        return spec is not None and spec.origin != file

    def _hides_library(self, name: str) -> bool:
        if "." in name or name in _SHARED or not (file := _file_of(name)):
            return False
        folder = os.path.dirname(file.removesuffix(os.sep + "__init__.py"))
        if folder == _STANDARD_LIBRARY or folder.endswith(("-packages", "lib-dynload")):
            return False
        programs, libraries = split_path()
        if library := _find(name, libraries):
            return library.origin != file
        return name in _OPTIONAL and _find(name, programs) is not None


def _file_of(name: str) -> str | None:
    """Of a loaded module, unless it is built in. getattr() would run a lazy module's code."""
    try:
        spec = object.__getattribute__(sys.modules.get(name), "__dict__")["__spec__"]
        return spec.origin if spec.has_location else None
    except (AttributeError, KeyError):
        return None


own_imports = _OwnImports()
os.register_at_fork(after_in_child=own_imports.after_fork)


def load(name: str) -> Any:
    """Import a module for whichloop's use."""
    with own_imports:
        __import__(name)
        return sys.modules[name]


def call(module: str, function: str, *arguments: object) -> Any:
    """For a pickle that must not import `module` in the ordinary way."""
    return getattr(load(module), function)(*arguments)


def on_first_use(package: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, with which `package.module` needs no import statement."""

    def submodule(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        try:
            return load(f"{package}.{name}")
        except ModuleNotFoundError as error:  # pickle and others ask every module for any name
            if error.name != f"{package}.{name}":
                raise
            raise AttributeError(f"module {package!r} has no attribute {name!r}") from None

    return submodule
