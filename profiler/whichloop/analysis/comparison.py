"""What changed between two profiles."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from whichloop.analysis.pairing import Pair, differences, is_changed, pair
from whichloop.model.bulk import in_bulk
from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import Group, members_by
from whichloop.model.keys import is_by_place
from whichloop.model.text import describe_loop


@dataclass(slots=True, frozen=True)
class Change:
    """One row of a comparison."""

    before_ms: float
    after_ms: float
    before_calls: int
    after_calls: int
    loop_changed: bool
    # The changed loop that took the most time; without a change, the main loop.
    before: Loop | None
    after: Loop | None
    sample: Any  # the Loop, or for a place without ops the Sample, that gives the row its name
    # For a place, with its sampled time too if both profiles have that.
    before_total_ms: float
    after_total_ms: float
    groups: Pair = field(default=(None, None), repr=False, compare=False)

    @property
    def speedup(self) -> float | None:
        return self.before_ms / self.after_ms if self.before_ms and self.after_ms else None

    @property
    def total_speedup(self) -> float | None:
        before, after = self.before_total_ms, self.after_total_ms
        return before / after if before and after else None

    @property
    def calls_change(self) -> int:
        return self.after_calls - self.before_calls

    @property
    def before_loop(self) -> str | None:
        return describe_loop(self.before) if self.before else None

    @property
    def after_loop(self) -> str | None:
        return describe_loop(self.after) if self.after else None

    def describe(self, with_op: bool = False) -> str:
        """What became of the loop."""
        old, new = (
            f"{loop.op} {describe_loop(loop)}" if loop and with_op else loop and describe_loop(loop)
            for loop in (self.before, self.after)
        )
        if not (old or new):
            return ""
        if self.before is None or self.after is None:
            return f"new: {new}" if self.after else f"gone: {old}"
        if not self.loop_changed:
            return f"same: {new}"
        return f"{old} => {new}" if old != new else differences(self.before, self.after)


class Difference:
    """Two profiles' rows, paired. They are never paired by line number."""

    def __init__(self, before: Recorded, after: Recorded) -> None:
        self.before, self.after = before, after

    @property
    def speedup(self) -> float | None:
        """Of the total time in ops; above 1 if `after` is faster."""
        before, after = self.before.op_ms, self.after.op_ms
        return before / after if before and after else None

    @property
    def is_sampled(self) -> bool:
        return None not in (self.before.unsampled_ms, self.after.unsampled_ms)

    @in_bulk()
    def changes(self, by: str = "op") -> list[Change]:
        """A row for each "op", "loop", "line", "function", "call" or "region", largest first."""
        whole = self.is_sampled and is_by_place([by])
        old, new = (
            members_by(side, [by]) if whole else side.loops for side in (self.before, self.after)
        )
        changes = [_change(*each) for each in pair(old, new, by)]
        return sorted(changes, key=lambda each: -max(each.before_total_ms, each.after_total_ms))


def _change(before: Group | None, after: Group | None) -> Change:
    loops = pair(before.loops if before else [], after.loops if after else [], "loop")
    changed = [each for each in loops if is_changed(*each)]
    main = max(changed or loops, key=_time, default=(None, None))
    old, new = (side.merged() if side else None for side in main)
    row = after or before
    assert row
    return Change(
        before_ms=before.self_ms if before else 0.0,
        after_ms=after.self_ms if after else 0.0,
        before_calls=before.calls if before else 0,
        after_calls=after.calls if after else 0,
        loop_changed=bool(changed),
        before=old,
        after=new,
        sample=row.main if row.loops else row.first,
        before_total_ms=before.total_ms if before else 0.0,
        after_total_ms=after.total_ms if after else 0.0,
        groups=(before, after),
    )


def _time(loops: Pair) -> float:
    return max(side.self_ms for side in loops if side)
