"""Resolve a whole recording. This happens once, when a finished trace is first read."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from dataclasses import replace
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray

from whichloop.model.data import EVENT, Loop, Recorded
from whichloop.model.samples import Sample
from whichloop.native._observer import LINUX
from whichloop.record.raw import RawRecording, RawRow
from whichloop.record.samples import RawSample
from whichloop.resolve.calls import Calls
from whichloop.resolve.compiled import TRACING
from whichloop.resolve.contexts import contexts_of
from whichloop.resolve.loops import name_loop
from whichloop.resolve.machine import this_machine
from whichloop.resolve.names import Modules
from whichloop.resolve.op_samples import add_waiting, by_stack
from whichloop.resolve.origins import origin_of
from whichloop.resolve.pending import Pending, Resolved
from whichloop.resolve.samples import SampleNamer, has_enough, joined
from whichloop.resolve.sites import Sites
from whichloop.resolve.stacks import Stacks
from whichloop.resolve.threads import ThreadNames
from whichloop.resolve.verdicts import add_verdict


def resolve(raw: RawRecording) -> Resolved:
    ms_per_tick = raw.ns_per_tick / 1e6
    rows = raw.rows
    loops = [name_loop(row, ms_per_tick) for row in rows]
    sites, threads = Sites(raw.epoch_ns), ThreadNames(raw.sampled.samples)
    in_ops: dict[int, list[RawSample]] = defaultdict(list)
    for sample in raw.sampled.samples:
        in_ops[sample.row].append(sample)
    pending = []
    for row, loop in zip(rows, loops, strict=True):
        _add_origin(row, loop, sites, threads)
        pending.append(_pending(row, loop, in_ops[row.identity], raw.observe))
    samples, unsampled_ms = _samples(raw, pending, in_ops, sites, threads)

    wall_ms = raw.wall_ns / 1e6
    tracer_ms = min(raw.tracer * ms_per_tick, wall_ms)
    data = Recorded(
        machine=replace(this_machine(), sees_blas=raw.sees_blas),
        loops=loops,
        events=_name_events(raw.events, raw.started_ticks, raw.ns_per_tick),
        started_ns=raw.epoch_ns + round((raw.started_ticks - raw.epoch_ticks) * raw.ns_per_tick),
        wall_ms=wall_ms,
        busy_ms=min(_busy_ticks(rows, raw.overlap) * ms_per_tick, wall_ms - tracer_ms),
        tracer_ms=tracer_ms,
        dropped_events=raw.calls - len(raw.events),
        running=raw.running,
        notes=_notes(raw) + sites.notes,
        sources=sites.sources,
        samples=samples,
        cpu_ms=raw.cpu_ns / 1e6,
        unsampled_ms=unsampled_ms if raw.has_samples else None,
    )
    data.contexts = contexts_of(data)
    return Resolved(data, pending)


def _pending(row: RawRow, loop: Loop, samples: list[RawSample], observe: bool) -> Pending:
    replayable = add_verdict(row, loop, samples, observe)
    origin = origin_of(row.loop) if row.loop else "this op is not replayed"
    portable = replace(row, site=None, library_site=None, observations=[])
    return Pending(loop, portable, origin, replayable)


def _add_origin(row: RawRow, loop: Loop, sites: Sites, threads: ThreadNames) -> None:
    loop.site, loop.library_site = sites.name(row.site), sites.name(row.library_site)
    loop.region, loop.process = row.region, str(os.getpid())
    if row.overflowed:
        loop.kind = "overflow"
    else:
        loop.thread = threads.of_row(row)


def _samples(
    raw: RawRecording,
    rows: list[Pending],
    in_ops: dict[int, list[RawSample]],
    sites: Sites,
    threads: ThreadNames,
) -> tuple[list[Sample], float]:
    modules = Modules()
    stacks = Stacks(raw.sampled, (row.stack for row in raw.rows), sites, modules)
    calls = Calls(modules)
    namer = SampleNamer(stacks, calls, modules, threads.of_id, str(os.getpid()))
    samples, unsampled_ms = namer.outside_ops(raw)
    tracing = []
    for number, each in enumerate(rows):
        its = in_ops[each.row.identity]
        add_waiting(each.loop, its)
        shares = list(by_stack(number, each.row, each.loop, its, stacks))
        for share in shares:
            share.call = calls.of_op(share.stack, each.loop, each.origin)
        main = max(shares, key=attrgetter("ms"))
        each.loop.call = main.call
        samples += shares
        ms = raw.tracer_inside(each.row) * raw.ns_per_tick / 1e6
        tracing.append(replace(main, kind="native", ms=ms, count=0, loop=None, **TRACING._asdict()))
    if has_enough(raw):
        samples += joined(each for each in tracing if each.ms)
    else:
        unsampled_ms += sum(each.ms for each in tracing)
    return samples, unsampled_ms


def _busy_ticks(rows: list[RawRow], overlap: int) -> int:
    """The time in which at least one thread was in an op."""
    by_thread: Counter[int] = Counter()
    for row in rows:
        by_thread[row.thread] += row.own
    total = by_thread.total()
    del by_thread[0]  # the overflow row's, which mixes threads
    # Overlap also counts ops that straddle the trace's ends, which are in no row.
    return max(total - overlap, *by_thread.values(), 0)


def _name_events(raw: NDArray[np.void], started: int, ns_per_tick: float) -> NDArray[np.void]:
    events = np.empty(len(raw), EVENT)
    events["loop"] = raw["row"]
    events["start_ns"] = np.rint((raw["start"] - started) * ns_per_tick)
    events["duration_ns"] = np.rint(raw["duration"] * ns_per_tick)
    events["self_ns"] = np.rint(raw["own"] * ns_per_tick)
    for name in ("elements", "inner_calls", "depth", "part", "writes", "reads"):
        events[name] = raw[name]
    return events


def _notes(raw: RawRecording) -> list[str]:
    notes = []
    if raw.running:
        notes.append("the trace is still running; this is a snapshot")
    if overflow := sum(row.calls for row in raw.rows if row.overflowed):
        notes.append(f"{overflow:,} calls have only their op, and no line or loop: raise max_rows")
    if untimed := sum(row.untimed_calls for row in raw.rows):
        notes.append(f"{untimed:,} brief BLAS calls were counted, and their time is from a sample")
    if not raw.has_sites:
        notes.append("this Python's frames are of an unknown layout, so calls have no lines")
    elif raw.wants_samples and not raw.has_samples and LINUX:
        notes.append("this system forbids process_vm_readv, so only ops were recorded")
    if raw.out_of_hooks:
        notes.append("this process has more ufuncs and loops than can be hooked; some are missing")
    return notes
