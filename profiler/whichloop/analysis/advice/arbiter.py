"""Promise each millisecond once, though several rules may claim it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.run import own_ms


def granted(claims: Iterable[tuple[str, Finding]]) -> Iterator[tuple[str, Finding]]:
    """Each finding with what it saves once the earlier ones have been followed. So a cause must
    come before its symptoms. A finding about calls that an earlier one removes is dropped."""
    left: dict[int, float] = {}
    gone: set[int] = set()
    for cause, finding in claims:
        if id(finding.where) in gone:
            continue
        savings = []
        for part, ms in finding.savings:
            whole = own_ms(part)
            if id(part) in gone or whole <= 0 or ms <= 0:
                continue
            rest = left.get(id(part), whole)
            share = min(ms if finding.separate else ms * rest / whole, rest)
            left[id(part)] = rest - share
            savings.append((part, share))
        if finding.replaces:
            gone.update(id(part) for part, _ in finding.savings)
        yield cause, replace(finding, savings=savings)
