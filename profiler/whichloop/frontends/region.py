"""Label a part of a trace."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from whichloop import _recorder
from whichloop.frontends.wrapping import Function, Step, hidden, wrap


class region(_recorder.Region):
    """`region(name)` labels the ops of a `with` block or a decorated function.

    It holds in this thread or asyncio task. Nested regions are reported as "outer/inner". A
    decorated generator or coroutine is labelled while it runs, and not while its caller does.
    """

    def __call__(self, function: Function) -> Function:
        if isinstance(function, staticmethod | classmethod):
            return type(function)(self(function.__func__))
        return wrap(function, self)  # type: ignore[no-any-return]

    def __reduce__(self) -> tuple[type[region], tuple[str]]:
        return region, (self.name,)

    @hidden
    def call(self, function: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        with self:
            return function(*args, **kwargs)

    @hidden
    def stepper(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Step:
        own = region(self.name)
        suspended: list[_recorder.Region] = [own]  # and those that its body has open

        def step(resume: Callable[[Any], Any], value: Any) -> Any:
            for each in suspended:
                each.__enter__()
            try:
                return resume(value)
            finally:
                stack = _recorder.regions_open()
                suspended[:] = stack[stack.index(own) :]
                for each in reversed(suspended):
                    each.__exit__(None, None, None)

        return step
