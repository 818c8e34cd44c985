"""What a file in causes/ offers: rules that read a run, and remedies that are tried on a call."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.run import Run
from whichloop.model.calls import Call
from whichloop.model.data import Loop
from whichloop.model.rates import Rewrite

Rule = Callable[[Run], Iterable[Finding]]
Rewriter = Callable[[Call], Rewrite | None]
Why = Callable[[Loop], str | None]


class Remedy(NamedTuple):
    """A change to one call. The second interpreter checks and times it, and advice prints it."""

    name: str  # in a saved profile. Causes may share a remedy: the first that explains it has it.
    rewrite: Rewriter  # None where it does not apply
    why: Why  # what its success shows of the row; None if that is another cause
    how: str
    least_gain: float = 1.5  # the speed-up that it must show
    on_the_spot: bool = True  # whether its setup may run with each call


def remedy(
    why: Why, how: str, least_gain: float = 1.5, on_the_spot: bool = True
) -> Callable[[Rewriter], Remedy]:
    """Decorates the function that writes a remedy's code, and whose name it takes."""
    return lambda rewrite: Remedy(rewrite.__name__, rewrite, why, how, least_gain, on_the_spot)


class Cause(NamedTuple):
    name: str
    rules: Sequence[Rule] = ()
    remedies: Sequence[Remedy] = ()  # in order of preference
