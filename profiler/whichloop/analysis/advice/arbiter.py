"""Promise each millisecond once, though several rules may claim it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.places import own_ms


def granted(claims: Iterable[tuple[str, Finding]]) -> Iterator[tuple[str, Finding]]:
    """Each finding with what it saves once the earlier ones have been followed. So a cause must
    come before its symptoms. A finding that is mostly about calls which an earlier one removes is
    dropped."""
    left: dict[int, float] = {}
    gone: set[int] = set()
    for cause, finding in claims:
        if 2 * sum(ms for part, ms in finding.savings if id(part) in gone) > finding.saving_ms:
            continue
        parts = {id(part): part for part, _ in finding.savings if id(part) not in gone}
        claimed: dict[int, float] = defaultdict(float)
        for part, ms in finding.savings:
            claimed[id(part)] += max(ms, 0)
        savings = []
        for key, part in parts.items():
            if whole := own_ms(part):
                rest = left.get(key, whole)
                share = min(claimed[key] * (1 if finding.separate else rest / whole), rest)
                left[key] = rest - share
                savings.append((part, share))
        if finding.replaces:
            gone.update(parts)
        yield cause, replace(finding, savings=savings)
