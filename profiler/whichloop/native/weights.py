"""Turn the steps and samples of one call into pieces of work, each weighed by its time."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from whichloop.native.evidence import Observation
from whichloop.native.functions import Function, function_at
from whichloop.native.instructions import Proof
from whichloop.native.work import Work, instruction_at, work_at, work_of

TRACE = 1e-6  # the weight of what only counts when there is nothing else
# The steps of a loop that went on stand for this much of it: more than a stray sample, and less
# than a slow path that matters.
_STEPS_NS = 2000.0
_BRIEF_NS = 20_000  # a call this short is mostly the parsing of arguments and other set-up
_LOOP_BYTES = 256
# Each tick leaves the caches cold, so even a call that does no work is sampled for this long. Its
# set-up passes through dozens of functions, most of which get fewer samples than this.
_SET_UP_NS, _FEWEST_IN_A_LOOP = 200_000, 4


class Seen(NamedTuple):
    function: Function
    work: Work
    weight: float


def is_brief(call: Observation) -> bool:
    return sum(memoryview(call.weights).cast("q")) < _BRIEF_NS


def without_set_up(call: Observation) -> Observation:
    """A call that was not stepped has samples of its whole length, and not of its loop alone."""
    samples, weights = memoryview(call.samples).cast("Q"), memoryview(call.weights).cast("q")
    if call.steps or sum(weights) >= _SET_UP_NS:
        return call
    counts = Counter(map(function_at, samples))
    kept = [i for i, each in enumerate(samples) if counts[function_at(each)] >= _FEWEST_IN_A_LOOP]
    return call._replace(
        samples=array("Q", [samples[i] for i in kept]).tobytes(),
        weights=array("q", [weights[i] for i in kept]).tobytes(),
    )


def weigh(call: Observation, only_loops: bool) -> Iterator[Seen]:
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
            weight *= TRACE
        yield Seen(function_at(block[0]), work, weight)
    weights = memoryview(call.weights).cast("q")
    brief = only_loops or is_brief(call)
    samples = memoryview(call.samples).cast("Q")
    # A thread that is next found a little further back has been round a loop.
    looping = {function_at(a) for a, b in pairwise(samples) if 0 <= a - b < _LOOP_BYTES}
    for address, weight in zip(samples, weights, strict=True):
        function, work = function_at(address), stepped.get(address) or work_at(address)
        at_work = work.proof == Proof.ARITHMETIC or work.block_copy or function in looping
        if address not in set_up and (at_work or address in visits or not brief):
            yield Seen(function, work, weight)


def _blocks(steps: list[int]) -> Iterator[tuple[int, ...]]:
    """The runs of steps between branches."""
    start = 0
    for end, address in enumerate(steps, 1):
        if instruction_at(address).branches or end == len(steps):
            yield tuple(steps[start:end])
            start = end
