"""The reasons for which `whichloop compare` fails a CI job."""

from collections.abc import Iterator

from whichloop.frontends.compare import Comparison
from whichloop.model.text import milliseconds


def changed_loops(comparison: Comparison) -> Iterator[str]:
    for change in comparison.changes("loop"):
        if change.loop_changed:
            yield f"a loop of {change.sample.op} changed: {change.describe()}"


def changed_counts(comparison: Comparison) -> Iterator[str]:
    for change in comparison.changes("op"):
        if change.calls_change:
            counts = f"{change.before_calls} to {change.after_calls}"
            yield f"the calls of {change.sample.op} went from {counts}"


def slowdowns(comparison: Comparison, ratio: float, least_ms: float) -> Iterator[str]:
    """An op that is new has no ratio, and counts through the total."""
    times = [("the total op time", comparison.before.op_ms, comparison.after.op_ms)]
    times += [
        (change.sample.op, change.before_ms, change.after_ms)
        for change in comparison.changes("op")
        if change.before_calls
    ]
    for name, before, after in times:
        if after > before * ratio and after - before > least_ms:
            yield f"{name} slowed from {milliseconds(before)} to {milliseconds(after)} ms"
