"""What the source says around a place in the user's code. It holds none of the source's text."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from whichloop.model.numbers import Count
from whichloop.model.places import Site

# "few": a short slice or one item. "product": a factor of a matrix product; "products" if that may
# run many times. "extreme": the least or largest along an axis, or its place. "below": it is
# compared with an upper limit.
Use = Literal["few", "product", "products", "diagonal", "extreme", "below", "other"]
Span = tuple[str | None, int | None, int | None, int | None, int | None]


class Context(Struct, frozen=True, omit_defaults=True):
    span: Span
    # The first and last lines of the loops or comprehensions around it in its function, innermost
    # first.
    loops: tuple[tuple[Count, Count], ...] = ()
    # The next three are of whatever repeats it: the nearest loop, in its function or a caller, or
    # else a solver that calls its function.
    steady: bool = False  # whether it has the same value in each turn
    steady_arguments: tuple[str, ...] = ()  # those of a call that do: "0", "1" or a keyword
    varies: bool = False  # whether the turns differ, as those of a benchmark do not
    timed: bool = False  # whether any loop around it in its function looks like a benchmark's
    uses: tuple[Use, ...] = ()  # of its value, followed through variables, calls and returns
    on_list: bool = False  # it is an `in` or a `+`, on what the source shows to be a list or tuple
    same_as: Count | None = None  # an earlier line that has worked out the same value


def span_of(site: Site) -> Span:
    return site.file, site.line, site.column, site.end_line, site.end_column
