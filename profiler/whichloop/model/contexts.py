"""What the source says around a place in the user's code. It holds none of the source's text."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from whichloop.model.numbers import Count
from whichloop.model.places import Site

# "few": a short slice or one item. "product": a factor of a matrix product. "extreme": the least or
# largest along an axis, or its place.
Use = Literal["few", "product", "diagonal", "extreme", "other"]
Span = tuple[str | None, int | None, int | None, int | None, int | None]


class Context(Struct, frozen=True, omit_defaults=True):
    span: Span
    # The first and last lines of the loops or comprehensions around it in its function, innermost
    # first.
    loops: tuple[tuple[Count, Count], ...] = ()
    # Whether the innermost loop, or else the function, assigns none of the expression's names; and
    # the same of a call's first argument.
    steady: bool = False
    steady_first: bool = False
    varies: bool = False  # whether that loop's turns differ, as those of a benchmark do not
    uses: tuple[Use, ...] = ()  # of its value, in its statement or through a variable


def span_of(site: Site) -> Span:
    return site.file, site.line, site.column, site.end_line, site.end_column
