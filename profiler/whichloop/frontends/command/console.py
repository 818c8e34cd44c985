"""The stderr that the command was started with. A program may replace, close or reuse its own."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from whichloop.frontends.processes.descriptors import Descriptor

BAD_INPUT = 2
_CLEAR = "\r\x1b[K"


class Console:
    def __init__(self, number: int = 2) -> None:
        self.descriptor = Descriptor(number)
        self._encoding = getattr(sys.__stderr__, "encoding", "utf-8")
        self._is_terminal = os.isatty(number) and os.environ.get("TERM") != "dumb"

    def tell(self, text: str) -> None:
        self._write(text + "\n")

    def complain(self, error: Exception) -> int:
        """Returns the exit status."""
        file = error.filename if isinstance(error, OSError) else None
        self.tell(f"whichloop: {f'{file}: {error.strerror}' if file else error}")  # type: ignore[attr-defined]
        return BAD_INPUT

    @contextmanager
    def progress(self) -> Iterator[Callable[[str], None]]:
        """Yields a function that says what is taking the time, on one line of a terminal."""

        def replace_line(text: str) -> None:
            if self._is_terminal:
                self._write(_CLEAR + text)

        try:
            yield lambda text: replace_line(f"whichloop: {text}...")
        finally:
            replace_line("")

    def _write(self, text: str) -> None:
        if (number := self.descriptor.number) is not None:
            with suppress(OSError), open(number, "wb", closefd=False) as stream:
                stream.write(text.encode(self._encoding, "backslashreplace"))
