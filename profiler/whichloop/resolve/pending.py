"""A resolved profile, with the calls that a second interpreter could still measure."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from whichloop.model.data import Loop, Recorded
    from whichloop.record.raw import RawRow
    from whichloop.resolve.origins import Origin


class Pending(NamedTuple):
    """A row's typical call. It holds sampled values, so it is never saved."""

    loop: Loop  # the row in the profile, which measuring fills in
    row: RawRow  # without its code objects
    origin: Origin | str  # of its ufunc's loop, or why no other process could find that
    replayable: bool  # whether a replay should give it a verdict


@dataclass(slots=True)
class Resolved:
    """It pickles, so a worker process can leave the measuring to its parent."""

    data: Recorded
    pending: list[Pending] = field(default_factory=list)
    replayed: bool = False
