"""Name the library function that the user's code called."""

from __future__ import annotations

import os
import sysconfig
from itertools import dropwhile, groupby

import numpy as np

from whichloop.model.data import Loop
from whichloop.model.places import Frame, Site, Stack
from whichloop.resolve.names import Modules, called_at, public_name
from whichloop.resolve.origins import Origin

_STANDARD = os.path.join(sysconfig.get_path("stdlib"), ""), "<frozen "
_RUNNERS = {"click", "typer", "hydra", "absl", "fire", "IPython", "pytest", "_pytest", "execnet"}


class Calls:
    def __init__(self, modules: Modules) -> None:
        self._modules = modules
        self._through_python: dict[int, str | None] = {}  # by the id of a stack
        self._direct: dict[Site, str | None] = {}

    def note_compiled(self, stack: Stack, module: str | None) -> None:
        """This extension was found at work under the stack, so it may hold the called method."""
        if module and stack and stack[-1].owner == "user" and not self._at(stack[-1].site):
            name = (called_at(stack[-1].site) or "").rpartition(".")[2]
            if member := self._modules.member_of(module, name):
                self._direct[stack[-1].site] = public_name(module, member)

    def of(self, stack: Stack) -> str | None:
        """The outermost, so that a call's time includes that of its callbacks."""
        if id(stack) not in self._through_python:
            self._through_python[id(stack)] = self._compiled_caller(stack) or _outermost(stack)
        is_direct = stack and stack[-1].owner == "user"
        return self._through_python[id(stack)] or (self._at(stack[-1].site) if is_direct else None)

    def of_op(self, stack: Stack, loop: Loop, origin: Origin | str) -> str | None:
        if (call := self.of(stack)) or not stack or loop.kind == "blas" or " " in loop.op:
            return call
        name = loop.op.partition(".")[0]
        if name == "kernels":
            return f"whichloop.{loop.op}"
        if isinstance(origin, Origin) and not origin.module.startswith("numpy"):
            return public_name(origin.module, loop.op)
        if loop.kind == "index":
            return f"numpy.ndarray.__{name}__"
        if name in vars(np.ndarray) and not loop.is_linear:
            return f"numpy.ndarray.{name}"
        return f"numpy.{loop.op}" if name in np.__all__ else loop.op

    def _compiled_caller(self, stack: Stack) -> str | None:
        """A library's compiled function has no frame between the user's and those of NumPy."""
        owners = [owner for owner, _ in groupby(stack, lambda frame: frame.owner)]
        if owners[-2:] != ["user", "numpy"]:
            return None
        last = max(i for i, frame in enumerate(stack) if frame.owner == "user")
        call = None if _outermost(stack[: last + 1]) else self._at(stack[last].site)
        return call if call and "." in call and not call.startswith("numpy.") else None

    def _at(self, site: Site) -> str | None:
        if site not in self._direct:
            self._direct[site] = self._modules.compiled_call(site)
        return self._direct[site]


def _outermost(stack: Stack) -> str | None:
    runs = [list(run) for _, run in groupby(stack, lambda frame: frame.owner == "user")]
    if len(runs) == 1 and stack[0].name.startswith("threading."):  # a pool was handed the function
        handed = list(dropwhile(_is_standard, stack))
        return _called(handed) if handed else None
    for i in range(1, len(runs)):
        # Runners and the standard library's decorators only lead to more of the user's code.
        passes_through = i + 1 < len(runs) and (
            all(map(_is_standard, runs[i])) or _is_runner(runs[i])
        )
        if runs[i][0].owner != "user" and not passes_through:
            return _called(runs[i])
    return None


def _called(frames: list[Frame]) -> str:
    entry = next((each for each in frames if each.is_import or not each.is_wrapper), frames[0])
    return "import" if entry.is_import else entry.name.removesuffix(".__init__")


def _is_runner(frames: list[Frame]) -> bool:
    return frames[0].name.partition(".")[0] in _RUNNERS


def _is_standard(frame: Frame) -> bool:
    file = frame.site.file or ""
    return file.startswith(_STANDARD) and "-packages" not in file
