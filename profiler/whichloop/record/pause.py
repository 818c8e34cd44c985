"""Keep whichloop's own work apart from the program and from the traces that are running."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from whichloop import _recorder
from whichloop.model.imports import own_imports

Function = TypeVar("Function", bound=Callable[..., Any])


class paused(_recorder.Pause):
    """Record none of this thread's ops, in a `with` block or a decorated function."""

    def __call__(self, function: Function) -> Function:
        @wraps(function)
        def paused_function(*args: Any, **kwargs: Any) -> Any:
            with own_imports, paused():  # libraries also import as they are called
                return function(*args, **kwargs)

        return paused_function  # type: ignore[return-value]
