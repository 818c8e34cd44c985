"""Calls that give what an earlier call gave."""

from __future__ import annotations

import re
from collections.abc import Iterator

from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.places import FEWEST_CALLS, Place, Share, is_direct, ms_of
from whichloop.analysis.advice.recipes import Recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.places import Stack
from whichloop.model.text import milliseconds

_MOSTLY = 0.6
_OFTEN = 0.25
_SAVED_BY_CACHE = 0.9
_LEAST_SHARE = 0.1  # of all work, for which a variable is worth its memory
_ASSUMES = "nothing else changes its inputs, or writes to its result"
# Calls whose result follows from their arguments alone, unless they draw random numbers.
_PURE = (
    r"(scipy|pandas|xarray|sklearn|skimage|numpy)\.(?!.*__([sd]e[tl]|i[a-z]{2,3}_|next|iter))"
    r"|(sum|min|max|sorted|any|all|math\.fsum|statistics\.\w+)$"
)
# These give a new array to write to, or are cheap views.
_SCRATCH = r".*\.(copy|(zeros|ones|empty|full)(_like)?|__getitem__|__getattr__|getitem|setitem)$"

once = Recipe(
    name="once",
    how="Work it out once, before the loop, and keep the result.",
    before="[np.linalg.inv(matrix) @ b for b in sides]",
    after="""
        kept = np.linalg.inv(matrix)
        [kept @ b for b in sides]
    """,
    left=0.1,
    assumes=_ASSUMES,
    exact=True,
)
kept = Recipe(
    name="kept",
    how="Keep the first result in a variable, and use that again.",
    before="np.exp(a) / np.exp(a).sum()",
    after="""
        kept = np.exp(a)
        kept / kept.sum()
    """,
    left=0.6,
    assumes=_ASSUMES,
    exact=True,
    replaces=False,
)


def _is_pure(place: Place) -> bool:
    if not re.match(_PURE, place.function) or re.match(_SCRATCH, place.function):
        return False
    # A model that draws its starting point may be fitted again for that very reason.
    return not place.calls_back and not any(row.about.draws for row in place.rows)


def _has_same_data(place: Place, run: Run, elsewhere: bool) -> float:
    """The share of its calls that the data flow shows to repeat its own, or those elsewhere."""
    # np.sort's own copy may take longer than the sort.
    row = place.row(*(each.op for each in place.rows if not each.about.copies))
    if not row or not is_direct(row) or place.calls_back:
        return 0
    if not elsewhere and any(run.context_of(f.site).timed for f in place.shares[0].stack):
        return 0
    if row.about.copies or row.about.stores or row.about.converts:
        return 0
    # A NumPy function of several ops repeats itself only if its last one does.
    last = next(each for each in reversed(place.rows) if each is row or each.elements > each.calls)
    return min(run.repeats.share(each, elsewhere) for each in (row, last))


def _is_called_back(place: Place, run: Run) -> bool:
    stack = place.shares[0].stack
    owners = [frame.owner for frame in stack[: [f.site for f in stack].index(place.site)]]
    return "user" in owners and owners[-1] == "library" and not run.loop_around(place)


def in_each_turn(run: Run) -> Iterator[Finding]:
    for place in run.places.values():
        if place.context.steady and place.is_repeated and _is_pure(place):
            why = "Each turn of the loop makes this call again, and changes none of its arguments."
            left = 1 / place.calls if place.calls else once.left
        elif place.calls >= FEWEST_CALLS and (place.is_repeated or _is_called_back(place, run)):
            if (left := 1 - _has_same_data(place, run, elsewhere=False)) > 1 - _MOSTLY:
                continue
            why = (
                f"{1 - left:.0%} of its {place.calls:,} calls read the same data as an earlier one."
            )
        else:
            continue
        yield once.finding(place.site, place.name, why, place.shares, left)


def on_several_lines(run: Run) -> Iterator[Finding]:
    found: list[tuple[Place, list[Share]]] = []
    places = [each for each in run.places.values() if each.ms > run.least_ms]
    for place in places:
        row = place.row()
        if row and row.about.instruction and len({each.op for each in place.rows}) == 1:
            continue  # It is as quick as reading a kept result.
        share = float(place.context.same_as is not None and _is_pure(place))
        # Only a call that runs several times, or that has its like elsewhere, can repeat.
        if not share and (place.calls > 1 or sum(p.function == place.function for p in places) > 1):
            share = _has_same_data(place, run, elsewhere=True)
            if place.context.varies:
                share = max(share, _has_same_data(place, run, elsewhere=False))
        if share > _OFTEN:
            found.append((place, [s._replace(ms=s.ms * share) for s in place.shares]))
    shares = [each for _, its in found for each in its]
    if ms_of(shares) > _LEAST_SHARE * run.work_ms:
        main = max(found, key=lambda each: ms_of(each[1]))[0]
        earlier = f"line {main.context.same_as}" if main.context.same_as else "an earlier call"
        why = f"It works out what {earlier} already has, from the same data"
        others = dict.fromkeys(f"{p.text[:40]} (line {p.site.line})" for p, _ in found if p != main)
        why += f". The same holds for {', '.join(list(others)[:4])}." if others else "."
        yield kept.finding(main.site, main.name, why, shares, left=0)


def in_each_run(run: Run) -> Iterator[Finding]:
    for place in run.places.values():
        pairs = zip(place.shares, place.below, strict=True)
        shares = [share for share, frames in pairs if _compiles(frames)]
        if shares:
            yield Finding(
                "cached_compilation",
                place.site,
                "numba",
                [(each.part, _SAVED_BY_CACHE * each.ms) for each in shares],
                f"numba compiles this function in each run. That takes "
                f"{milliseconds(ms_of(shares))} ms.",
                "Pass cache=True to its decorator, so that later runs load the compiled code.",
                changes_bits=False,
                replaces=True,
                everywhere=True,
            )


def _compiles(frames: Stack) -> bool:
    names = {each.name.rpartition(".")[2] for each in frames if each.name.startswith("numba.")}
    return "compile_extra" in names and all(each.owner != "user" for each in frames)
