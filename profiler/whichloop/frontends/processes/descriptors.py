"""Hold a file open while a program runs that may close or reuse any descriptor."""

from __future__ import annotations

import fcntl
import os
from contextlib import suppress

_LOWEST = 200  # so that the program's own files get the numbers that they would have had


class Descriptor:
    """A private copy of `number`. It is not inherited through exec."""

    def __init__(self, number: int) -> None:
        self._original, self._copy = number, -1
        self._identity = _identity(number)
        with suppress(OSError, ValueError):
            self._copy = fcntl.fcntl(number, fcntl.F_DUPFD_CLOEXEC, _LOWEST)

    @property
    def number(self) -> int | None:
        """A descriptor that still stands for the file."""
        numbers = (self._copy, self._original) if self._identity else ()
        return next((each for each in numbers if _identity(each) == self._identity), None)

    def close(self) -> None:
        if self.number == self._copy:
            os.close(self._copy)
        self._identity = None


def _identity(number: int) -> tuple[int, int] | None:
    try:
        status = os.fstat(number)
    except OSError:
        return None
    return status.st_dev, status.st_ino
