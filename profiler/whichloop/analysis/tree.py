"""The call tree: Python stacks, with ops, compiled code, the interpreter and waiting as leaves."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from whichloop.model.data import Loop, Recorded
from whichloop.model.places import NOWHERE, Frame, Stack
from whichloop.model.samples import Sample
from whichloop.model.text import describe_loop, describe_native, describe_waiting

LEAST_LIBRARY_SHARE = 0.05  # of all time, spent in a library function itself, for it to be shown


@dataclass(slots=True)
class Node:
    name: str
    frame: Frame | None = None  # missing for a leaf, a thread and the root
    ms: float = 0.0
    children: dict[object, Node] = field(default_factory=dict)

    def child(self, key: object, name: str, frame: Frame | None = None) -> Node:
        if key not in self.children:
            self.children[key] = Node(name, frame)
        return self.children[key]


def leaves(data: Recorded) -> Iterator[Sample]:
    """All of a profile's time by stack. A row that has no stack stands beneath its own lines."""
    yield from data.samples
    placed = {each.loop for each in data.samples}
    for number, loop in enumerate(data.loops):
        if number not in placed:
            where = loop.call, loop.region, loop.thread, loop.process
            yield Sample(_stack_of(loop), "op", loop.self_ms, 0, number, None, None, None, *where)


def _stack_of(loop: Loop) -> Stack:
    own = [Frame(loop.site, loop.function or "?")] if loop.file else []
    inner = loop.library_site
    if inner.file and inner != loop.site:
        own.append(Frame(inner, inner.function or "?", "library"))
    return tuple(own)


def leaf_name(sample: Sample, data: Recorded) -> str:
    if sample.loop is not None:
        loop = data.loops[sample.loop]
        return f"{loop.op}: {describe_loop(loop)}".removesuffix(": ")
    if sample.kind in ("python", "waiting"):
        return "Python" if sample.kind == "python" else describe_waiting(sample)
    inside = f" [{sample.library}]" if sample.library and sample.symbol else ""
    return describe_native(sample) + inside


def call_tree(data: Recorded) -> Node:
    """The user's frames are told apart by line. A library's are folded away, but for the one that
    the user called and those that take much time themselves."""
    samples = [each for each in leaves(data) if each.kind not in ("helper", "spinning")]
    busy = busy_functions(samples)
    processes = len({each.process for each in samples})
    threads = len({(each.process, each.thread) for each in samples})
    root = Node("all")
    for sample in samples:
        path = [root]
        if threads > 1:
            process = data.roles.get(sample.process or "", f"process {sample.process}")
            name = f"{process}: " * (processes > 1) + (sample.thread or "(no thread)")
            path.append(root.child((sample.process, sample.thread), name))
        for frame in folded(sample.stack, busy):
            line = frame.site.line if frame.owner == "user" else None
            path.append(path[-1].child((frame.site.file, frame.name, line), frame.name, frame))
        name = leaf_name(sample, data)
        for node in (*path, path[-1].child(name, name)):
            node.ms += sample.ms
    return root


def busy_functions(samples: list[Sample]) -> set[str]:
    own: dict[str, float] = defaultdict(float)
    for each in samples:
        inner = next((frame for frame in reversed(each.stack) if frame.owner != "numpy"), None)
        if inner and inner.owner == "library":
            own[inner.name] += each.ms
    least = LEAST_LIBRARY_SHARE * sum(each.ms for each in samples)
    return {name for name, ms in own.items() if ms >= least}


def folded(stack: Stack, busy: set[str]) -> Iterator[Frame]:
    shown, wants_entry = None, True
    for frame in stack:
        if frame.is_import and wants_entry:
            yield replace(frame, site=NOWHERE, name="import")
            shown, wants_entry = "import", False
        elif (
            frame.owner == "user"
            or (wants_entry and not frame.is_wrapper)
            or (frame.name in busy and shown not in (frame.name, "import"))
        ):
            yield frame
            shown, wants_entry = frame.name, frame.owner == "user"
