"""Start a trace."""

from __future__ import annotations

from functools import partial

from whichloop import _recorder, record, resolve
from whichloop.frontends._endings import Bracketed
from whichloop.frontends.children import ChildrenTime, unseen_work
from whichloop.model.limits import RING_SIZE, ROWS
from whichloop.profile import Profile
from whichloop.record.recording import attach_numpy, new_recording
from whichloop.resolve.pending import Resolved


def trace(
    *, observe: bool = False, sample: bool = True, ring_size: int = RING_SIZE, max_rows: int = ROWS
) -> Bracketed[Profile]:
    """Record where every thread's time goes during a `with` block, which yields the `Profile`.

    observe: watch the instructions that loops execute, in this process. It is slow, and gives
        `ran` and `via` for every op. Without it, ufunc loops are replayed in another process.
    sample: find the time outside ops too: other compiled code, Python and waiting.
    ring_size: how many of the latest calls `Profile.events()` keeps. Totals count all calls.
    max_rows: how many combinations of loop, call site, region and thread are told apart. Calls
        beyond that are totalled by op alone.
    """
    attach_numpy()
    return trace_before_numpy(
        observe=observe, sample=sample, ring_size=ring_size, max_rows=max_rows
    )


def trace_before_numpy(
    *, observe: bool = False, sample: bool = True, ring_size: int = RING_SIZE, max_rows: int = ROWS
) -> Bracketed[Profile]:
    """The same without importing NumPy. Ops are recorded once `attach_numpy` has been called."""
    children = ChildrenTime()
    recording = new_recording(partial(_profile_of, children), observe, ring_size, max_rows, sample)
    return Bracketed(recording, children.start, children.stop)


def _profile_of(children: ChildrenTime, recording: _recorder.Recording[Profile]) -> Profile:
    return Profile(partial(_read, children, recording))


def _read(children: ChildrenTime, recording: _recorder.Recording[Profile]) -> Resolved:
    fields = recording.read()  # first, so that a snapshot's wall time leaves out the imports
    raw = record.raw.read(fields)
    stages: Resolved = resolve.recording.resolve(raw)
    remedy = "`whichloop run` follows workers, and with --subprocesses other Python programs"
    stages.data.notes += unseen_work(children.ms, stages.data.wall_ms, remedy)
    return stages
