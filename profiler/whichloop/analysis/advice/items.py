"""A piece of advice, and the findings that it is made from."""

from __future__ import annotations

import textwrap
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from whichloop.model.data import Loop
from whichloop.model.places import Site
from whichloop.model.samples import Sample
from whichloop.model.text import WIDTH, milliseconds, place, printable

Part = Loop | Sample  # of a profile's time


@dataclass(slots=True, frozen=True)
class Advice:
    """One change to one line, and what it would save over the whole profile."""

    cause: str
    op: str  # or the function that the line called
    file: str | None
    line: int | None
    message: str  # the evidence, and why the faster way was not taken
    fix: str  # a paragraph, then any code, indented; empty if no fix is known
    saving_ms: float  # on this line
    changes_bits: bool  # whether results may differ, if only in the last digit
    source: str | None = None  # the text of the expression, or else of the line
    code: str = ""  # the code in `fix`
    about_machine: bool = False  # the change is to the installation, and not to the program
    elsewhere_ms: float = 0.0  # what the same change saves on other lines

    @property
    def total_saving_ms(self) -> float:
        return self.saving_ms + self.elsewhere_ms

    def __str__(self) -> str:
        bits = "results may change" if self.changes_bits else "same results"
        here = f" ({milliseconds(self.saving_ms)} here)" if self.elsewhere_ms else ""
        gain = f"saves about {milliseconds(self.total_saving_ms)} ms{here}, {bits}"
        heading = f"{place(self.file, self.line)} {self.op} [{self.cause}]: "
        heading += gain if self.fix else "no fix is known"
        words, *code = self.fix.split("\n")
        source = " ".join((self.source or "").split())
        body = filter(None, [source, self.message, words and f"Fix: {words}"])
        lines = [wrapped(heading, ""), *map(wrapped, body)]
        return "\n".join([*lines, *(f"    {printable(each)}" for each in code)])


def wrapped(text: str, indent: str = "    ") -> str:
    return textwrap.fill(
        printable(text),
        WIDTH,
        initial_indent=indent,
        subsequent_indent="    ",
        break_on_hyphens=False,
    )


@dataclass(slots=True)
class Finding:
    """A change, and what it would save of each part if no other change were made."""

    remedy: (
        Hashable  # Findings of one cause with the same remedy and line make one piece of advice.
    )
    site: Site
    op: str
    savings: Sequence[tuple[Part, float]]
    message: str
    how: str  # empty if no fix is known
    code: str = ""
    changes_bits: bool = True
    replaces: bool = False  # its parts are gone after it, so nothing else is said of them
    separate: bool = False  # what it saves is still there to save after other changes
    everywhere: bool = False  # one change mends all lines
    about_machine: bool = False
    explains: Sequence[Part] = ()  # It comes before all advice on their lines, whatever that saves.

    @property
    def saving_ms(self) -> float:
        return sum(ms for _, ms in self.savings)
