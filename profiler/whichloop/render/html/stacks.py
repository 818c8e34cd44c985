"""All time by stack, for the flame graph."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from whichloop.analysis.tree import busy_functions, folded, leaves
from whichloop.model.data import Recorded
from whichloop.model.places import Frame
from whichloop.model.text import printable
from whichloop.render.html.groupings import Number
from whichloop.render.html.names import Names, Numbering


def stacks(data: Recorded, names: Names, leaf: Number, context: Number) -> dict[str, Any]:
    """A path lists frames, outermost first. One that the call tree folds away is given as ~n."""
    samples = [each for each in leaves(data) if each.kind not in ("helper", "spinning")]
    busy = busy_functions(samples)
    frames: Numbering[tuple[str, str | None, int | None, bool]] = Numbering()
    numbers: dict[int, int] = {}  # by identity, which is far quicker than hashing a frame

    def number(frame: Frame) -> int:
        if id(frame) not in numbers:
            is_users = frame.owner == "user"
            key = frame.name, frame.site.file, frame.site.line if is_users else None, is_users
            numbers[id(frame)] = frames[key]
        return numbers[id(frame)]

    paths: Numbering[tuple[int, ...]] = Numbering()
    times: dict[tuple[int, int, int], float] = defaultdict(float)
    for sample in samples:
        shown, path = folded(sample.stack, busy), []
        upcoming = next(shown, None)
        for frame in sample.stack:
            path.append(number(frame) if frame is upcoming else ~number(frame))
            upcoming = next(shown, None) if frame is upcoming else upcoming
        member = sample if sample.loop is None else data.loops[sample.loop]
        times[paths[tuple(path)], leaf(member), context(member)] += sample.ms
    return {
        "frames": [
            [printable(name), names.place(file, line), names.line_at(file, line), is_users]
            for name, file, line, is_users in frames
        ],
        "paths": list(paths),
        "samples": [[*key, round(ms, 6)] for key, ms in times.items()],
    }
