"""Trace the workers of a Dask cluster. Each needs whichloop installed."""

from __future__ import annotations

import asyncio
import os
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from distributed import Client, WorkerPlugin, get_client

from whichloop.frontends.processes.handover import lost_worker, relabel
from whichloop.frontends.processes.session import Session
from whichloop.frontends.trace import trace
from whichloop.model.data import Recorded
from whichloop.model.merging import merge
from whichloop.model.saving import dumps, loads
from whichloop.profile import Profile
from whichloop.resolve.pending import Resolved

# By plugin name. Workers that share a process share a trace, or each would count all their calls.
_traces: dict[str, tuple[Session, set[str]]] = {}
_endings: dict[tuple[str, str], asyncio.Future[None]] = {}

_ANSWER_SECONDS = 2.0
_SAVE_SECONDS = 60.0


@contextmanager
def trace_cluster(client: Client | None = None, **options: Any) -> Iterator[Profile]:
    """Trace every worker during a `with` block, those that join or leave in it too.

    It yields one profile, which can be read once the block has ended; `by="process"` tells the
    workers apart. The options are those of `trace`.
    """
    trace(**options)  # A wrong option is reported here, not by each worker.
    client = client or get_client()
    if client.asynchronous:
        raise ValueError("trace_cluster needs a Client that is not asynchronous")
    plugin = _TracingPlugin(options)
    gathered: list[Recorded] = []

    def read() -> Resolved:
        if not gathered:
            raise RuntimeError("a cluster's profile can be read once its `with` block has ended")
        return Resolved(gathered[0])

    client.register_plugin(plugin)
    try:
        yield Profile(read)
    finally:
        with suppress(OSError):  # A worker died just now. The others were told all the same.
            client.unregister_worker_plugin(plugin.name)
        gathered.append(_join(client.run_on_scheduler(_take, plugin.name)))


class _TracingPlugin(WorkerPlugin):
    """Profiles are left with the scheduler, which outlives the workers."""

    def __init__(self, options: dict[str, Any]) -> None:
        self.name, self.options = f"whichloop-{uuid.uuid4().hex}", options

    async def setup(self, worker: Any) -> None:
        if self.name not in _traces:
            _traces[self.name] = Session(**self.options), set()
            _traces[self.name][0].start()
        _traces[self.name][1].add(worker.id)
        await self._leave(worker, None)  # which stays there if the worker is killed

    async def teardown(self, worker: Any) -> None:
        # A worker that is closing as the plugin is removed comes here twice, and either caller may
        # be cancelled. Both wait for the one task.
        key = self.name, worker.id
        if key not in _endings:
            _endings[key] = asyncio.ensure_future(self._end(worker))
            _endings[key].add_done_callback(lambda _: _endings.pop(key))
        await asyncio.shield(_endings[key])

    async def _end(self, worker: Any) -> None:
        session, workers = _traces.get(self.name, (None, set()))
        if session is None or worker.id not in workers:
            return
        workers.remove(worker.id)
        text = ""
        if not workers:
            del _traces[self.name]
            session.stop()
            await self._leave(worker, None, saving=True)
            text = await asyncio.to_thread(_saved, session, str(worker.name))
        await self._leave(worker, text)

    async def _leave(self, worker: Any, text: str | None, saving: bool = False) -> None:
        value = {"name": str(worker.name), "pid": os.getpid(), "profile": text, "saving": saving}
        await worker.scheduler.set_metadata(keys=[self.name, worker.id], value=value)


def _saved(session: Session, name: str) -> str:
    """It is measured here, since the client may be on another kind of machine."""
    stages = session.read()
    stages.data.roles = {str(os.getpid()): f"worker {name}"}
    return dumps(Profile(stages).data)


async def _take(name: str, dask_scheduler: Any) -> list[dict[str, Any]]:
    """What the workers left, once each has finished saving or has not begun to in time."""
    left = dask_scheduler.task_metadata.get(name, {})
    start = time.monotonic()
    while any(
        time.monotonic() - start < (_SAVE_SECONDS if each["saving"] else _ANSWER_SECONDS)
        for each in left.values()
        if each["profile"] is None
    ):
        await asyncio.sleep(0.05)
    return list(dask_scheduler.task_metadata.pop(name, {}).values())


def _join(left: list[dict[str, Any]]) -> Recorded:
    parts = []
    for each in left:
        if each["profile"]:
            parts.append(loads(each["profile"], f"the profile of worker {each['name']}"))
            # A pid alone could recur on another host.
            relabel(parts[-1], f"{each['pid']} (worker {each['name']})")
    notes = [lost_worker(each["name"]) for each in left if each["profile"] is None]
    if not parts:
        with trace(sample=False) as nothing:
            pass
        return replace(nothing.data, notes=[*notes, "no worker was traced"])
    data = merge(parts)
    return replace(data, notes=[*data.notes, *notes])
