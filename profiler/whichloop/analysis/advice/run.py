"""A profile as the rules read it."""

from __future__ import annotations

from whichloop.analysis.advice.items import Part
from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import joined
from whichloop.model.worth import least_saving_ms


class Run:
    """Rows that differ only in region, thread or process are one row here."""

    def __init__(self, data: Recorded) -> None:
        self.data = data
        self.rates = data.machine.rates
        self.least_ms = least_saving_ms(data)
        alike: dict[object, list[Loop]] = {}
        for loop in data.loops:
            alike.setdefault(_identity(loop), []).append(loop)
        merged = {key: joined(each).merged() for key, each in alike.items()}
        self.rows = [each for each in merged.values() if each.self_ms and not each.errors]


def _identity(loop: Loop) -> object:
    how = loop.op, loop.dtypes, loop.layouts, loop.cast, loop.overlap, loop.detail, loop.blas
    size = (loop.elements // loop.calls).bit_length()
    return loop.site, loop.library_site, loop.call, how, size, bool(loop.errors)


def own_ms(part: Part) -> float:
    """Its time, less what other processes took of it."""
    ms = part.self_ms if isinstance(part, Loop) else part.ms
    return max(ms - part.descheduled_ms, 0.0)


def is_direct(part: Part) -> bool:
    """Whether the user's line made it, by itself or through NumPy, and so can change it."""
    return part.library_site == part.site
