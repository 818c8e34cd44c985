"""More busy threads than cores, or threads that wait for the GIL."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.interpreted import interpreted
from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.places import Share, ms_of, own_ms
from whichloop.analysis.advice.recipes import Recipe, recipes_in
from whichloop.analysis.advice.run import Run
from whichloop.model.data import Loop, Recorded
from whichloop.model.samples import Sample
from whichloop.model.text import milliseconds

_THREADED_MS = 0.1  # A BLAS does a shorter call on the caller's thread alone.
_LEAST_OVERLAP = 1.2  # time summed over callers, over time by the clock
_MANY_THREADS = 6
_LEAST_GIL_SHARE = 0.2

one_thread_each = Recipe(
    name="one_thread_each",
    how="Give each caller its share of the cores. In a pool of processes, do so in each worker, or "
    "set OMP_NUM_THREADS=1 before Python starts.",
    before="list(pool.map(np.linalg.pinv, blocks))",
    after="""
        with threadpoolctl.threadpool_limits(1):
            result = list(pool.map(np.linalg.pinv, blocks))
    """,
    left=0.4,
    replaces=False,
)


def _oversubscribed(run: Run) -> Iterator[Finding]:
    data = run.data
    threaded = [
        number
        for number, each in enumerate(data.loops)
        if (each.blas_threads or 1) > 1 and each.self_ms > _THREADED_MS * (each.blas_calls or 1)
    ]
    helped = [each for each in data.samples if each.kind == "helper"]
    callers = {(data.loops[i].process, data.loops[i].thread) for i in threaded}
    callers |= {(each.process, each.thread) for each in helped if each.stack}
    each_has = max([data.loops[i].blas_threads or 1 for i in threaded] or [data.machine.cores])
    rows = {id(run.row_of[i]) for i in threaded}
    libraries = {each.library for each in helped}
    shares = [
        each
        for each in run.shares
        if (
            id(each.part) in rows if isinstance(each.part, Loop) else each.part.library in libraries
        )
    ]
    waited_ms = sum(each.descheduled_ms for each in {id(s.part): s.part for s in shares}.values())
    side_by_side = ms_of(shares) + waited_ms > _LEAST_OVERLAP * data.elapsed_ms
    at_once = len(callers) if side_by_side else _most_at_once(data, threaded)
    if ms_of(shares) and each_has > 1 and at_once * each_has > data.machine.cores:
        main = max(shares, key=lambda each: each.ms).part
        who = f"{at_once} threads or processes each run" if at_once > 1 else "It runs"
        why = (
            f"{who} BLAS or OpenMP on up to {each_has} threads, on {data.machine.cores} cores. Its "
            f"threads spin while they wait for each other, and so take the cores from those at "
            "work."
        )
        # The callers' times add up, but the clock gains only once.
        left = 1 - (1 - one_thread_each.left) * min(data.elapsed_ms / ms_of(shares), 1)
        yield one_thread_each.finding(main.site, main.call or "BLAS", why, shares, left)


def _most_at_once(data: Recorded, rows: list[int]) -> int:
    """Of the threads that made these rows' calls, each from its first call to its last."""
    by_thread: dict[object, list[int]] = {}
    for number in rows:
        by_thread.setdefault((data.loops[number].process, data.loops[number].thread), []).append(
            number
        )
    changes = []
    for numbers in by_thread.values() if len(by_thread) > 1 else ():
        if len(own := data.events[np.isin(data.events["loop"], numbers)]):
            changes += [
                (own["start_ns"].min(), 1),
                ((own["start_ns"] + own["duration_ns"]).max(), -1),
            ]
    return max(accumulate(step for _, step in sorted(changes)), default=1)


processes = Recipe(
    name="processes",
    how="Run the tasks in processes, which do not share a GIL, or give them whole arrays to work "
    "on, during which NumPy releases it.",
    before="list(pool.map(task, items))",
    after="""
        with concurrent.futures.ProcessPoolExecutor() as pool:
            result = list(pool.map(task, items))
    """,
    left=0.3,
    assumes="tasks and results can be pickled, and that tasks share nothing that they change",
    exact=True,
    replaces=False,
)


def _gil(run: Run) -> Iterator[Finding]:
    waits = [
        Share(each, each.gil_ms, each.stack)
        for each in run.data.samples
        if each.gil_ms
        and each.kind == "waiting"
        and any(frame.owner == "user" for frame in each.stack)
    ]
    waits += [Share(row, row.gil_ms, ()) for row in run.rows if row.gil_ms]
    at_work = {(s.process, s.thread) for s in run.data.samples if s.kind in ("python", "op")}
    holders = interpreted(run.shares, run)
    in_python = ms_of(holders)
    is_contended = min(ms_of(waits), in_python) > _LEAST_GIL_SHARE * run.work_ms
    if is_contended and len(at_work) > 1 and run.data.machine.cores > 1:
        main = max(waits, key=lambda each: each.ms).part
        why = (
            f"Only one thread at a time can run Python. Beside {milliseconds(run.work_ms)} ms of "
            f"work, {len(at_work)} threads wait for the GIL."
        )
        # Each thread's wait counts, but the clock gains only what other cores can take over.
        gain_ms = in_python * (1 - 1 / min(len(at_work), run.data.machine.cores))
        left = max(1 - gain_ms / ms_of(waits), processes.left)
        finding = processes.finding(main.site, main.call or "Python", why, waits, left)
        finding.explains = [each.part for each in holders]
        yield finding


one_job = Recipe(
    name="one_job",
    how="Do so little work on one thread.",
    before="[forest.set_params(n_jobs=2).predict(batch) for batch in batches]",
    after="[forest.set_params(n_jobs=1).predict(batch) for batch in batches]",
    left=0.4,
)


def _brief_jobs(run: Run) -> Iterator[Finding]:
    """joblib starts a pool for each call, and looks for its results only now and then."""
    callers = [
        Share(each, own_ms(each), each.stack)
        for each in run.data.samples
        if each.kind in ("python", "native", "waiting")
        and any(frame.owner == "user" for frame in each.stack)
        and any(frame.name.startswith("joblib.Parallel") for frame in each.stack)
    ]
    own = {
        (each.part.process, each.part.thread) for each in callers if isinstance(each.part, Sample)
    }
    processes = {process for process, _ in own}
    jobs = [
        s for s in run.data.samples if s.process in processes and (s.process, s.thread) not in own
    ]
    threads = {(each.process, each.thread) for each in jobs}
    job_ms = sum(each.ms for each in jobs if each.kind in ("op", "native"))
    if len(threads) >= _MANY_THREADS and ms_of(callers) > 4 * job_ms:
        main = max(callers, key=lambda each: each.ms).part
        why = (
            f"It starts {len(threads)} threads in all, for {milliseconds(job_ms)} ms of compiled "
            f"work, and spends the rest in handing jobs over and waiting for them."
        )
        yield one_job.finding(main.site, main.call or "joblib", why, callers)


CAUSE = Cause("threads", [_oversubscribed, _gil, _brief_jobs, *recipes_in(globals())])
