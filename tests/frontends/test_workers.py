"""`whichloop run` counts every call of every kind of worker once."""

import textwrap

import pytest

import whichloop
from fronts import calls, command, write

PROGRAM = """
import concurrent.futures, multiprocessing, multiprocessing.pool, os, signal, sys, time
import numpy as np

fork = multiprocessing.get_context("fork")

def work(count):
    for _ in range(count):
        np.arcsinh(1.0)
    return os.getpid()

def work_then(count, ready, action):
    work(count)
    ready.set()
    action()

def started(count, action, **options):
    ready = fork.Event()
    worker = fork.Process(target=work_then, args=(count, ready, action), **options)
    worker.start()
    ready.wait()
    return worker

def idle():
    while True:
        time.sleep(0.01)

if __name__ == "__main__":
    work(7)
"""


def run(folder, main):
    main = textwrap.indent(textwrap.dedent(main), "    ")
    script = write(folder / "main.py", PROGRAM + main)
    temporary = folder / "temporary"
    temporary.mkdir()
    done = command("run", "-o", "run.json", script, cwd=folder, TMPDIR=str(temporary))
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    assert not list(temporary.glob("whichloop-*"))
    return done, whichloop.load(folder / "run.json")


POOLS = {
    **{
        method: f"with multiprocessing.get_context({method!r}).Pool(2) as pool:\n"
        "    pids = pool.map(work, counts)"
        for method in ("fork", "forkserver", "spawn")
    },
    "recycled": "with fork.Pool(1, maxtasksperchild=3) as pool:\n"
    "    pids = pool.map(work, counts, 1)",
    "futures": "with concurrent.futures.ProcessPoolExecutor(2) as pool:\n"
    "    pids = list(pool.map(work, counts))",
    "joblib": "from joblib import Parallel, delayed\n"
    "pids = Parallel(2)(delayed(work)(count) for count in counts)",
}


@pytest.mark.parametrize("kind", POOLS)
def test_counts_are_exact_for_each_process(kind, tmp_path):
    if kind == "joblib":
        pytest.importorskip("joblib")
    counts = [1000, 2000, 3000, 4000, 5000]
    done, profile = run(tmp_path, f"counts = {counts}\n{POOLS[kind]}\nprint(os.getpid(), *pids)")
    expected = {}
    for pid, count in zip(done.stdout.split(), [7, *counts], strict=True):
        expected[pid] = expected.get(pid, 0) + count
    assert len(expected) > 1
    assert calls(profile, "arcsinh", by="process") == expected
    assert profile.data.notes == []


def test_grandchildren_daemons_and_threads(tmp_path):
    _, profile = run(
        tmp_path,
        """
        started(10, lambda: started(100, int).join()).join()
        started(1000, idle, daemon=True)
        with multiprocessing.pool.ThreadPool(1) as pool:
            pool.map(work, [5])
        """,
    )
    assert sorted(calls(profile, "arcsinh", by="process").values()) == [10, 12, 100, 1000]


def test_a_killed_worker_is_reported_and_a_terminated_one_is_counted(tmp_path):
    done, profile = run(
        tmp_path,
        """
        killed, terminated = started(10, idle), started(100, idle)
        killed.kill(), terminated.terminate()
        killed.join(), terminated.join()
        print(killed.pid, killed.exitcode, terminated.exitcode)
        """,
    )
    pid, *exit_codes = done.stdout.split()
    assert exit_codes == ["-9", "-15"]
    assert f"Note: worker {pid} was killed" in done.stderr
    assert calls(profile, "arcsinh") == {"arcsinh": 107} and len(profile.data.notes) == 1


def test_a_worker_that_outlives_sigterm_is_counted_to_its_end(tmp_path):
    _, profile = run(
        tmp_path,
        """
        signal.signal(signal.SIGTERM, lambda *_: (work(100), sys.exit()))
        worker = started(10, idle)
        worker.terminate(), worker.join()
        """,
    )
    assert calls(profile, "arcsinh") == {"arcsinh": 117} and profile.data.notes == []
