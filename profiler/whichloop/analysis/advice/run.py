"""A profile as the rules read it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from whichloop.analysis.advice.links import Links
from whichloop.analysis.advice.places import FEWEST_CALLS, Place, Share, ms_of, own_ms
from whichloop.analysis.advice.repeats import Repeats
from whichloop.model.contexts import Context, span_of
from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import joined
from whichloop.model.places import Frame, Site
from whichloop.model.worth import least_saving_ms

_LEAST_PART = 0.1  # of the least saving, for a place to be looked at: its fix may reach further


class Run:
    """Rows that differ only in region, thread or process are one row here."""

    def __init__(self, data: Recorded) -> None:
        self.data = data
        self.rates = data.machine.rates
        self.least_ms = least_saving_ms(data)
        keys = list(map(_identity, data.loops))
        alike: dict[object, list[Loop]] = {}
        for key, loop in zip(keys, _with_likely_waits(data), strict=True):
            alike.setdefault(key, []).append(loop)
        merged = {key: joined(each).merged() for key, each in alike.items()}
        self.row_of = [merged[key] for key in keys]  # by the number in `data.loops`
        self.rows = [each for each in merged.values() if each.self_ms and not each.errors]
        self.shares = _within_cpu_time(list(self._shares()), data)
        self.work_ms = ms_of(self.shares)
        self._contexts = {each.span: each for each in data.contexts}

    @cached_property
    def links(self) -> Links:
        return Links(self.data, self.row_of)

    @cached_property
    def repeats(self) -> Repeats:
        return Repeats(self.links, self.context_of)

    @cached_property
    def places(self) -> dict[Site, Place]:
        """Those that took time enough to matter."""
        found: dict[Site, Place] = {}
        for share in self.shares:
            depths = {f.site: i for i, f in enumerate(share.stack) if f.owner == "user"}
            for site, depth in depths.items():
                if site not in found:
                    found[site] = Place(site, self.context_of(site))
                found[site].add(share, depth)
        return {site: each for site, each in found.items() if each.ms > _LEAST_PART * self.least_ms}

    def context_of(self, site: Site) -> Context:
        span = span_of(site)
        return self._contexts.get(span) or Context(span)

    def shares_of(self, *rows: Loop) -> list[Share]:
        return [each for key in dict.fromkeys(map(id, rows)) for each in self._by_part.get(key, ())]

    @cached_property
    def _by_part(self) -> dict[int, list[Share]]:
        found: dict[int, list[Share]] = {}
        for each in self.shares:
            found.setdefault(id(each.part), []).append(each)
        return found

    def shares_in_loop(self, place: Place) -> list[Share]:
        """All that ran in the innermost loop around a place."""
        if not place.context.loops:
            return place.shares
        first, last = place.context.loops[0]

        def is_inside(site: Site) -> bool:
            return site.file == place.site.file and first <= (site.line or 0) <= last

        return [each for each in self.shares if any(is_inside(f.site) for f in each.stack)]

    def loop_around(self, place: Place) -> Context | None:
        """That of the nearest place in a loop, among this one and its callers."""
        share = max(place.shares, key=lambda each: each.ms)
        sites = [frame.site for frame in share.stack]
        contexts = map(self.context_of, reversed(sites[: sites.index(place.site) + 1]))
        return next((each for each in contexts if each.loops), None)

    def _shares(self) -> Iterator[Share]:
        """All work, without waiting and without the tracer's own. Ops come by first call."""
        by_row: dict[int, dict[int, Share]] = {}  # and by stack
        for sample in self.data.samples:
            if sample.loop is not None:
                row = self.row_of[sample.loop]
                ms = sample.ms * own_ms(row) / row.self_ms if row.self_ms else 0.0
                its = by_row.setdefault(id(row), {})
                ms += its[key].ms if (key := id(sample.stack)) in its else 0
                its[key] = Share(row, ms, sample.stack)
            elif sample.kind in ("native", "python") and sample.library != "whichloop":
                yield Share(sample, sample.ms, sample.stack)
        for row in self.rows:
            yield from by_row[id(row)].values() if id(row) in by_row else [_without_stack(row)]


def _within_cpu_time(shares: list[Share], data: Recorded) -> list[Share]:
    """A sample that comes just after a spell without a core may take that spell for work."""
    blocked_ms = sum(each.waiting_ms - each.descheduled_ms - each.gil_ms for each in data.loops)
    most_ms = (data.cpu_ms or math.inf) + max(blocked_ms, 0)
    if ms_of(shares) <= most_ms:
        return shares
    # One long spell in one call must not shrink all the others.
    scale = min(most_ms / sum(min(each.ms, most_ms) for each in shares), 1)
    return [each._replace(ms=min(each.ms, most_ms) * scale) for each in shares]


def _with_likely_waits(data: Recorded) -> list[Loop]:
    """The time without a core is sampled, and may be put too high for a row of short calls. Each of
    those worked for at least as long as the quickest, or as its replay."""
    numbers, loops = data.events["loop"], list(data.loops)
    quickest = np.full(len(loops), np.inf)
    np.minimum.at(quickest, numbers, data.events["self_ns"] / 1e6)
    quickest[np.bincount(numbers, minlength=len(loops)) < FEWEST_CALLS] = 0
    for i, loop in enumerate(loops):
        if loop.descheduled_ms:
            replay_ms = loop.rates.replay_ns / 1e6 / (loop.blas_threads or 1)
            most = max(loop.self_ms - max(float(quickest[i]), replay_ms) * loop.calls, 0.0)
            loops[i] = replace(loop, descheduled_ms=min(loop.descheduled_ms, most))
    return loops


def _without_stack(row: Loop) -> Share:
    stack = [Frame(row.site, row.function or "")]
    if row.library_site != row.site:
        stack.append(
            Frame(row.library_site, row.call or row.library_site.function or "", "library")
        )
    return Share(row, own_ms(row), tuple(stack))


def _identity(loop: Loop) -> object:
    how = loop.op, loop.dtypes, loop.layouts, loop.cast, loop.overlap, loop.detail, loop.blas
    size = (loop.elements // loop.calls).bit_length()
    return loop.site, loop.library_site, loop.call, how, size, bool(loop.errors)
