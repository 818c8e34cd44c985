"""What the observer saw, and what is concluded from it."""

from typing import NamedTuple


class Observation(NamedTuple):
    """One call, as the observer saw it. The bytes are arrays of 64-bit integers."""

    steps: bytes  # the address of each instruction from the start of the first inner loop
    complete: bool  # they reach the end of that loop
    reached: bytes  # the steps, from 1, at which a register first pointed at elements 1 and 2; or 0
    samples: bytes  # where the thread was found later
    weights: bytes  # the nanoseconds that each sample stands for


class Verdict(NamedTuple):
    ran: str | None = None
    via: str | None = None
    mix: tuple[tuple[str, float], ...] = ()
    note: str | None = None
    in_numpy: bool = False  # `via` is NumPy's own code
