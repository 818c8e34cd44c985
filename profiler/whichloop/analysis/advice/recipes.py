"""Knowledge of a library's calls: when one is the slow way, and the code of a faster one.

The tests run and compare each recipe's `before` and `after`. The share of the time that is `left`
is an estimate, which benchmarks/advice_recipes.py holds against a measurement.
"""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.places import Place, Share, ms_of
from whichloop.analysis.advice.run import Run
from whichloop.model.places import Site
from whichloop.model.text import milliseconds


class Match(NamedTuple):
    why: str
    shares: Sequence[Share] | None = None  # what the fix replaces, if not all beneath the place
    left: float | None = None  # where the sizes tell it better than the recipe's own figure


Recogniser = Callable[[Place, Run], Match | str | None]


@dataclass(frozen=True, kw_only=True)
class Recipe:
    name: str
    how: str
    before: str
    after: str
    left: float
    assumes: str = ""  # what has to hold, which no profile shows
    exact: bool = False
    replaces: bool = True
    everywhere: bool = False  # one change mends all the lines that it is found on
    calls: str = ""  # a regular expression for the whole name of the function that is called
    recognise: Recogniser | None = None  # None if a rule of its own looks for it

    def __call__(self, run: Run) -> Iterator[Finding]:
        for place in run.places.values():
            # Compiling every pattern would take longer than many programs.
            if not (self.recognise and self._may_match(place.function)):
                continue
            if re.fullmatch(self.calls, place.function) and (match := self.recognise(place, run)):
                why, shares, left = match if isinstance(match, Match) else Match(match)
                yield self.finding(place.site, place.name, why, shares or place.shares, left)

    def _may_match(self, function: str) -> bool:
        return function.partition(".")[0] in self.calls or not self.calls[:1].isalpha()

    def finding(
        self, site: Site, op: str, why: str, shares: Sequence[Share], left: float | None = None
    ) -> Finding:
        shares = list({id(each): each for each in shares}.values())
        saved = 1 - (self.left if left is None else left)
        before, after = (textwrap.dedent(each).strip() for each in (self.before, self.after))
        how = [self.how, self.assumes and f"This assumes that {self.assumes}."]
        how += ["For example, in place of the code in the comment:"]
        return Finding(
            self.name,
            site,
            op,
            [(each.part, each.ms * saved) for each in shares],
            f"{why} That takes {milliseconds(ms_of(shares))} ms.",
            " ".join(filter(None, how)),
            f"{textwrap.indent(before, '# ')}\n{after}",
            changes_bits=not self.exact,
            replaces=self.replaces,
            everywhere=self.everywhere,
        )


def recipe(calls: str, **fields: Any) -> Callable[[Recogniser], Recipe]:
    """Decorates the function that recognises the slow way and says why, and takes its name."""
    return lambda found: Recipe(name=found.__name__, calls=calls, recognise=found, **fields)


def recipes_in(names: dict[str, object]) -> list[Recipe]:
    """Of a module's globals, in their order."""
    return [each for each in names.values() if isinstance(each, Recipe)]
