"""What changed between two profiles."""

from __future__ import annotations

from dataclasses import dataclass

from whichloop.analysis.pairing import Pair, differences, is_changed, pair
from whichloop.model.bulk import in_bulk
from whichloop.model.data import Loop, Recorded
from whichloop.model.grouping import Group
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
    sample: Loop  # gives the row its name

    @property
    def speedup(self) -> float | None:
        return self.before_ms / self.after_ms if self.before_ms and self.after_ms else None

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

    @in_bulk()
    def changes(self, by: str = "op") -> list[Change]:
        """A row for each "op", "loop", "line", "function" or "region", largest time first."""
        changes = [_change(*each) for each in pair(self.before.loops, self.after.loops, by)]
        return sorted(changes, key=lambda each: -max(each.before_ms, each.after_ms))


def _change(before: Group | None, after: Group | None) -> Change:
    loops = pair(before.loops if before else [], after.loops if after else [], "loop")
    changed = [each for each in loops if is_changed(*each)]
    old, new = (side.merged() if side else None for side in max(changed or loops, key=_time))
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
        sample=row.main,
    )


def _time(loops: Pair) -> float:
    return max(side.self_ms for side in loops if side)
