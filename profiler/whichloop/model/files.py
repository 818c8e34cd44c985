"""Write a file so that a failure leaves the old one as it was."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

FilePath = str | os.PathLike[str]


@contextmanager
def replacing(path: FilePath, encoding: str = "utf-8") -> Iterator[TextIO]:
    """A text file that takes the place of `path` once the block has succeeded."""

    def text_file(name: FilePath, mode: str) -> TextIO:
        # File names that the system could not decode hold lone surrogates.
        return open(name, mode, encoding=encoding, errors="backslashreplace", newline="")  # type: ignore[return-value]

    path = os.fspath(path)
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device
        with text_file(path, "w") as file:
            yield file
        return
    target = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(target), f".whichloop-{os.urandom(8).hex()}")
    try:
        with text_file(draft, "x") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(target, draft)
        os.replace(draft, target)
    except OSError as error:
        if error.filename == draft:
            error.filename = path
        raise
    finally:
        with suppress(OSError):
            os.unlink(draft)
