"""Resolve a whole recording. This happens once, when a finished trace is first read."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from whichloop.model.data import EVENT, OVERFLOW, Loop, Recorded
from whichloop.record.raw import RawRecording, RawRow
from whichloop.resolve.loops import name_loop
from whichloop.resolve.machine import this_machine
from whichloop.resolve.origins import origin_of
from whichloop.resolve.pending import Pending, Resolved
from whichloop.resolve.sites import Sites
from whichloop.resolve.verdicts import add_verdict


def resolve(raw: RawRecording) -> Resolved:
    ms_per_tick = raw.ns_per_tick / 1e6
    rows = raw.rows
    loops = [name_loop(row, ms_per_tick) for row in rows]
    sites = Sites(raw.epoch_ns)
    _add_origins(rows, loops, sites)
    pending = [_pending(row, loop, raw.observe) for row, loop in zip(rows, loops, strict=True)]

    wall_ms = raw.wall_ns / 1e6
    tracer_ms = min(raw.tracer * ms_per_tick, wall_ms)
    data = Recorded(
        machine=this_machine(),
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
    )
    return Resolved(data, pending)


def _pending(row: RawRow, loop: Loop, observe: bool) -> Pending:
    replayable = add_verdict(row, loop, observe)
    origin = origin_of(row.loop) if row.loop else "this op is not replayed"
    portable = replace(row, site=None, library_site=None, observations=[])
    return Pending(loop, portable, origin, replayable)


def _add_origins(rows: list[RawRow], loops: list[Loop], sites: Sites) -> None:
    process = str(os.getpid())
    threads: dict[int, str] = {}
    namesakes: Counter[str] = Counter()
    for row, loop in zip(rows, loops, strict=True):
        loop.site, loop.library_site = sites.name(row.site), sites.name(row.library_site)
        loop.region, loop.process = row.region, process
        if row.overflowed:
            loop.kind = "overflow"
        elif row.thread not in threads:
            name = row.thread_name or "native thread"
            namesakes[name] += 1
            threads[row.thread] = name if namesakes[name] == 1 else f"{name} #{namesakes[name]}"
        loop.thread = threads.get(row.thread)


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
        notes.append(f"{overflow:,} calls are in {OVERFLOW}; trace(max_rows=...) makes more room")
    if not raw.has_sites:
        notes.append("this Python's frames are of an unknown layout, so calls have no lines")
    if raw.out_of_hooks:
        notes.append("this process has more ufuncs and loops than can be hooked; some are missing")
    return notes
