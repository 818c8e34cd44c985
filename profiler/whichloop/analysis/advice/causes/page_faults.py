"""A call writes to memory that the system has yet to map and clear."""

from __future__ import annotations

import math
from collections.abc import Iterator

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.places import is_direct, own_ms
from whichloop.analysis.advice.run import Run
from whichloop.analysis.advice.words import amount
from whichloop.analysis.memory import HUGE_ARRAY, allocated, fault_ms
from whichloop.model.shapes import inputs_of

_LEAST_SHARE = 0.2


def _faults(run: Run) -> Iterator[Finding]:
    for loop in run.rows:
        if not loop.page_faults or not is_direct(loop):
            continue
        size, saving = allocated(loop) / loop.calls, fault_ms(loop, run.rates)
        if size < HUGE_ARRAY or not inputs_of(loop):
            saving *= 1 - 1 / loop.calls  # Any array has to be touched once.
        # Faults on cold memory can cost several times the calibrated price, which must not hide
        # them. So they are set against the replay, which takes none, doubled since it ran in cache.
        rest_ms = 2 * (loop.rates.replay_ns or math.inf) * loop.calls / 1e6
        if not saving or saving < _LEAST_SHARE * min(own_ms(loop), saving + rest_ms):
            continue
        message = "It is the first to write to memory that was allocated earlier"
        how = "Allocate the array once, outside the loop, and reuse it."
        if size:
            message = f"Each call writes {amount(size)} of newly allocated memory"
            has_out = loop.is_linear or loop.kind == "gufunc"
            if way := "out= or an in-place operator" if has_out else loop.about.into:
                how = f"Write into an array that is already in use, with {way}."
        message += (
            f", and the system has to map and clear every page: {loop.page_faults:,} page faults, "
            f"{saving / loop.self_ms:.0%} of its time."
        )
        savings = [(loop, saving)]
        yield Finding(
            "reuse", loop.site, loop.op, savings, message, how, changes_bits=False, separate=True
        )


CAUSE = Cause("page-faults", [_faults])
