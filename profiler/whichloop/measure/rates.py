"""Choose the rows that are worth measuring, and have the worker measure them."""

from __future__ import annotations

import contextlib
import hashlib
import json
import math
import os
import platform
import time
from functools import cache

from platformdirs import user_cache_path

from whichloop.measure import interpreter
from whichloop.measure.calls import Call, describe
from whichloop.measure.plans import NotReplayable
from whichloop.model.data import Machine
from whichloop.resolve.pending import Pending

# Rows are measured in order of time spent: this many in any case, and more while time remains.
ALWAYS_MEASURED = 4
SECONDS = 0.25
SHARE = 0.05  # of the time in ops, if that is longer
LEAST_SHARE = 0.002  # of the time in ops
_LONGEST_CALL_MS = 0.7, 5.0  # for a row with no share of the time, and for one with all of it
_MAX_CACHED = 2000
_SCHEMA = 3  # of the calibration, which older files do not match
_CALIBRATION_SECONDS = 24 * 3600

_measured: dict[object, dict[str, float]] = {}


def add_rates(rows: list[Pending], machine: Machine) -> None:
    """Fill `rates` of the machine and of the rows that matter."""
    op_ms = sum(each.loop.self_ms for each in rows)
    if not op_ms:
        return
    machine.rates = dict(_machine_rates(machine.cores, machine.numpy, machine.target))
    # Threads and regions split a place's calls into rows. Other places may pass other values.
    alike: dict[object, list[Pending]] = {}
    for row in rows:
        loop = row.loop
        key = loop.site, loop.library_site, loop.op, loop.signature, loop.operands, loop.via
        alike.setdefault((*key, loop.detail, loop.overlap, loop.errors), []).append(row)
    until = time.monotonic() + max(SECONDS, SHARE * op_ms / 1e3)
    shares = [(sum(row.loop.self_ms for row in each) / op_ms, each) for each in alike.values()]
    count = 0
    for share, members in sorted(shares, key=lambda pair: -pair[0]):
        if share < LEAST_SHARE or (count >= ALWAYS_MEASURED and time.monotonic() > until):
            break
        least, most = _LONGEST_CALL_MS
        costliest = max(members, key=lambda row: row.loop.self_ms)
        with contextlib.suppress(NotReplayable):
            rates = _rates(describe(costliest, least + (most - least) * share))
            count += 1
            for row in members:
                row.loop.rates = dict(rates)


def _rates(call: Call) -> dict[str, float]:
    shape = call.shape()
    if shape not in _measured:
        if len(_measured) >= _MAX_CACHED:
            _measured.clear()
        try:
            _measured[shape] = interpreter.call(_measure, call)
        except interpreter.WorkerError:
            return {}  # Advice on this row then rests on what was recorded.
    return _measured[shape]


@cache
def _machine_rates(cores: int, *versions: str) -> dict[str, float]:
    """Calibrating takes longer than many programs, so the result is kept on disk for a day."""
    system = platform.node(), platform.release(), platform.machine(), platform.python_version()
    identity = repr((system, cores, versions, _SCHEMA))
    name = hashlib.sha256(identity.encode()).hexdigest()[:16]
    path = user_cache_path("whichloop") / f"rates-{name}.json"
    with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
        rates: dict[str, float] = json.loads(path.read_bytes())
        fresh = 0 <= time.time() - path.stat().st_mtime < _CALIBRATION_SECONDS
        if fresh and rates and all(0 < rate < math.inf for rate in rates.values()):
            return rates
    try:
        rates = interpreter.call(_calibrate, cores, timeout=20.0)
    except interpreter.WorkerError:
        return {}
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_text(json.dumps(rates))
        draft.replace(path)
    return rates


# These two run in the worker, which alone has to import what they need.
def _measure(call: Call) -> dict[str, float]:
    from whichloop.measure.trials import measure

    return measure(call)


def _calibrate(cores: int) -> dict[str, float]:
    from whichloop.measure.calibration import calibrate

    return calibrate(cores)
