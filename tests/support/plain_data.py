"""Profiles made up of plain data, so that rules can be tested without timing anything."""

import math
from dataclasses import replace

import numpy as np

from whichloop import Profile
from whichloop.model.data import EVENT, Loop, Machine, Operand, Recorded, Sides, Site
from whichloop.model.migration import split_sides
from whichloop.model.rates import MachineRates

RATES = MachineRates(
    dispatch_ns=200,
    vector_ns_per_element=0.12,
    scalar_ns_per_element=0.35,
    page_bytes=4096,
    fault_ns=1000,
    huge_fault_ns=40_000,
    stream_ns_per_byte=(0.006,) * 3 + (0.011,) * 4 + (0.02,) * 2,
    shared_ns_per_byte=0.015,
    handoff_ns=30_000,
    width_ns_per_element={"simd512": 0.6, "simd256": 1.2, "simd128": 2.4},
)


def loop_of(op, signature=None, layout=None, **fields):
    dtypes, layouts = (Sides(*map(tuple, split_sides(each))) for each in (signature, layout))
    return Loop(op, dtypes=dtypes, layouts=layouts, **fields)


def operand(shape, dtype="float64", view=..., output=False):
    array = np.empty(shape, dtype)[view]
    return Operand(dtype, array.shape, array.strides, array.itemsize, is_output=output)


def row(op, *inputs, out=None, line=1, calls=1, ms=1.0, **fields):
    out = out or operand(inputs[0].shape, inputs[0].dtype)
    operands = (*inputs, replace(out, is_output=True))
    size = max(math.prod(each.shape) for each in operands)
    site = Site("program.py", line)
    defaults = {
        "kind": "elementwise",
        "signature": f"{','.join(each.dtype for each in inputs)}->{out.dtype}",
        "elements": size * calls,
        "bytes_allocated": math.prod(out.shape) * out.itemsize * calls,
        "site": site,
        "library_site": site,
    }
    return loop_of(op, operands=operands, calls=calls, self_ms=ms, **defaults | fields)


def machine(rates=RATES):
    blas = [{"internal_api": "openblas", "num_threads": 2}]
    return Machine("3.11", "2.4", "0.1", "Linux", "x86_64", 2, "X86_V4", blas, rates=rates)


def profile_of(loops, flow=(), rates=RATES, idle_ms=0.0):
    """`flow` has (row, block written, blocks read) for each call."""
    events = np.zeros(len(flow), EVENT)
    for event, (number, writes, *reads) in zip(events, flow, strict=True):
        event["loop"], event["writes"] = number, writes
        event["reads"][: len(reads)] = reads
    busy = sum(loop.self_ms for loop in loops)
    return Profile(Recorded(machine(rates), loops, events, 0, busy + idle_ms, busy, 0.0, 0))
