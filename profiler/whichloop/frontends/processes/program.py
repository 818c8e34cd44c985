"""One profile of this process and all its workers."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import whichloop
from whichloop.frontends import processes
from whichloop.frontends.children import ChildrenTime, unseen_work
from whichloop.frontends.processes import lifetime
from whichloop.frontends.processes.workers import Follower
from whichloop.model.imports import load, own_imports

if TYPE_CHECKING:
    from whichloop.frontends.processes.handover import Part
    from whichloop.profile import Profile
    from whichloop.resolve.pending import Resolved

# On a busy machine, a worker's start-up can take over twice the CPU time of the main process's.
_START_UP_MARGIN = 3


class Outcome(NamedTuple):
    profile: Profile
    acceleration: str | None  # the report of `accelerate`


class Totals(NamedTuple):
    """What the main process knows at its end. It pickles, so another interpreter can go on."""

    stages: Resolved
    acceleration: str | None
    folder: str | None
    children_ms: float
    follows_subprocesses: bool
    spawned: int
    start_up_ms: float  # of CPU time, which a spawned worker needs as well

    def gather(self, say: Callable[[str], object] = lambda text: None) -> Outcome:
        """Join the workers' totals, and remove their folder. `say` is told what is being done."""
        own, parts = self.stages.data, self._parts(say)
        followed_ms = sum(part.cpu_ms for part in parts)
        never_joined = self.spawned + sum(part.spawned for part in parts)
        followed_ms += never_joined * _START_UP_MARGIN * self.start_up_ms
        remedy = "`whichloop run --subprocesses` follows those that are Python programs"
        if self.follows_subprocesses:
            remedy = "only Python programs that can import whichloop are traced"
        own.notes += unseen_work(self.children_ms - followed_ms, own.wall_ms, remedy)
        stages = [p.stages for p in parts if p.stages and _has_rows(p.stages)]
        profile = whichloop.Profile(self.stages)
        if stages:
            profile = whichloop.merge([profile, *map(whichloop.Profile, stages)])
            load("whichloop.profile").resolved(profile).data.spans_ns = own.spans
        reports = filter(None, [self.acceleration, *(part.acceleration for part in parts)])
        return Outcome(profile, next(reports, None))

    def _parts(self, say: Callable[[str], object]) -> list[Part]:
        if not self.folder:
            return []
        say("waiting for workers")
        try:
            with own_imports:
                parts, notes = processes.handover.gather(self.folder)
        except OSError as error:
            parts, notes = [], [f"the workers' totals could not be read: {error.strerror}"]
        finally:
            load("shutil").rmtree(self.folder, ignore_errors=True)
        self.stages.data.notes += notes
        return parts  # type: ignore[no-any-return]


class ProgramTrace(Follower):
    """Traces from `start` until `totals`, with the options of `Session`.

    If a signal, `os._exit` or an exec comes first, `on_ending` gets the totals.
    """

    def __init__(
        self,
        options: dict[str, Any],
        on_ending: Callable[[Totals, lifetime.Ending], object] = lambda totals, _: totals.gather(),
        program: str | None = None,
        role: str = "main",
    ) -> None:
        super().__init__(None, options)
        self.deadline_seconds = 25.0  # schedulers commonly allow 30 before they kill a job
        self.on_fork: Callable[[], object] = int  # called in a forked child
        self._on_ending, self._program, self._role = on_ending, program, role
        self._main_pid = os.getpid()
        self._children = ChildrenTime()
        self._variables: dict[str, str | None] = {}
        self._notes: list[str] = []
        self.is_over = False

    @property
    def is_main(self) -> bool:
        """False in a forked child."""
        return os.getpid() == self._main_pid

    def start(self) -> None:
        multiprocessing = sys.modules.get("multiprocessing")
        if count := multiprocessing and len(multiprocessing.active_children()):
            self._notes.append(f"workers that were already running ({count}) are not traced")
        self._children.start()
        super().start()

    def follow_subprocesses(self) -> None:
        if folder := self.shared_folder():
            variables = processes.subprocesses.variables(folder, self.options)
            self._variables = {name: os.environ.get(name) for name in variables}
            os.environ.update(variables)

    def shared_folder(self) -> str | None:
        """It is made for the first worker, so that a program without any has none."""
        with lifetime.undisturbed():
            if self.folder is None and self.is_main and not self.is_over:
                tempfile = load("tempfile")
                chosen, self.folder = tempfile.tempdir, ""
                try:
                    self.folder = tempfile.mkdtemp(prefix="whichloop-")
                except OSError as error:
                    self._notes.append(f"workers are not traced, for want of a folder: {error}")
                tempfile.tempdir = chosen  # the program may yet set TMPDIR
        return self.folder

    def after_fork(self) -> None:
        self.deadline_seconds = Follower.deadline_seconds
        self.on_fork()
        super().after_fork()

    def before_ending(self, ending: lifetime.Ending) -> None:
        if not self.is_main:
            self.hand_over()
        elif not self.is_over:
            self._on_ending(self.totals(), ending)

    def totals(self) -> Totals:
        self.is_over = True
        self.stop()
        self._children.stop()
        for name, value in self._variables.items():
            os.environ.pop(name, None)
            os.environ.update({} if value is None else {name: value})
        session = self.session
        stages = session.read()
        stages.data.program, stages.data.roles = self._program, {str(os.getpid()): self._role}
        stages.data.notes += self._notes
        return Totals(
            stages,
            str(session.acceleration) if session.acceleration else None,
            self.folder,
            self._children.ms,
            bool(self._variables),
            self.spawned,
            session.start_up_ms,
        )

    def finish(self) -> Outcome:
        """For a caller that goes on afterwards."""
        try:
            with lifetime.undisturbed():
                return self.totals().gather()
        finally:
            lifetime.unwatch(self)


def _has_rows(stages: Resolved) -> bool:
    return bool(stages.data.loops or stages.data.samples or stages.data.notes)
