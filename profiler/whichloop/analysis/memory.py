"""What a row allocated, and what its page faults cost."""

from whichloop.model.data import Loop
from whichloop.model.limits import SMALL_CALL
from whichloop.model.rates import MachineRates
from whichloop.model.shapes import HUGE_PAGE, bytes_of, outputs_of

HUGE_ARRAY = 4 << 20  # NumPy asks for huge pages from this size on


def fault_ms(loop: Loop, rates: MachineRates) -> float:
    """The counter does not tell small pages from huge ones, but the bytes that they must have
    covered do."""
    if not loop.page_faults:
        return 0.0
    written = allocated(loop) or sum(map(bytes_of, outputs_of(loop))) * loop.calls
    huge_faults = 0.0
    if written >= HUGE_ARRAY * loop.calls:
        uncovered = max(written - loop.page_faults * rates.page_bytes, 0)
        huge_faults = min(uncovered / max(HUGE_PAGE - rates.page_bytes, 1), loop.page_faults)
    ns = huge_faults * rates.huge_fault_ns + (loop.page_faults - huge_faults) * rates.fault_ns
    return min(ns / 1e6, 0.85 * loop.self_ms)


def allocated(loop: Loop) -> int:
    """Its new bytes, unless they are only scalars that were made into arrays."""
    return loop.bytes_allocated if loop.bytes_allocated > SMALL_CALL * loop.calls else 0


def hidden_bytes(loop: Loop) -> float:
    """What a call allocated beyond its result."""
    made = 0 if loop.overlap or loop.about.reshapes else sum(map(bytes_of, outputs_of(loop)))
    return loop.bytes_allocated / loop.calls - made
