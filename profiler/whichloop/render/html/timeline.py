"""The calls in the ring, for the page's timeline."""

from __future__ import annotations

from typing import Any

import numpy as np

from whichloop.model.data import Recorded
from whichloop.model.text import printable
from whichloop.render.html.names import Names
from whichloop.render.lanes import lanes


def timeline(data: Recorded, names: Names) -> list[dict[str, Any]]:
    """Times are nanoseconds, and each start counts from the one before."""
    every = lanes(data)
    several = len({lane.process for lane in every}) > 1
    return [
        {
            "name": f"{names.process(lane.process)}: " * several + printable(lane.thread),
            "regions": [[printable(name), *span] for name, *span in lane.regions],
            "loops": lane.events["loop"].tolist(),
            "steps": np.diff(lane.events["start_ns"], prepend=0).tolist(),
            "durations": lane.events["duration_ns"].tolist(),
            "depths": lane.events["depth"].tolist(),
        }
        for lane in every
    ]
