"""How much a change has to save to be worth a user's attention."""

import math

from whichloop.model.data import Recorded

_OF_WORK = 0.01
_OF_WALL = 0.001
_OF_A_PROGRAM_MS = 1.0  # Less is lost in the time that Python takes to start.


def least_saving_ms(data: Recorded) -> float:
    sampled = sum(each.ms for each in data.samples if each.kind in ("native", "python"))
    in_ops = sum(max(each.self_ms - each.descheduled_ms, 0) for each in data.loops)
    work_ms = min(in_ops + sampled + (data.unsampled_ms or 0), data.cpu_ms or math.inf)
    least_ms = _OF_A_PROGRAM_MS if data.program else 0.0
    return max(_OF_WORK * work_ms, _OF_WALL * (data.wall_ms - data.tracer_ms), least_ms)
