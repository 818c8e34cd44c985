"""A line on the terminal that says what is taking the time."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_STDERR = 2
_CLEAR = "\r\x1b[K"


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """Yields a function that replaces the line. Pipes and files get nothing."""
    shown = os.isatty(_STDERR) and os.environ.get("TERM") != "dumb"

    def write(text: str) -> None:
        if shown:
            os.write(_STDERR, (_CLEAR + text).encode(errors="replace"))

    try:
        yield lambda text: write(f"whichloop: {text}...")
    finally:
        write("")
