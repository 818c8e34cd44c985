"""Choose the rows that are worth measuring, and have the worker measure them."""

from __future__ import annotations

import contextlib
import os
import platform
import time
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

import msgspec
from platformdirs import user_cache_path

from whichloop import measure
from whichloop.measure import interpreter
from whichloop.measure.calls import describe
from whichloop.measure.plans import NotReplayable
from whichloop.model.calls import Call
from whichloop.model.data import Machine, Recorded
from whichloop.model.rates import CallRates, MachineRates, Rewrite
from whichloop.model.worth import least_saving_ms
from whichloop.resolve.origins import Origin
from whichloop.resolve.pending import Pending

MOST_CALLS = 24
_LEAST_PART = 0.5  # of the least saving that is shown, since the rows of one line add up
_LONGEST_CALL_MS = 0.5, 4.0  # for a row with no share of the time, and for one with all of it
_CALIBRATION_SECONDS = 24 * 3600

Rewriter = Callable[[Call], dict[str, Rewrite]]


def add_rates(rows: list[Pending], data: Recorded, rewrites_of: Rewriter) -> None:
    """Fill `rates` of the machine, and of the costliest rows that could yield advice."""
    if not data.op_ms:
        return
    data.machine.rates = data.machine.rates or _machine_rates(_identity(data.machine))
    # Threads and regions split a place's calls into rows. Other places may pass other values.
    alike: dict[object, list[Pending]] = {}
    for row in rows:
        loop = row.loop
        key = loop.site, loop.library_site, loop.op, loop.dtypes, loop.operands
        alike.setdefault((*key, loop.detail, loop.overlap, loop.errors), []).append(row)
    totals = [(sum(row.loop.self_ms for row in each), each) for each in alike.values()]
    least_ms, op_ms, left = _LEAST_PART * least_saving_ms(data), data.op_ms, MOST_CALLS
    for ms, members in sorted(totals, key=lambda pair: -pair[0]):
        if ms < least_ms or not left:
            break
        costliest = max(members, key=lambda row: row.loop.self_ms)
        # Advice on a row that cannot be measured rests on what was recorded.
        with contextlib.suppress(NotReplayable, interpreter.WorkerError):
            call, origin = describe(costliest, _longest_ms(ms, op_ms))
            left -= 1
            rates = interpreter.call(_time_call, call, origin, rewrites_of(call))
            for row in members:
                row.loop.rates = rates


def _longest_ms(row_ms: float, op_ms: float) -> float:
    """Of a replayed call. Measuring should not take far longer than the program did."""
    shortest, longest = _LONGEST_CALL_MS
    return max(min(shortest + (longest - shortest) * row_ms / op_ms, row_ms / 10), shortest)


def _identity(machine: Machine) -> tuple[int, str]:
    system = platform.node(), platform.release(), platform.machine(), platform.python_version()
    return machine.cores, repr((system, machine.cores, machine.numpy, machine.target))


@cache
def _machine_rates(identity: tuple[int, str]) -> MachineRates:
    cores, text = identity
    name = f"{zlib.crc32(text.encode()):08x}"
    try:
        return remembered(
            user_cache_path("whichloop") / f"machine-{name}.json",
            lambda: interpreter.call(_calibrate, cores),
        )
    except interpreter.WorkerError:
        return MachineRates()


def remembered(path: Path, calibrate: Callable[[], MachineRates]) -> MachineRates:
    """Calibrating takes longer than many programs, so the result is kept on disk for a day."""
    with contextlib.suppress(OSError, msgspec.DecodeError):
        rates = msgspec.json.decode(path.read_bytes(), type=MachineRates)
        if rates and 0 <= time.time() - path.stat().st_mtime < _CALIBRATION_SECONDS:
            return rates
    rates = calibrate()
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(msgspec.json.encode(rates))
        draft.replace(path)
    return rates


# These two run in the worker, which alone has to import what they need.
def _time_call(call: Call, origin: Origin | None, rewrites: dict[str, Rewrite]) -> CallRates:
    return measure.trials.time_call(call, origin, rewrites)  # type: ignore[no-any-return]


def _calibrate(cores: int) -> MachineRates:
    return measure.calibration.calibrate(cores)  # type: ignore[no-any-return]
