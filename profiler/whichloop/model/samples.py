"""Time by Python stack, which the sampler finds."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from whichloop.model.numbers import Amount, Count
from whichloop.model.places import AtSite, Site, Stack, sites_of

# "op": part of a row's exact time. "native": compiled code outside ops. "python": the interpreter.
# "waiting": off the CPU, outside ops. These four add up to a thread's wall time.
# "helper": work that BLAS, OpenMP or other native threads did meanwhile for that stack.
# "spinning": such threads' busy waiting.
SampleKind = Literal["op", "native", "python", "waiting", "helper", "spinning"]


@dataclass(slots=True)
class Sample(AtSite):
    """The samples that found one thread in one stack, doing one thing."""

    stack: Stack
    kind: SampleKind
    ms: Amount  # the time that they stand for
    count: Count = 0  # 0 for an op that no sample found, which has the stack of its first call
    loop: Count | None = None  # an op's row in Recorded.loops, whose samples add up to its self_ms
    # The compiled code. Time in the C library counts for its caller.
    library: str | None = None  # an extension's module name, or else the file's name
    symbol: str | None = None
    ran: str | None = None
    call: str | None = None  # the outermost library function that the user's code had called
    region: str | None = None
    thread: str | None = None
    process: str | None = None
    descheduled_ms: Amount = 0.0  # of waiting: the thread could have run, but had no core
    gil_ms: Amount = 0.0  # of waiting: for the GIL

    @property
    def site(self) -> Site:
        return sites_of(self.stack)[0]

    @property
    def library_site(self) -> Site:
        return sites_of(self.stack)[1]
