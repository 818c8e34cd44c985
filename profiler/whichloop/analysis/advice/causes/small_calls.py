"""Many calls, each on so few elements that the fixed cost of a call is most of its time."""

from __future__ import annotations

from collections.abc import Iterator

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.interpreted import MANY_CALLS, overhead_ms, user_loops
from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.recipes import Recipe
from whichloop.analysis.advice.rewriting import rounds
from whichloop.analysis.advice.run import Run
from whichloop.analysis.advice.words import duration
from whichloop.model.data import Loop
from whichloop.model.grouping import joined

stacked = Recipe(
    name="stacked",
    how="Stack the operands along a new axis, and make one call in place of the Python loop. Where "
    "each step needs the last, use the math module or compile the loop with numba.",
    before="[np.sqrt(np.sum(row * row)) for row in rows]",
    after="""
        a = np.asarray(rows)
        np.sqrt(np.sum(a * a, axis=1))
    """,
    left=0.08,
)


def _small_calls(run: Run) -> Iterator[Finding]:
    for loop in user_loops(run):
        by_site: dict[object, list[Loop]] = {}
        for row in loop.rows:
            by_site.setdefault((row.site, row.op), []).append(row)
        many = [each for each in by_site.values() if sum(row.calls for row in each) >= MANY_CALLS]
        if not many or loop.caller:
            continue
        rows = max(many, key=lambda each: sum(row.self_ms for row in each))
        main = joined(rows).merged()
        share = sum(overhead_ms(row, run.rates) for row in rows) / main.self_ms
        finding = stacked.finding(main.site, main.op, "", loop.shares)
        finding.message = (
            f"{main.calls:,} calls of size {max(main.elements // main.calls, 1):,} take "
            f"{duration(main.self_ms * 1e6 / main.calls)} each, and {share:.0%} of that is the "
            f"fixed cost of a call: parsing, choosing a loop and allocating."
        )
        if len(loop.shares) > len(rows):
            finding.message += (
                " The saving includes the other small calls and statements around it."
            )
        finding.changes_bits = any(rounds(row) or row.about.draws for row in loop.rows)
        yield finding


CAUSE = Cause("small-calls", [_small_calls, stacked])
