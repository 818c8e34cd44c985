"""The sampled stacks in speedscope's format, with a profile for each thread."""

from __future__ import annotations

import json
from collections import defaultdict
from typing import Any

from whichloop.analysis.tree import leaf_name, leaves
from whichloop.model.data import Recorded
from whichloop.model.files import FilePath, replacing

_Frame = tuple[str, str | None, int | None]  # name, file and line


def write(data: Recorded, path: FilePath) -> None:
    frames: dict[_Frame, int] = {}
    threads: dict[str, dict[tuple[int, ...], float]] = defaultdict(lambda: defaultdict(float))
    for sample in leaves(data):
        stack: list[_Frame] = [(each.name, each.site.file, each.site.line) for each in sample.stack]
        stack.append((leaf_name(sample, data), None, None))
        name = f"{data.roles.get(sample.process or '', 'process')} {sample.process} {sample.thread}"
        name += ": helper threads" * (sample.kind in ("helper", "spinning"))
        threads[name][tuple(frames.setdefault(each, len(frames)) for each in stack)] += sample.ms
    profiles = [_profile(name, stacks) for name, stacks in (threads or {"empty": {}}).items()]
    document = {
        "$schema": "https://www.speedscope.app/file-format-schema.json",
        "exporter": f"whichloop@{data.machine.whichloop}",
        "name": data.program or "whichloop",
        "activeProfileIndex": 0,
        "shared": {"frames": list(map(_frame, frames))},
        "profiles": profiles,
    }
    with replacing(path) as file:
        file.write(json.dumps(document, separators=(",", ":")) + "\n")


def _frame(frame: _Frame) -> dict[str, Any]:
    fields = zip(("name", "file", "line"), frame, strict=True)
    return {key: value for key, value in fields if value is not None}


def _profile(name: str, stacks: dict[tuple[int, ...], float]) -> dict[str, Any]:
    ordered = sorted(stacks)  # The order in time is not kept, so like stacks lie together.
    weights = [stacks[each] for each in ordered]
    return {
        "type": "sampled",
        "name": name,
        "unit": "milliseconds",
        "startValue": 0,
        "endValue": sum(weights),
        "samples": ordered,
        "weights": weights,
    }
