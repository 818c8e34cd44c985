"""Run a program as `python` would."""

from __future__ import annotations

import atexit
import builtins
import os
import pkgutil
import runpy
import sys
from contextlib import suppress
from importlib.machinery import SourceFileLoader, SourcelessFileLoader
from types import ModuleType

from whichloop.model.imports import own_imports
from whichloop.model.originals import ORIGINALS


def run_program(target: str, arguments: list[str], as_module: bool) -> BaseException | None:
    """Run it as `__main__` up to the interpreter's last steps, and return what it raised."""
    main = sys.modules["__main__"] = sys.modules["__mp_main__"] = ModuleType("__main__")
    vars(main).update(__builtins__=builtins, __annotations__={})
    sys.argv = ["-m" if as_module else target, *arguments]
    raised = None
    try:
        _execute(main, target, as_module)
    except BaseException as error:
        raised = error
    if raised is not None and not isinstance(raised, SystemExit):
        _show(raised)
    with suppress(KeyboardInterrupt):
        if shut_down := getattr(sys.modules.get("threading"), "_shutdown", None):
            shut_down()  # joins threads and executors
    atexit._run_exitfuncs()
    return raised


def _execute(main: ModuleType, target: str, as_module: bool) -> None:
    run_module = runpy._run_module_as_main  # type: ignore[attr-defined]  # what `python -m` calls
    path = os.path.join(os.getcwd(), target)
    if as_module:
        _search_first(os.getcwd())
        run_module(target)
    elif target == "-":
        _search_first("")
        main.__file__ = "<stdin>"
        exec(compile(sys.stdin.buffer.read(), "<stdin>", "exec", dont_inherit=True), vars(main))
    elif pkgutil.get_importer(path):  # a folder or a zip file
        _search_first(path, always=True)
        run_module("__main__", False)
    else:
        _search_first(os.path.dirname(os.path.realpath(path)))
        if path.endswith(".pyc"):
            loader: SourceFileLoader | SourcelessFileLoader = SourcelessFileLoader("__main__", path)
            code = loader.get_code("__main__")
        else:
            loader = SourceFileLoader("__main__", path)
            ORIGINALS[path] = loader.get_data(path)
            code = compile(ORIGINALS[path], path, "exec", dont_inherit=True)
        assert code
        vars(main).update(__file__=path, __loader__=loader, __cached__=None)
        exec(code, vars(main))


def _search_first(folder: str, always: bool = False) -> None:
    if always or not sys.flags.safe_path:
        sys.path.insert(0, folder)
        own_imports.give_way(folder)


def _show(error: BaseException) -> None:
    frames = error.__traceback__
    while frames and frames.tb_frame.f_code.co_filename == __file__:
        frames = frames.tb_next
    try:
        sys.excepthook(type(error), error.with_traceback(frames), frames)
    except BaseException as failure:  # in the program's own hook
        sys.__excepthook__(type(failure), failure, failure.__traceback__)
        sys.__excepthook__(type(error), error, frames)
