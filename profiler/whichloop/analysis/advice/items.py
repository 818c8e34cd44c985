"""A piece of advice, and the finding on one row that it is made from."""

from __future__ import annotations

import textwrap
from dataclasses import dataclass
from typing import NamedTuple

from whichloop.model.data import Loop
from whichloop.model.text import WIDTH, milliseconds, place, printable


@dataclass(slots=True, frozen=True)
class Advice:
    """One change to one line, and what it would save over the whole profile."""

    cause: str
    op: str
    file: str | None
    line: int | None
    message: str  # the evidence, and why the faster loop was not taken
    fix: str
    saving_ms: float
    changes_bits: bool  # whether results may differ, if only in the last digit
    source: str | None = None  # the text of the expression, or else of the line

    def __str__(self) -> str:
        bits = "results may change" if self.changes_bits else "same results"
        heading = (
            f"{place(self.file, self.line)} {self.op} [{self.cause}]: "
            f"saves about {milliseconds(self.saving_ms)} ms, {bits}"
        )
        source = " ".join((self.source or "").split())
        body = filter(None, [source, self.message, f"Fix: {self.fix}"])
        indent = {"initial_indent": "    ", "subsequent_indent": "    "}
        wrapped = [textwrap.fill(printable(each), WIDTH, **indent) for each in body]  # type: ignore[arg-type]
        return "\n".join([printable(heading), *wrapped])


class Finding(NamedTuple):
    loop: Loop
    cause: str
    remedy: str
    saving_ms: float
    message: str
    fix: str
    changes_bits: bool
