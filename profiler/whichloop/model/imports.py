"""Import a stage's modules on first use, so that nobody waits for what they do not call."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def on_first_use(package: str) -> Callable[[str], Any]:
    """A package's `__getattr__`, with which `package.module` needs no import statement."""

    def submodule(name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return import_module(f"{package}.{name}")

    return submodule
