"""What the sampler hands over: addresses, offsets and copies of code objects' names."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from whichloop.model.places import Owner

Activity = Literal["computing", "dispatching", "kernel", "freeing", "blocked", "gil", "descheduled"]


class RawCode(NamedTuple):
    file: str
    function: str
    first_line: int
    line_table: bytes
    owner: Owner


class RawPlace(NamedTuple):
    """A stack, as its innermost frame."""

    caller: int | None  # in RawSamples.places
    code: int  # in RawSamples.codes
    offset: int
    receiver: int  # the id() of the class of `self`, for a method that the user's code led to; or 0


class RawSample(NamedTuple):
    # "outside" is no sample, but the exact time that a thread's "native", "python" and "waiting"
    # samples have to share.
    kind: Literal["op", "native", "python", "waiting", "helper", "outside"]
    activity: Activity
    stack: int | None  # in RawSamples.places
    region: str | None
    thread: int  # the system's id; for a helper, that of the thread that it works for
    thread_name: str | None
    pc: int  # 0 if not known
    caller: int  # if `pc` is in the C library, the return address out of that; else 0
    row: int  # RawRow.identity, for an op
    ns: int
    count: int  # type: ignore[assignment]


class RawSamples(NamedTuple):
    samples: list[RawSample]
    places: dict[int, RawPlace]
    codes: dict[int, RawCode]


def raw_samples(
    samples: list[dict[str, Any]], places: dict[int, Any], codes: dict[int, Any]
) -> RawSamples:
    return RawSamples(
        [RawSample(**each) for each in reversed(samples)],
        {number: RawPlace(**each) for number, each in places.items()},
        {number: RawCode(**each) for number, each in codes.items()},
    )
