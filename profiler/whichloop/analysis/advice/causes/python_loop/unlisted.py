"""Loops in the user's own code, and those in libraries of which nothing more is known."""

from __future__ import annotations

from collections.abc import Iterator

from whichloop.analysis.advice.interpreted import (
    MANY_CALLS,
    UserLoop,
    interpreted,
    is_interpreted,
    samples_in,
    user_loops,
)
from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.places import SCIENTIFIC, Place, ms_of
from whichloop.analysis.advice.recipes import Recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.limits import FEWEST_SAMPLES
from whichloop.model.text import milliseconds

_LEAST_SHARE = 0.08  # of all work
_MOST_STEPS = 3
_LEAST_IN_CALLS = 0.2  # the same, where it is less sure that the loop can go

whole_arrays = Recipe(
    name="whole_arrays",
    how="Work on whole arrays, with an axis for each loop and np.where for each branch. Where each "
    "step needs the last, compile the loop with numba.njit.",
    before="[[abs(x - y) for y in b] for x in a]",
    after="np.abs(a[:, None] - b[None, :])",
    left=0.05,
)
plain_numbers = Recipe(
    name="plain_numbers",
    how="Compile the function with numba.njit, or let it work on Python's own numbers, which are "
    "faster than NumPy's scalars.",
    before="np.array([np.sin(t) * y[0] - y[1], y[0] * y[1]])",
    after="""
        first, second = y.tolist()
        [math.sin(t) * first - second, first * second]
    """,
    left=0.4,
)
one_call = Recipe(
    name="one_call",
    how="Call it once for all items, if it takes arrays. Else take plain NumPy arrays out of the "
    "library's objects before the loop, and work on those.",
    before="[(series * weight).sum() for weight in weights]",
    after="""
        values = series.to_numpy()
        [(values * weight).sum() for weight in weights]
    """,
    left=0.15,
)


def _is_one_step(loop: UserLoop, run: Run) -> bool:
    """As a call of sorted(), or freeing a result: the interpreter's time, but not a loop's."""
    sites = {each.part.site for each in loop.shares}
    context = run.context_of(loop.site)
    is_lone = len(sites) <= (1 if context.loops else _MOST_STEPS)
    return is_lone and bool(loop.site.source) and not context.varies


def own_loops(run: Run) -> Iterator[Finding]:
    for loop in user_loops(run):
        has_many_calls = any(row.calls >= MANY_CALLS for row in loop.rows)
        if ms_of(loop.shares) < _LEAST_SHARE * run.work_ms:
            continue
        if loop.caller and not loop.uses_numpy:
            continue
        if not (loop.caller or has_many_calls) and _is_one_step(loop, run):
            continue
        is_sampled = samples_in(loop.shares) >= FEWEST_SAMPLES
        if loop.caller and (has_many_calls or is_sampled):
            why = f"{loop.caller} calls this function again and again, for a few numbers each time."
            yield plain_numbers.finding(loop.site, "Python", why, loop.shares)
        elif not loop.is_mostly_calls if has_many_calls else is_sampled:
            why = "The interpreter runs this loop one item at a time."
            finding = whole_arrays.finding(loop.site, "Python", why, loop.shares)
            if not loop.lines:
                finding.message = finding.message.replace("this loop", "this code")
            if not loop.uses_numpy and loop.is_on_objects:
                finding.message += " It works on text, dicts or sets, where arrays are no help."
                finding.how = finding.code = ""
            yield finding


def library_loops(run: Run) -> Iterator[Finding]:
    by_loop: dict[object, list[Place]] = {}
    for place in run.places.values():
        name = place.function
        if not name or name.startswith(("import", "numpy.")) or not is_interpreted(place, run, 0.6):
            continue
        own = interpreted(place.own_shares, run)
        around = run.loop_around(place)
        is_often = place.context.varies and (place.calls >= MANY_CALLS or not place.rows)
        if name.startswith("scipy.integrate.") and is_often:
            continue  # One call cannot take all items, and the time is that of its callbacks.
        if around and is_often:
            by_loop.setdefault((around.span[0], around.loops[0]), []).append(place)
        elif ms_of(own) >= max(_LEAST_SHARE * run.work_ms, place.ms / 2):
            message = (
                f"{name} spends {milliseconds(ms_of(own))} ms in the interpreter and in calls on "
                f"a few elements each."
            )
            yield Finding("unknown", place.site, name, [(s.part, s.ms) for s in own], message, "")
    for places in by_loop.values():
        shares = [each for place in places for each in interpreted(place.own_shares, run)]
        main = max(places, key=lambda place: place.ms)
        if ms_of(shares) >= _LEAST_IN_CALLS * run.work_ms:
            times = f"{main.calls:,} times" if main.calls else "in each turn"
            why = (
                f"The loop calls {main.function} {times}, which spends its time in the interpreter."
            )
            finding = one_call.finding(main.site, main.function, why, shares)
            if not main.function.startswith(SCIENTIFIC):
                finding.how = finding.code = ""
            yield finding
