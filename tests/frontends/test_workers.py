"""`whichloop run` counts every call of every kind of worker once."""

import re
import subprocess
import sys
import textwrap
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import whichloop
from fronts import calls, command, write
from platforms import needs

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


def run(folder, main, *options):
    main = textwrap.indent(textwrap.dedent(main), "    ")
    script = write(folder / "main.py", PROGRAM + main)
    with TemporaryDirectory() as temporary:  # with a path that is short enough for a socket
        done = command("run", "-o", "run.json", *options, script, cwd=folder, TMPDIR=temporary)
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
        assert not list(Path(temporary).glob("whichloop-*"))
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
    assert profile.data.notes == [] and profile.elapsed_ms < profile.wall_ms
    roles = [profile.data.roles[pid] for pid in expected]
    assert roles[0] == "main" and all(
        re.fullmatch(r"\w+(Worker|Process)-\d+", r) for r in roles[1:]
    )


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


def test_bare_forks_however_they_end(tmp_path):
    _, profile = run(
        tmp_path,
        """
        endings = {10: sys.exit, 100: lambda: os._exit(0), 1000: lambda: os.execlp("true", "true")}
        for count, end in endings.items():
            if not os.fork():
                work(count), end()
            assert os.wait()[1] == 0
        """,
    )
    assert sorted(calls(profile, "arcsinh", by="process").values()) == [7, 10, 100, 1000]
    assert sorted(profile.data.roles.values()) == ["fork", "fork", "fork", "main"]


def test_terminate_stops_a_worker_that_never_returns_to_python(tmp_path):
    done, profile = run(
        tmp_path,
        """
        worker = started(10, lambda: sum(range(10**13)))
        time.sleep(0.1)
        worker.terminate(), worker.join()
        print(worker.exitcode)
        """,
    )
    assert done.stdout == "-15\n" and calls(profile, "arcsinh") == {"arcsinh": 17}


def test_terminate_stops_the_other_threads_of_a_worker_too(tmp_path):
    _, profile = run(
        tmp_path,
        """
        import threading
        def hog():
            while True:
                sum(range(10**7))
        worker = started(10, lambda: (threading.Thread(target=hog).start(), idle()))
        time.sleep(0.1)
        worker.terminate(), worker.join()
        """,
    )
    assert calls(profile, "arcsinh") == {"arcsinh": 17}


def test_a_worker_that_outlives_the_run_is_asked_for_its_totals(tmp_path):
    _, profile = run(
        tmp_path,
        """
        (ready, tell), (gate, _) = os.pipe(), os.pipe()
        if not os.fork():
            os.close(_), work(10), os.write(tell, b"."), os.read(gate, 1), os._exit(0)
        os.read(ready, 1)
        """,
    )
    assert calls(profile, "arcsinh") == {"arcsinh": 17} and profile.data.notes == []


def test_a_worker_that_cannot_write_still_works_and_the_cause_is_named(tmp_path):
    done, profile = run(
        tmp_path,
        """
        import resource
        worker = started(10, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
        worker.join()
        print(worker.exitcode)
        """,
    )
    assert done.stdout == "0\n" and "could not save its totals (File too" in profile.data.notes[0]


def test_workers_work_without_a_temporary_folder(tmp_path):
    done, profile = run(
        tmp_path,
        """
        import tempfile
        tempfile.tempdir = "absent"
        with fork.Pool(1) as pool:
            print(pool.map(abs, [-1]))
        """,
    )
    assert done.stdout == "[1]\n" and "workers are not traced" in profile.data.notes[0]


CHILD = """
import numpy as np, time
np.arcsinh(1.0)
while time.process_time() < 0.4:
    pass
"""


def test_a_worker_that_is_ended_as_it_starts_is_not_said_to_be_unseen(tmp_path):
    """Importing the program is the last step before a spawned worker's trace starts."""
    script = write(
        tmp_path / "main.py",
        """
        import multiprocessing, os
        import numpy

        if __name__ != "__main__":
            os._exit(0)
        worker = multiprocessing.get_context("spawn").Process(target=int)
        worker.start()
        worker.join()
        """,
    )
    assert command("run", "-o", "run.json", script, cwd=tmp_path).returncode == 0
    assert whichloop.load(tmp_path / "run.json").data.notes == []


def test_a_worker_that_only_imports_is_not_said_to_be_unseen(tmp_path):
    write(tmp_path / "child.py", "import jinja2, pytest, hypothesis")
    main = "import subprocess; subprocess.run([sys.executable, 'child.py'], check=True)"
    assert run(tmp_path, main, "--subprocesses")[1].data.notes == []


@pytest.mark.parametrize("options", [[], ["--subprocesses"]], ids=str)
def test_a_subprocess_is_followed_or_said_to_be_unseen(options, tmp_path):
    write(tmp_path / "child.py", CHILD)
    main = "import subprocess; subprocess.run([sys.executable, 'child.py'], check=True)"
    done, profile = run(tmp_path, main, *options)
    assert calls(profile, "arcsinh") == {"arcsinh": 7 + len(options)}
    assert ("child processes was not seen" in done.stderr) == (not options)
    assert ("child.py" in profile.data.roles.values()) == bool(options)


def test_ranks_of_a_launcher_are_merged_and_keep_their_own_sitecustomize(tmp_path):
    (tmp_path / "site").mkdir()
    write(tmp_path / "site" / "sitecustomize.py", "MINE = True")
    write(tmp_path / "rank.py", "import numpy, sitecustomize; numpy.sin(sitecustomize.MINE)")
    job = ["sh", "-c", 'for r in 0 1; do PMI_RANK=$r "$0" rank.py & done; wait; exit 4']
    arguments = ["--subprocesses", "-qorun.json", *job, sys.executable]
    done = command("run", *arguments, cwd=tmp_path, PYTHONPATH=str(tmp_path / "site"))
    assert (done.returncode, done.stderr) == (4, "")
    profile = whichloop.load(tmp_path / "run.json")
    ranks = [profile.data.roles[pid] for pid in calls(profile, "sin", by="process")]
    assert sorted(ranks) == ["rank 0", "rank 1"]


@pytest.mark.parametrize("still_running", [False, pytest.param(True, marks=needs("Linux"))])
def test_a_plain_trace_says_that_it_did_not_see_a_child(still_running):
    program = "import time\nwhile time.process_time() < 0.3: pass\nprint(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with whichloop.trace() as profile:
        child = subprocess.Popen([sys.executable, "-c", program], **pipes)
        child.stdout.readline()
        if not still_running:
            child.communicate(b"\n")
    with whichloop.trace() as later:
        if still_running:
            child.communicate(b"\n")
    assert "child processes was not seen" in profile.data.notes[0]
    assert not any(float(note.split()[0]) > 200 for note in later.data.notes)
