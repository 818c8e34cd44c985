"""The fusion model's recommendations: ops that pass over memory in turn, or need not take turns."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from whichloop.analysis import predictions
from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.places import Share, is_direct, largest, own_ms
from whichloop.analysis.advice.recipes import Recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.limits import LARGE_LOOP

if TYPE_CHECKING:
    from whichloop.analysis.predictions.candidates import Candidate

_LEAST_SHARE = 0.05  # of all work
_MOST_STEPS = 2000  # of each thread. The rest is taken to be like them.
_FEWEST_RUNS = 3
_COMPILE_MS = 300
_CHAIN = "a * 0.9 + b * 0.1 - a * b"

numba = Recipe(
    name="numba",
    how="Compile the ops into one loop.",
    before=_CHAIN,
    after="""
        @numba.njit(error_model="numpy")  # define it once
        def fused(a, b):
            return a * 0.9 + b * 0.1 - a * b
        fused(a, b)
    """,
    left=0.5,
    assumes="it runs often enough to repay compiling",
    replaces=False,
)
numexpr = Recipe(
    name="numexpr",
    how="Evaluate the ops as one expression.",
    before=_CHAIN,
    after=f'numexpr.evaluate("{_CHAIN}")',
    left=0.6,
    replaces=False,
)
blocking = Recipe(
    name="blocking",
    how="Run the ops on about 16,000 elements at a time, so that temporaries stay in cache.",
    before=_CHAIN,
    after="""
        result = np.empty_like(a)
        for start in range(0, len(a), 16_384):
            x, y = a[start : start + 16_384], b[start : start + 16_384]
            result[start : start + 16_384] = x * 0.9 + y * 0.1 - x * y
    """,
    left=0.6,
    replaces=False,
)
threads = Recipe(
    name="threads",
    how="Run the groups on a pool of threads, since NumPy releases the GIL.",
    before="np.sin(a) + np.cos(b)",
    after="""
        first = pool.submit(np.sin, a)
        np.cos(b) + first.result()
    """,
    left=0.6,
    assumes="the other cores are free, and that no Python number passes between the groups",
    exact=True,
    replaces=False,
)
_RECIPES = {each.name: each for each in (numba, numexpr, blocking, threads)}


def _backend(candidate: Candidate) -> str | None:
    """The best that is recommended, but numba only as a last resort if compiling would not pay."""
    if candidate.runs < _FEWEST_RUNS and candidate.now_ms < _COMPILE_MS:
        return None
    good = [b for b in candidate.predictions if b in _RECIPES and candidate.is_recommended(b)]
    if candidate.now_ms < 2 * _COMPILE_MS:
        good.sort(key="numba".__eq__)
    return next(iter(good), None)


def _recommended(run: Run) -> Iterator[Finding]:
    if not run.rates:
        return
    least_ms = max(_LEAST_SHARE * run.work_ms, run.least_ms)
    large = [row for row in run.rows if is_direct(row) and largest(row) >= LARGE_LOOP]
    if run.work_ms < _COMPILE_MS:
        large = [row for row in large if row.calls >= _FEWEST_RUNS]
    if len(large) < 2 or sum(map(own_ms, large)) < least_ms:
        return
    steps = (each[-_MOST_STEPS:] for each in run.links.threads)
    for each in predictions.candidates.candidates(
        run.data, steps, run.data.machine.cores, least_ms
    ):
        backend = _backend(each)
        rows = [run.row_of[number] for group in each.groups for number in group]
        if not backend or not all(map(is_direct, rows)):
            continue
        shares = [
            Share(row, cost.now * each.runs / 1e6 * own_ms(row) / row.self_ms, ())
            for row, cost in zip(rows, each.costs, strict=True)
            if row.self_ms
        ]
        lines = ", ".join(map(str, sorted({row.line or 0 for row in rows})))
        what = "each read and write whole arrays"
        if each.plan:
            what = f"fall into {len(each.groups)} groups that do not depend on each other"
        why = (
            f"{len(rows)} ops (line {lines}) {what}; fusion() predicts that the fix is "
            f"{each.sure_speedup(backend):.1f} times as fast."
        )
        main = max(rows, key=own_ms)
        yield _RECIPES[backend].finding(
            main.site, main.op, why, shares, 1 / each.sure_speedup(backend)
        )


CAUSE = Cause("fusion", [_recommended, *_RECIPES.values()])
