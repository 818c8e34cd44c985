"""Sum up the addresses at which a thread was seen as a verdict: what ran, and through what."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from whichloop.naming.evidence import Observation, Verdict
from whichloop.naming.functions import Function, function_at, names_of, numpy_library
from whichloop.naming.instructions import SCALAR, Proof, Work, instruction_at, work_at, work_of

# The steps of a loop that went on stand for this much of it: more than a stray sample, and less
# than a slow path that matters.
_STEPS_NS = 2000.0
_BRIEF_NS = 20_000  # a call this short is mostly the parsing of arguments and other set-up
_TRACE = 1e-6  # the weight of what only counts when there is nothing else
_VOTE = {Proof.NONE: _TRACE, Proof.LOAD: 0.2, Proof.STORE: 1.0, Proof.ARITHMETIC: 1.0}
_LEAST_SHARE = 0.005
_FEWEST_SAMPLES = 3
_LOOP_BYTES = 256


class _Seen(NamedTuple):
    function: Function
    work: Work
    weight: float


def classify(
    observations: Sequence[Observation], *, blas: bool = False, only_loops: bool = False
) -> Verdict:
    """The verdict on calls of one loop.

    blas: go by where that library multiplies, since the packing and waiting around a kernel do
        not tell which kernel it is.
    only_loops: pass over the set-up of a call that was repeated, as is done for a brief one.
    """
    seen = [
        each
        for call in observations
        for each in _weigh(call, only_loops)
        if not each.function.is_overhead
    ]
    if blas:
        seen = _kernel(seen, only_loops or all(map(_is_brief, observations)))
    stepped = any(call.steps for call in observations)
    if len(seen) < (1 if stepped else _FEWEST_SAMPLES):
        return Verdict(note="the call was too short to be caught at work")
    shares = _shares(seen)
    widths: dict[int, float] = defaultdict(float)
    for (_, width), share in shares.items():
        widths[width] += share
    vector = widths[SCALAR] < 0.5
    width = max(filter(None, widths), key=widths.__getitem__) if vector else SCALAR

    steps = [address for call in observations for address in memoryview(call.steps).cast("Q")]
    names = names_of({function: share for (function, _), share in shares.items()}, steps)
    entry = next((f for f in map(function_at, steps) if not f.is_overhead), None)
    by_name: dict[str | None, float] = defaultdict(float)
    for (function, its_width), share in shares.items():
        if its_width == width:
            # Where a loop and what it calls take about as long, the callee says more.
            by_name[names[function]] += share / 4 if function == entry else share

    mix = {_word(each): widths[each] for each in sorted(widths, reverse=True)}
    total = sum(each.weight for each in seen)
    mix["gather"] = sum(each.weight for each in seen if each.work.gathers) / total
    mix["block_copy"] = sum(each.weight for each in seen if each.work.block_copy) / total
    if stepped and not blas:
        mix |= _scalar_parts(seen, shares)
    if vector and any(map(_takes_one_element_a_turn, observations)):
        mix["one_lane"] = 1 - widths[SCALAR]
    kept = tuple((key, round(share, 3)) for key, share in mix.items() if share >= _LEAST_SHARE)
    via = max(by_name, key=by_name.__getitem__)
    in_numpy = any(f.library is numpy_library() for f, name in names.items() if name == via)
    return Verdict(_word(width), via, kept, in_numpy=in_numpy)


def _is_brief(call: Observation) -> bool:
    return sum(memoryview(call.weights).cast("q")) < _BRIEF_NS


def _kernel(seen: list[_Seen], brief: bool) -> list[_Seen]:
    inside = [
        each
        for each in seen
        if not each.function.is_libc and each.function.library is not numpy_library()
    ]
    # In a brief call, the scalar multiplying is that of working out sizes.
    kernel = [each for each in inside if each.work.multiplies and (each.work.width or not brief)]
    only_moves = not brief and len(kernel) < _FEWEST_SAMPLES and 2 * len(inside) > len(seen)
    return inside if only_moves else kernel


def _word(width: int) -> str:
    return f"simd{width}" if width else "scalar"


def _weigh(call: Observation, only_loops: bool) -> Iterator[_Seen]:
    steps = memoryview(call.steps).cast("Q").tolist()
    visits = Counter(steps)
    # Of a loop that went on, the set-up is a negligible part.
    start = 0 if call.complete else next((i for i, a in enumerate(steps) if visits[a] > 1), 0)
    stepped: dict[int, Work] = {}
    set_up: set[int] = set()
    for block, count in Counter(_blocks(steps[start:])).items():
        work = work_of([instruction_at(address) for address in block])
        weight = _STEPS_NS * count * len(block) / (len(steps) - start)
        if work.proof >= Proof.STORE:
            stepped |= dict.fromkeys(block, work)
        elif call.complete and visits[block[0]] == 1:
            set_up.update(block)
            weight *= _TRACE
        yield _Seen(function_at(block[0]), work, weight)
    weights = memoryview(call.weights).cast("q")
    brief = only_loops or _is_brief(call)
    samples = memoryview(call.samples).cast("Q")
    # A thread that is next found a little further back has been round a loop.
    looping = {function_at(a) for a, b in pairwise(samples) if 0 <= a - b < _LOOP_BYTES}
    for address, weight in zip(samples, weights, strict=True):
        function, work = function_at(address), stepped.get(address) or work_at(address)
        at_work = work.proof == Proof.ARITHMETIC or work.block_copy or function in looping
        if address not in set_up and (at_work or address in visits or not brief):
            yield _Seen(function, work, weight)


def _takes_one_element_a_turn(call: Observation) -> bool:
    """Whether a whole turn of a vector loop moved on by a single element."""
    first, second = call.reached
    steps = memoryview(call.steps).cast("Q")
    if not 0 <= first < second or steps[first] != steps[second]:
        return False
    turn = map(instruction_at, steps[first:second])
    return any(each.proof == Proof.ARITHMETIC and each.width for each in turn)


def _blocks(steps: list[int]) -> Iterator[tuple[int, ...]]:
    """The runs of steps between branches."""
    start = 0
    for end, address in enumerate(steps, 1):
        if instruction_at(address).branches or end == len(steps):
            yield tuple(steps[start:end])
            start = end


def _shares(seen: list[_Seen]) -> dict[tuple[Function, int], float]:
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


def _scalar_parts(seen: list[_Seen], shares: dict[tuple[Function, int], float]) -> dict[str, float]:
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
