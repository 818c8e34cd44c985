"""Refuse data that no trace could have recorded, before a table or an export trips over it."""

from __future__ import annotations

import math
from dataclasses import fields, is_dataclass
from itertools import chain
from operator import attrgetter
from typing import Any

from whichloop.model.data import Loop, Recorded
from whichloop.profile import Profile

_INT64 = 2**63 - 1
_LARGEST = {int: _INT64, float: 1e30}
# Every other number is at least 0.
_LEAST = {"loops.calls": 1, "loops.operands.strides": -_INT64, "machine.cores": 1}
_BATCH = 256  # rows, which then stay in the CPU's cache from one field to the next
_BLAS_KEYS = {"internal_api", "num_threads"}


def data_of(profile: Profile) -> Recorded:
    if not isinstance(profile, Profile):
        raise TypeError(
            "expected a Profile, from `with whichloop.trace() as profile` or whichloop.load(path), "
            f"not {type(profile).__name__}"
        )
    return profile.data


def check(data: Recorded) -> None:
    """Raise a ValueError that names the field. The types are already known to be right."""
    for field in fields(data):
        if field.name not in ("loops", "events"):
            _check_range(field.name, [getattr(data, field.name)])
    _check_loops(data.loops)
    if any(not each.keys() >= _BLAS_KEYS for each in data.machine.blas):
        raise ValueError(f"machine.blas lacks one of {', '.join(sorted(_BLAS_KEYS))}")
    if len(data.events):
        for name in data.events.dtype.names or ():
            most = len(data.loops) - 1 if name == "loop" else 2**60
            column = data.events[name]
            _check_within(f"events.{name}", [column.min().item(), column.max().item()], most)


def _check_loops(loops: list[Loop]) -> None:
    totals = {field.name: 0 for field in fields(Loop) if str(field.type).startswith("int")}
    for start in range(0, len(loops), _BATCH):
        batch = loops[start : start + _BATCH]
        _check_range("loops", batch)
        for name in totals:
            totals[name] += sum(filter(None, map(attrgetter(name), batch)))
        for operand in chain.from_iterable(loop.operands for loop in batch):
            if len(operand.shape) != len(operand.strides) or math.prod(operand.shape) > _INT64:
                raise ValueError("loops.operands has a shape and strides that no array could have")
    for name, total in totals.items():
        _check_within(f"the total of loops.{name}", [total], _INT64)


def _check_range(path: str, values: list[Any]) -> None:
    """`values` are those of one field in many rows, which is much quicker than a row at a time."""
    kinds = set(map(type, values))
    for kind in kinds - {str, bool, type(None)}:
        same: Any = values if len(kinds) == 1 else [each for each in values if type(each) is kind]
        if is_dataclass(kind):
            for field in fields(kind):
                _check_range(f"{path}.{field.name}", list(map(attrgetter(field.name), same)))
        elif kind in _LARGEST:
            _check_within(path, same, _LARGEST[kind])
        else:
            members = map(dict.values, same) if kind is dict else same
            _check_range(path, list(chain.from_iterable(members)))


def _check_within(path: str, numbers: list[Any], most: float) -> None:
    least = _LEAST.get(path, 0)
    for number in numbers:
        if not least <= number <= most:
            raise ValueError(f"{path} is out of range: {number!r:.40}")
