"""Each front end that gathers other processes' profiles keeps their time outside ops."""

import pytest

import whichloop
from fronts import command, python, write
from platforms import needs

pytestmark = needs("Linux")

WORK = """
import time

def count():
    end = time.thread_time() + 0.1
    while time.thread_time() < end:
        [number * number for number in range(10_000)]
"""
POOL = """
if __name__ == "__main__":
    import multiprocessing
    with multiprocessing.get_context("{}").Pool(1) as pool:
        pool.apply(count)
"""
DASK = """
if __name__ == "__main__":
    from distributed import Client
    from whichloop.dask import trace_cluster
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "n_workers": 1}
    with Client(**options) as client, trace_cluster(client) as profile:
        client.submit(count).result()
    profile.save("run.json")
"""


def counting_ms(done, folder):
    assert done.returncode == 0, done.stdout + done.stderr
    frame = whichloop.load(folder / "run.json").to_frame("function")
    return frame[frame.function.str.startswith("count", na=False)].python_ms.sum()


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers(tmp_path, method):
    script = write(tmp_path / "main.py", WORK + POOL.format(method))
    assert counting_ms(command("run", "-o", "run.json", script, cwd=tmp_path), tmp_path) > 0


def test_dask(tmp_path):
    pytest.importorskip("distributed")
    assert counting_ms(python(write(tmp_path / "main.py", WORK + DASK), cwd=tmp_path), tmp_path) > 0


@pytest.mark.parametrize("options", [[], ["-p", "xdist.plugin", "-n", "1"]], ids=["alone", "xdist"])
def test_pytest(tmp_path, options):
    script = write(tmp_path / "test_it.py", WORK + "\ndef test_it():\n    count()\n")
    options = ["-p", "whichloop.pytest_plugin", "--whichloop-output=run.json", *options]
    done = python(
        "-m", "pytest", *options, script, cwd=tmp_path, PYTEST_DISABLE_PLUGIN_AUTOLOAD="1"
    )
    assert counting_ms(done, tmp_path) > 0 and "test_it.py:7" in done.stdout


def test_a_sample_during_the_import_of_numpy_takes_no_later_time(tmp_path):
    """At this rate, one is sure to fall in the calibration that follows that import."""
    program = """
from whichloop._recorder import tune_sampler
tune_sampler(period_ns=100_000)
sum(range(2_000_000))
import numpy
tune_sampler()
count()
"""
    script = write(tmp_path / "main.py", WORK + program)
    counted_ms = counting_ms(command("run", "-qorun.json", script, cwd=tmp_path), tmp_path)
    samples = whichloop.load(tmp_path / "run.json").data.samples
    importing = [each for each in samples if each.site.source == "import numpy"]
    assert sum(each.ms - each.descheduled_ms for each in importing) < counted_ms / 4
