"""Keep whichloop's own use of NumPy out of the traces that are running."""

from contextlib import ContextDecorator

from whichloop import _recorder


class paused(_recorder.Pause, ContextDecorator):
    """Record none of this thread's ops, in a `with` block or a decorated function."""
