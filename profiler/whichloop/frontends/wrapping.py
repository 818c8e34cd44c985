"""What the decorators share: wrappers that keep a function's kind and its callers' view."""

from __future__ import annotations

import functools
import inspect
import sys
import types
from collections.abc import Callable, Generator
from typing import Any, Protocol, TypeVar

_AWAITABLE = inspect.CO_ITERABLE_COROUTINE

Function = TypeVar("Function", bound=Callable[..., Any])
Step = Callable[[Callable[[Any], Any], Any], Any]  # calls `resume(value)`, and returns its result


class Around(Protocol):
    """What a decorator does. It must pickle, since joblib sends a script's functions by value."""

    def call(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """Call a plain function."""

    def stepper(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Step:
        """What is to run each step of one generator or coroutine."""


def hidden(function: Function) -> Function:
    """Have `stacklevel` pass over its frames, in `warnings` and in `logging`.

    Both skip the import system's frames, which they know by these words in the file name.
    """
    function.__code__ = _renamed(function.__code__)
    return function


def _renamed(code: types.CodeType) -> types.CodeType:
    constants = [_renamed(c) if isinstance(c, types.CodeType) else c for c in code.co_consts]
    file = f"{code.co_filename} (skipped like importlib._bootstrap)"
    return code.replace(co_filename=file, co_consts=tuple(constants))


@hidden
def wrap(function: Any, around: Around) -> Any:
    """A function, generator, coroutine or async generator, whichever `function` is."""

    def plain(*args: Any, **kwargs: Any) -> Any:
        return around.call(function, args, kwargs)

    def generator(*args: Any, **kwargs: Any) -> Any:
        return (yield from _follow(function(*args, **kwargs), around.stepper(args, kwargs)))

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        return await _follow(function(*args, **kwargs), around.stepper(args, kwargs))

    async def async_generator(*args: Any, **kwargs: Any) -> Any:
        items, step = function(*args, **kwargs), around.stepper(args, kwargs)
        pending = _first_item(items)
        while True:
            try:
                item = await _follow(pending, step)
            except StopAsyncIteration:
                return
            try:
                pending = items.asend((yield item))
            except BaseException as error:
                pending = items.athrow(error)

    wrapper: Any = plain
    if inspect.isgeneratorfunction(function):
        is_awaitable = getattr(function, "__code__", plain.__code__).co_flags & _AWAITABLE
        wrapper = types.coroutine(generator) if is_awaitable else generator
    elif inspect.iscoroutinefunction(function):
        wrapper = coroutine
    elif inspect.isasyncgenfunction(function):
        wrapper = async_generator
    copied = ("__dict__",) if inspect.isfunction(function) else ()
    wrapper.__name__ = wrapper.__qualname__ = name_of(function)  # for a callable that has none
    return functools.update_wrapper(wrapper, function, updated=copied)


def name_of(function: object) -> str:
    if not callable(function):
        raise TypeError(f"expected a function, method or ufunc, not {type(function).__name__}")
    name = getattr(function, "__qualname__", None) or getattr(function, "__name__", None)
    return str(name or type(function).__name__).rpartition("<locals>.")[2]


def _first_item(items: Any) -> Any:
    """Keep the event loop from learning of `items`: it would close both it and its wrapper."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(None, lambda _: None)
    try:
        return items.asend(None)
    finally:
        sys.set_asyncgen_hooks(*hooks)


@types.coroutine
@hidden
def _follow(steps: Any, step: Step) -> Generator[Any, Any, Any]:
    """Run a generator or coroutine through `step`, which its caller's code stays outside of."""
    resume, value = steps.send, None
    while True:
        try:
            item = step(resume, value)
        except StopIteration as stop:
            return stop.value
        try:
            resume, value = steps.send, (yield item)
        except BaseException as error:
            resume, value = steps.throw, error
