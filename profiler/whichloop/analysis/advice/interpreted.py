"""The time that goes to the interpreter and to the fixed cost of calls, by its loop."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from whichloop.analysis.advice.places import Place, Share, largest, ms_of, own_ms
from whichloop.analysis.advice.run import Run
from whichloop.model.data import Loop
from whichloop.model.limits import FEWEST_SAMPLES, SMALL_CALL
from whichloop.model.places import Frame, Site
from whichloop.model.rates import MachineRates
from whichloop.model.samples import Sample
from whichloop.model.shapes import outputs_of, size_of

MANY_CALLS = 100  # from one place
_MOST_DISPATCHES = 60  # A call that takes longer than so many of the simplest is not a small one.
_CALLS_SHARE = 0.25
# Outside ops, these work on one number at a time.
_SCALAR_CODE = ("numpy._core._multiarray_umath", "math", "cmath", "_random", "libm")
_ON_OBJECTS = (
    r"\.([lr]?(split|strip)|lower|upper|replace|join|(starts|ends)with|format|(en|de)code|find\w*"
    r"|match|search|sub|get|setdefault|items|keys|add)\(|\bf[\"']|(?<!\w)(if|not) [\w.]+ (not )?in "
)


def overhead_ms(loop: Loop, rates: MachineRates) -> float:
    """The fixed cost of a row's calls, if they are small and it is most of their time."""
    ms = own_ms(loop)
    if loop.kind == "overflow" or loop.elements > SMALL_CALL * loop.calls:
        return 0.0
    if not 0 < ms * 1e6 < _MOST_DISPATCHES * rates.dispatch_ns * loop.calls:
        return 0.0
    work_ms = loop.loop_ms or 0.0
    if loop.loop_ms is None:
        size = max([loop.elements, *(size_of(each) * loop.calls for each in outputs_of(loop))])
        work_ms = (size + loop.flops / 8) * rates.scalar_ns_per_element / 1e6
    return ms - work_ms if work_ms < 0.4 * ms else 0.0


def interpreted(shares: Iterable[Share], run: Run) -> list[Share]:
    """Those that working on whole arrays would remove."""
    return [each for each in shares if _is_interpreted(each, run)]


def is_interpreted(place: Place, run: Run, least_share: float = 0.5) -> bool:
    """Whether that much of its time is, going by enough samples or by the counts of its ops."""
    shares = interpreted(place.shares, run)
    is_sure = samples_in(shares) >= FEWEST_SAMPLES or any(r.calls >= MANY_CALLS for r in place.rows)
    return is_sure and ms_of(shares) >= least_share * place.ms


def holds_up_loop(place: Place, run: Run, least_share: float) -> bool:
    """Whether it takes that much of the loop around it, going by enough samples."""
    if not place.context.loops or samples_in(place.shares) < 3 * FEWEST_SAMPLES:
        return False
    return place.ms > least_share * ms_of(run.shares_in_loop(place))


def _is_interpreted(share: Share, run: Run) -> bool:
    part = share.part
    if isinstance(part, Loop):
        # BLAS calls outside ops come from compiled code.
        return part.kind != "blas" and bool(overhead_ms(part, run.rates))
    is_scalar = (part.library or "").startswith(_SCALAR_CODE)
    return part.kind == "python" or is_scalar


def samples_in(shares: Iterable[Share]) -> int:
    return sum(each.part.count for each in shares if isinstance(each.part, Sample))


@dataclass(slots=True)
class UserLoop:
    """A nest of loops in the user's code, or else a function that something else repeats."""

    caller: str | None  # the library function that repeats it
    lines: tuple[int, int] | None  # the first and last, if there is a loop in the source
    shares: list[Share] = field(default_factory=list)

    @property
    def rows(self) -> list[Loop]:
        return list({id(s.part): s.part for s in self.shares if isinstance(s.part, Loop)}.values())

    @property
    def is_mostly_calls(self) -> bool:
        """Whether it is a loop of NumPy's calls, and not one of statements on single numbers."""
        if any(".__array_" in frame.name for each in self.shares for frame in each.stack):
            return False  # A wrapper class stands between the loop and NumPy.
        on_arrays = {row.site for row in self.rows if largest(row) > 1}
        if on_arrays:
            calls = (each for each in self.shares if each.part.site in on_arrays)
            return ms_of(calls) >= _CALLS_SHARE * ms_of(self.shares)
        if self.lines:
            return self.lines[1] - self.lines[0] <= 1
        return len({(each.part.file, each.part.line) for each in self.shares}) == 1

    @property
    def uses_numpy(self) -> bool:
        return bool(self.rows) or any("numpy" in (s.part.library or "") for s in self.shares)

    @property
    def is_on_objects(self) -> bool:
        """Whether it mostly works on text, dicts and sets, for which arrays are no help."""
        on_objects = [s for s in self.shares if re.search(_ON_OBJECTS, s.part.site.source or "")]
        return 2 * ms_of(on_objects) > ms_of(self.shares)

    @property
    def site(self) -> Site:
        """The costliest expression of its costliest line."""
        lines: dict[object, list[Share]] = {}
        for each in self.shares:
            lines.setdefault((each.part.file, each.part.line), []).append(each)
        return max(max(lines.values(), key=ms_of), key=lambda each: each.ms).part.site


def user_loops(run: Run) -> list[UserLoop]:
    """With the time in the user's own statements and in their direct calls of NumPy."""
    loops: dict[object, UserLoop] = {}
    for share in interpreted(run.shares, run):
        frames = list(share.stack)
        while frames and frames[-1].owner == "numpy":
            frames.pop()
        own = []
        while frames and frames[-1].owner == "user":
            own.append(frames.pop().site)
        if not own or (isinstance(share.part, Sample) and _frees_result(own[0], run)):
            continue
        nests = [
            (site.file, each.loops[-1]) for site in own if (each := run.context_of(site)).loops
        ]
        is_callback = any(frame.owner == "user" for frame in frames)
        key = nests[0] if nests else (own[0].file, own[0].function)
        caller = _entry(frames) if is_callback and not nests else None
        loops.setdefault(key, UserLoop(caller, nests[0][1] if nests else None)).shares.append(share)
    return list(loops.values())


def _frees_result(site: Site, run: Run) -> bool:
    """The time of a benchmark's own `work()` goes to freeing what that returned."""
    return (site.expression or "").endswith("()") and run.context_of(site).timed


def _entry(frames: list[Frame]) -> str:
    start = max(i for i, frame in enumerate(frames) if frame.owner == "user") + 1
    return next((each.name for each in frames[start:] if not each.is_wrapper), frames[start].name)
