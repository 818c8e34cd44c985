"""Sum up the addresses at which a thread was seen as a verdict: what ran, and through what."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from whichloop.native.evidence import Observation, Verdict
from whichloop.native.functions import Function, function_at, names_of, numpy_library
from whichloop.native.instructions import SCALAR, Proof
from whichloop.native.weights import TRACE, Seen, is_brief, weigh, without_set_up
from whichloop.native.work import instruction_at

_VOTE = {Proof.NONE: TRACE, Proof.LOAD: 0.2, Proof.STORE: 1.0, Proof.ARITHMETIC: 1.0}
_LEAST_SHARE = 0.005
_FEWEST_SAMPLES = 3

_Shares = dict[tuple[Function, int], float]


def classify(
    observations: Sequence[Observation], *, blas: bool = False, only_loops: bool = False
) -> Verdict:
    """The verdict on calls of one loop.

    blas: go by where that library multiplies, since the packing and waiting around a kernel do
        not tell which kernel it is. A thread that only waited for the others gets no verdict.
    only_loops: pass over the set-up of a call that was repeated, as is done for a brief one.
    """
    seen = [
        each
        for call in observations
        for each in weigh(call if blas or only_loops else without_set_up(call), only_loops)
        if not each.function.is_overhead
    ]
    if blas:
        seen = _kernel(seen, only_loops or all(map(is_brief, observations)))
    stepped = any(call.steps for call in observations)
    if len(seen) < (1 if stepped else _FEWEST_SAMPLES):
        return Verdict(note="the call was too short to be caught at work")
    shares = _shares(seen)
    widths: dict[int, float] = defaultdict(float)
    for (_, width), share in shares.items():
        widths[width] += share
    vector = widths[SCALAR] < 0.5
    width = max(filter(None, widths), key=widths.__getitem__) if vector else SCALAR
    via, in_numpy = _via(observations, shares, width)

    mix = {_word(each): widths[each] for each in sorted(widths, reverse=True)}
    total = sum(each.weight for each in seen)
    mix["gather"] = sum(each.weight for each in seen if each.work.gathers) / total
    mix["block_copy"] = sum(each.weight for each in seen if each.work.block_copy) / total
    mix["sve"] = sum(each.weight for each in seen if each.work.scalable) / total
    if not blas and (stepped or not all(map(is_brief, observations))):
        mix |= _scalar_parts(seen, shares)
    if vector and any(map(_takes_one_element_a_turn, observations)):
        mix["one_lane"] = 1 - widths[SCALAR]
    kept = tuple((key, round(share, 3)) for key, share in mix.items() if share >= _LEAST_SHARE)
    return Verdict(_word(width), via, kept, in_numpy=in_numpy)


def _via(
    observations: Sequence[Observation], shares: _Shares, width: int
) -> tuple[str | None, bool]:
    """The function that did most of the work at this width, and whether it is NumPy's own."""
    steps = [address for call in observations for address in memoryview(call.steps).cast("Q")]
    at_width = {function: share for (function, its), share in shares.items() if its == width}
    names = names_of({function: 0.0 for function, _ in shares} | at_width, steps)
    entry = next((f for f in map(function_at, steps) if not f.is_overhead), None)
    by_name: dict[str | None, float] = defaultdict(float)
    for function, share in at_width.items():
        # Where a loop and what it calls take about as long, the callee says more.
        by_name[names[function]] += share / 4 if function == entry else share
    via = max(by_name, key=by_name.__getitem__)
    return via, any(f.library is numpy_library() for f in at_width if names[f] == via)


def _kernel(seen: list[Seen], brief: bool) -> list[Seen]:
    inside = [
        each
        for each in seen
        if not each.function.is_libc and each.function.library is not numpy_library()
    ]
    # In a brief call, the scalar multiplying is that of working out sizes.
    return [each for each in inside if each.work.multiplies and (each.work.width or not brief)]


def _word(width: int) -> str:
    return f"simd{width}" if width else "scalar"


def _takes_one_element_a_turn(call: Observation) -> bool:
    """Whether a whole turn of a vector loop moved on by a single element."""
    first, second = (step - 1 for step in memoryview(call.reached).cast("q"))
    steps = memoryview(call.steps).cast("Q")
    if not 0 <= first < second or steps[first] != steps[second]:
        return False
    turn = map(instruction_at, steps[first:second])
    return any(each.proof == Proof.ARITHMETIC and each.width for each in turn)


def _shares(seen: list[Seen]) -> _Shares:
    """The share of the work by function and width. A function's counting and branching goes to the
    widths at which it was seen to work."""
    weights: dict[Function, float] = defaultdict(float)
    votes: dict[Function, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    for function, work, weight in seen:
        weights[function] += weight
        votes[function][work.width] += weight * _VOTE[work.proof]
    total = sum(weights.values())
    return {
        (function, width): weights[function] / total * vote / sum(its_votes.values())
        for function, its_votes in votes.items()
        for width, vote in its_votes.items()
    }


def _scalar_parts(seen: list[Seen], shares: _Shares) -> dict[str, float]:
    """What the scalar work beside a vector body is: the body's own tail, or a routine to which it
    hands some values."""
    bodies = {f for (f, width), share in shares.items() if width and share > 1e-3 and not f.is_libc}
    if not bodies:
        return {}
    routines = {each.function for each in seen if each.work.proof == Proof.ARITHMETIC} - bodies
    fallback = sum(shares.get((function, SCALAR), 0) for function in routines)
    if fallback >= _LEAST_SHARE:
        return {"fallback": fallback}
    return {"tail": sum(shares.get((function, SCALAR), 0) for function in bodies)}
