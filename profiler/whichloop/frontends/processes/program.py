"""One profile of this process and all its workers."""

from __future__ import annotations

import multiprocessing
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whichloop.frontends.processes.workers import Follower

if TYPE_CHECKING:
    from whichloop.profile import Profile

_LONGEST_FOLDER = 60  # a socket's whole path has to fit in about 100 bytes


class ProgramTrace:
    """Traces from its creation until `finish`, with the options of `trace`."""

    def __init__(self, **options: Any) -> None:
        chosen = tempfile.tempdir
        fits = len(os.fsencode(tempfile.gettempdir())) <= _LONGEST_FOLDER
        self._folder = Path(tempfile.mkdtemp(prefix="whichloop-", dir=None if fits else "/tmp"))
        tempfile.tempdir = chosen  # the program may yet set TMPDIR
        self._older_workers = len(multiprocessing.active_children())
        self._follower = Follower(str(self._folder), options)
        self._patches = self._follower.install()
        self._follower.session.start()

    def stop(self) -> None:
        self._follower.session.stop()
        self._patches.close()

    def finish(self, say: Callable[[str], object] = lambda text: None) -> Profile:
        """Stop, and gather the workers' profiles. `say` is told what is being done."""
        self.stop()
        try:
            say("naming loops")
            if self._follower.session.profile is not None:
                from whichloop.measure import interpreter

                interpreter.start()  # the replay interpreter starts while the rest is imported
            from whichloop.profile import load, merge

            parts = [self._follower.session.read()]
            say("waiting for workers")
            self._follower.ask(each.stem for each in self._folder.glob("*.socket"))
            files = sorted(self._folder.glob("*.json"))
            lost = []
            for number, file in enumerate(files, 1):
                say(f"reading worker {number} of {len(files)}")
                if not (size := file.stat().st_size):
                    lost.append(file.name.partition("-")[0])
                elif (part := load(file, max_bytes=size)).loops:
                    parts.append(part)
        finally:
            shutil.rmtree(self._folder, ignore_errors=True)
        profile = merge(parts) if len(parts) > 1 else parts[0]
        profile.data.notes += map(lost_worker, lost)
        if self._older_workers:
            count = self._older_workers
            profile.data.notes.append(f"workers that were already running ({count}) are not traced")
        return profile


def lost_worker(name: str) -> str:
    return f"worker {name} was killed before it could report, so its calls are missing"
