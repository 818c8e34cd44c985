"""How much a change has to save to be worth a user's attention."""

from whichloop.model.data import Recorded

_OF_WORK = 0.01
_OF_WALL = 0.001


def least_saving_ms(data: Recorded) -> float:
    sampled = sum(each.ms for each in data.samples if each.kind in ("native", "python"))
    return max(_OF_WORK * (data.op_ms + sampled), _OF_WALL * (data.wall_ms - data.tracer_ms))
