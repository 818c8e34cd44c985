"""The ring as a Chrome trace, which Perfetto opens."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache

from whichloop.model.data import Loop, Recorded
from whichloop.model.files import FilePath, replacing
from whichloop.model.keys import LOOP_COLUMNS
from whichloop.model.text import describe_machine
from whichloop.render.budget import budget
from whichloop.render.lanes import lanes

_DETAILS = (*LOOP_COLUMNS[1:], "shapes", "file", "line", "function", "region")
_json = json.JSONEncoder(separators=(",", ":")).encode


def write(data: Recorded, path: FilePath) -> None:
    about = {
        "budget": budget(data),
        "machine": describe_machine(data.machine),
        "dropped_events": data.dropped_events,
        "notes": data.notes,
    }
    with replacing(path) as file:
        events = _events(data)
        file.write(f'{{"traceEvents":[{next(events, "")}')
        file.writelines(f",\n{event}" for event in events)
        file.write(f'],"displayTimeUnit":"ns","otherData":{_json(about)}}}\n')


def _events(data: Recorded) -> Iterator[str]:
    """Each as JSON text, so that a loop is encoded once and not for each of its calls."""
    name_of = cache(lambda number: _json(data.loops[number].op))
    details_of = cache(lambda number: _json(_details(data.loops[number]))[1:])
    pids: dict[str, int] = {}
    all_lanes = lanes(data)
    # A thread whose id is some process's would be taken for that one's main thread.
    for tid, lane in enumerate(all_lanes, len(all_lanes) + 1):
        ids = {"pid": pids.get(lane.process, len(pids) + 1), "tid": tid}
        if lane.process not in pids:
            pids[lane.process] = ids["pid"]
            name = f"process {lane.process}"
            yield _json({"ph": "M", "name": "process_name", **ids, "args": {"name": name}})
        yield _json({"ph": "M", "name": "thread_name", **ids, "args": {"name": lane.thread}})
        opening = f'{{"ph":"X",{_json(ids)[1:-1]}'
        for name, start, duration in lane.regions:
            yield f'{opening},"cat":"region","name":{_json(name)},{_times(start, duration)}}}'
        columns = ["loop", "start_ns", "duration_ns", "self_ns", "elements"]
        for loop, start, duration, own, elements in lane.events[columns].tolist():
            yield (
                f'{opening},"cat":"op","name":{name_of(loop)},{_times(start, duration)},'
                f'"args":{{"self_ns":{own},"elements":{elements},{details_of(loop)}}}'
            )


def _times(start_ns: int, duration_ns: int) -> str:
    return f'"ts":{start_ns / 1e3},"dur":{duration_ns / 1e3}'


def _details(loop: Loop) -> dict[str, object]:
    return {name: value for name in _DETAILS if (value := getattr(loop, name)) is not None}
