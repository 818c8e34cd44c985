"""A real cluster on loopback, in a process of its own."""

import pytest

import whichloop
from fronts import calls, python, write

pytest.importorskip("distributed")

PROGRAM = """
import os, signal
import numpy as np
from distributed import Client, LocalCluster
from whichloop.dask import trace_cluster

def work(count):
    for _ in range(count):
        np.arcsinh(1.0)
    return os.getpid()

def cluster(**options):
    return LocalCluster(
        host="127.0.0.1", protocol="tcp", threads_per_worker=1,
        dashboard_address="127.0.0.1:0", **options
    )

def on(worker, count):
    return client.submit(work, count, workers=[worker], pure=False).result()

if __name__ == "__main__":
    with cluster(n_workers=2) as workers, Client(workers) as client:
        on(0, 5)  # before the trace
        with trace_cluster(client) as profile:
            pids = [on(0, 10), on(1, 100)]
            workers.scale(3)
            client.wait_for_workers(3)
            pids.append(on(2, 1000))
            on(2, 1000)
            workers.workers[1].auto_restart = False
            client.retire_workers([0])  # Both are still on their way out as the trace ends.
            os.kill(pids[1], signal.SIGKILL)
        profile.save("processes.json")
        print(*pids)
    with cluster(n_workers=2, processes=False) as workers:
        with Client(workers) as client, trace_cluster() as profile:
            on(0, 10), on(1, 100)
        profile.save("threads.json")
"""


def test_workers_that_join_leave_die_or_share_a_process(tmp_path):
    done = python(write(tmp_path / "main.py", PROGRAM), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    retired, _, late = done.stdout.split()
    profile = whichloop.load(tmp_path / "processes.json")
    expected = {f"{retired} (worker 0)": 10, f"{late} (worker 2)": 2000}
    assert calls(profile, "arcsinh", by="process") == expected
    assert [note[:19] for note in profile.data.notes] == ["worker 1 was killed"]
    assert calls(whichloop.load(tmp_path / "threads.json"), "arcsinh") == {"arcsinh": 110}
