"""Start a trace, and label parts of it."""

from __future__ import annotations

from functools import partial

from whichloop import _recorder, resolve
from whichloop.profile import Profile
from whichloop.record.raw import read
from whichloop.record.recording import new_recording
from whichloop.resolve.pending import Resolved


def trace(
    *, observe: bool = False, ring_size: int = 65_536, max_rows: int = 32_768
) -> _recorder.Recording[Profile]:
    """Record every thread's NumPy ops during a `with` block, which yields the `Profile`.

    observe: watch the instructions that loops execute, in this process. It is slow, and gives
        `ran` and `via` for every op. Without it, ufunc loops are replayed in another process.
    ring_size: how many of the latest calls `Profile.events()` keeps. Totals count all calls.
    max_rows: how many combinations of loop, call site, region and thread are told apart. Calls
        beyond that are totalled in the "(overflow)" row.
    """
    return new_recording(_profile_of, observe, ring_size, max_rows)


def _profile_of(recording: _recorder.Recording[Profile]) -> Profile:
    return Profile(partial(_read, recording))


def _read(recording: _recorder.Recording[Profile]) -> Resolved:
    raw = read(recording)  # first, so that a snapshot's wall time leaves out the imports
    return resolve.recording.resolve(raw)
