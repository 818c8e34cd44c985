"""How much a change has to save to be worth a user's attention."""

from whichloop.model.data import Recorded

_OF_WORK = 0.01
_OF_WALL = 0.001


def least_saving_ms(data: Recorded) -> float:
    sampled = sum(each.ms for each in data.samples if each.kind in ("native", "python"))
    in_ops = sum(max(each.self_ms - each.descheduled_ms, 0) for each in data.loops)
    return max(
        _OF_WORK * (in_ops + sampled + (data.unsampled_ms or 0)),
        _OF_WALL * (data.wall_ms - data.tracer_ms),
    )
