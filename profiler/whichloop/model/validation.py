"""Refuse data whose fields contradict each other, before a table or an export trips over it.

The range of each single field is declared with its type, in numbers.py.
"""

from __future__ import annotations

import math
from operator import attrgetter

from whichloop.model.data import TOTALS, Recorded
from whichloop.model.numbers import MAX_INTEGER

_BLAS_KEYS = {"internal_api", "num_threads"}
_LATEST_NS = 2**60


def check(data: Recorded) -> None:
    """Raise a ValueError that names the field."""
    for operand in (each for loop in data.loops for each in loop.operands):
        if len(operand.shape) != len(operand.strides) or math.prod(operand.shape) > MAX_INTEGER:
            raise ValueError("loops.operands has a shape and strides that no array could have")
    if not all(loop.calls for loop in data.loops):
        raise ValueError("loops.calls is missing")
    for name in TOTALS:
        total = sum(filter(None, map(attrgetter(name), data.loops)))
        if isinstance(total, int):
            _check_within(f"the total of loops.{name}", total, MAX_INTEGER)
    if any(not each.keys() >= _BLAS_KEYS for each in data.machine.blas):
        raise ValueError(f"machine.blas lacks one of {', '.join(sorted(_BLAS_KEYS))}")
    for sample in data.samples:
        if (sample.loop is None) == (sample.kind == "op"):
            raise ValueError("samples.loop must be given for an op, and for nothing else")
        if sample.loop is not None:
            _check_within("samples.loop", sample.loop, len(data.loops) - 1)
    if any(end < start for start, end in data.spans_ns):
        raise ValueError("spans_ns has a stretch that ends before it starts")
    for name in (data.events.dtype.names or ()) if len(data.events) else ():
        most = len(data.loops) - 1 if name == "loop" else _LATEST_NS
        for number in (data.events[name].min(), data.events[name].max()):
            _check_within(f"events.{name}", number.item(), most)


def _check_within(path: str, number: int, most: int) -> None:
    if not 0 <= number <= most:
        raise ValueError(f"{path} is out of range: {number!r:.40}")
