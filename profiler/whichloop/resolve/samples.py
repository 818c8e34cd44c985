"""Turn raw samples into the model's, which add up to each thread's time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from operator import attrgetter

from whichloop.model.limits import FEWEST_SAMPLES
from whichloop.model.samples import Sample
from whichloop.record.raw import RawRecording
from whichloop.record.samples import RawSample
from whichloop.resolve.calls import Calls
from whichloop.resolve.compiled import TRACING, Compiled, CompiledNames, sampled_verdict
from whichloop.resolve.names import Modules
from whichloop.resolve.stacks import Stacks

_FEWEST_FOR_VERDICT = 4
_LONGEST_REST_NS = 25_000_000  # after a thread's last sample, which its samples share
_OUTSIDE_OPS = ("native", "python", "waiting")

_identity = attrgetter("kind", "loop", "library", "symbol", "region", "thread")
ThreadNamer = Callable[[int], str]


class SampleNamer:
    def __init__(
        self, stacks: Stacks, calls: Calls, modules: Modules, name_thread: ThreadNamer, process: str
    ) -> None:
        self._stacks, self._calls, self._compiled = stacks, calls, CompiledNames(modules)
        self._name_thread, self._process = name_thread, process

    def outside_ops(self, raw: RawRecording) -> tuple[list[Sample], float]:
        """The samples, and the milliseconds for which there are none."""
        every = raw.sampled.samples
        if not has_enough(raw):
            every = [each for each in every if each.kind == "outside"]
        scales, unsampled_ns = _scales(every, raw)
        kept = [each for each in every if each.kind in (*_OUTSIDE_OPS, "helper") and each.count]
        kept = [each for each in kept if not self._is_idle(each, raw.thread)]
        names = [self._name_code(each) for each in kept]
        by_code: dict[Compiled, list[RawSample]] = defaultdict(list)
        for each, name in zip(kept, names, strict=True):
            by_code[name].append(each)
        ran = {
            name: sampled_verdict(its, _FEWEST_FOR_VERDICT)[0].ran for name, its in by_code.items()
        }
        samples = (
            self._sample(each, name, ran[name], scales.get(each.thread, 1))
            for each, name in zip(kept, names, strict=True)
        )
        return list(_with_helpers_work(joined(samples))), unsampled_ns / 1e6

    def _is_idle(self, sample: RawSample, first_thread: int) -> bool:
        """A pool's spare threads and a notebook's listeners wait all the time, for no line."""
        if sample.kind != "waiting" or sample.thread == first_thread:
            return False
        return all(frame.owner != "user" for frame in self._stacks.at(sample.stack))

    def _name_code(self, sample: RawSample) -> Compiled:
        if sample.kind not in ("native", "helper"):
            return Compiled(None, None)
        stack = self._stacks.at(sample.stack)
        name = self._compiled.of(sample, stack)
        if sample.activity != "freeing":
            self._calls.note_compiled(stack, name.library)
        return name

    def _sample(self, raw: RawSample, name: Compiled, ran: str | None, scale: float) -> Sample:
        stack, is_helper = self._stacks.at(raw.stack), raw.kind == "helper"
        ms = raw.ns / 1e6 * (1 if is_helper else scale)
        assert raw.kind != "outside"
        return Sample(
            stack,
            "spinning" if is_helper and name.spins else raw.kind,
            ms,
            raw.count,
            library=name.library,
            symbol=name.symbol,
            ran=ran if name.library and name != TRACING and not name.spins else None,
            call=self._calls.of(stack),
            region=raw.region,
            thread=self._name_thread(raw.thread),
            process=self._process,
            descheduled_ms=ms * (raw.activity == "descheduled"),
            gil_ms=ms * (raw.activity == "gil"),
        )


def has_enough(raw: RawRecording) -> bool:
    samples = raw.sampled.samples
    return sum(each.count for each in samples if each.kind != "outside") >= FEWEST_SAMPLES


def _scales(samples: list[RawSample], raw: RawRecording) -> tuple[dict[int, float], float]:
    """By thread, what makes its samples add up to its exact time outside ops; and what is left."""
    exact: dict[int, float] = defaultdict(float)
    sampled: dict[int, float] = defaultdict(float)
    for each in samples:
        if each.kind == "outside":
            exact[each.thread] += each.ns
        elif each.kind in _OUTSIDE_OPS and each.count:
            sampled[each.thread] += each.ns
    # Its account is opened a moment before the trace's clock starts.
    own = [row for row in raw.rows if row.native_thread == raw.thread]
    in_ops = sum(row.own + raw.tracer_inside(row) for row in own) * raw.ns_per_tick
    outside = max(raw.wall_ns - in_ops, 0)
    exact[raw.thread] = min(exact[raw.thread], outside)
    shared = {
        thread: min(exact[thread], ns + _LONGEST_REST_NS) for thread, ns in sampled.items() if ns
    }
    exact[raw.thread] = outside  # with its pauses, in which it read another profile
    ended = (each.thread for each in samples if each.kind == "outside" and each.count)
    at_work = {raw.thread, *shared, *ended, *(row.native_thread for row in raw.rows)}
    left = sum(ns - shared.get(thread, 0) for thread, ns in exact.items() if thread in at_work)
    return {thread: ns / sampled[thread] for thread, ns in shared.items()}, left


def joined(samples: Iterator[Sample]) -> list[Sample]:
    """Those that differed only in their instruction."""
    found: dict[object, Sample] = {}
    for each in samples:
        reason = bool(each.descheduled_ms), bool(each.gil_ms)
        first = found.setdefault((id(each.stack), _identity(each), reason), each)
        if first is not each:
            for name in ("ms", "count", "descheduled_ms", "gil_ms"):
                setattr(first, name, getattr(first, name) + getattr(each, name))
    return list(found.values())


def _with_helpers_work(samples: list[Sample]) -> Iterator[Sample]:
    """A thread that blocks while native threads work for it is in that work, and not waiting."""
    helpers: dict[object, list[Sample]] = defaultdict(list)
    for each in samples:
        if each.kind == "helper":
            helpers[id(each.stack), each.region, each.thread].append(each)
    for each in samples:
        theirs = helpers.get((id(each.stack), each.region, each.thread), [])
        work_ms = sum(helper.ms for helper in theirs)
        if each.kind == "waiting" and work_ms:
            moved = min(each.ms - each.descheduled_ms - each.gil_ms, work_ms)
            each.ms -= moved
            yield from (
                replace(h, kind="native", ms=h.ms * moved / work_ms) for h in theirs if moved > 0
            )
        if each.ms > 0:
            yield each
