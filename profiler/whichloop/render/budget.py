"""The time budget as text."""

from __future__ import annotations

import textwrap

from whichloop.analysis.budget import parts_of
from whichloop.model.data import Recorded
from whichloop.model.text import WIDTH, milliseconds


def budget(data: Recorded) -> str:
    """Where the time went, and in a second line what qualifies that."""
    wall = f"{milliseconds(data.wall_ms)} ms wall" + " so far" * data.running
    remarks = []
    if data.traces > 1:
        wall += f" over {data.traces} traces"
        remarks += [f"{milliseconds(data.elapsed_ms)} ms by the clock"]
    if data.cpu_ms is not None:
        wall += f", {milliseconds(data.cpu_ms)} ms CPU"
    parts = parts_of(data)
    whole = sum(part.ms for part in parts)
    if data.unsampled_ms is None or not any(each.kind != "op" for each in data.samples):
        split = [
            f"{milliseconds(ms)} {'in ' * (name == 'ops')}{name}"
            for name, ms in parts
            if ms or name == "ops"
        ]
        if data.unsampled_ms is None and data.op_ms > 1.01 * data.busy_ms:
            split[0] += f" ({milliseconds(data.op_ms)} over all threads)"
        if not data.machine.platform.startswith("Linux"):
            remarks += ["only ops are timed: sampling the rest needs Linux"]
    else:
        shares = [(name, round(100 * ms / (whole or 1))) for name, ms in parts]
        split = [f"{share}% {name}" for name, share in shares if share or name != "not sampled"]
        if whole > 1.05 * data.wall_ms:
            remarks += [f"shares are of {milliseconds(whole)} ms over all threads"]
        if data.tracer_ms > 0.02 * whole:
            remarks += [f"{milliseconds(data.tracer_ms)} ms of the compiled code is tracing"]
    if data.left_out_ms >= 1:
        remarks += [f"{data.left_out_ms:.0f} ms of imports left out"]
    lines = [f"{wall}: {', '.join(split)}", "; ".join(remarks)]
    return "\n".join(textwrap.fill(each, WIDTH) for each in lines if each)
