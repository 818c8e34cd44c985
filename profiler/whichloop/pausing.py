"""Keep whichloop's own use of NumPy out of the traces that are running."""

from collections.abc import Iterator
from contextlib import contextmanager

from whichloop import _recorder


@contextmanager
def paused() -> Iterator[None]:
    """Record none of this thread's ops. Works as a decorator too."""
    _recorder.pause(1)
    try:
        yield
    finally:
        _recorder.pause(-1)
