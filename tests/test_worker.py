import math
import os
import time

import pytest

from whichloop.naming import worker


def test_calls_run_in_one_other_process():
    assert worker.call(os.getpid) == worker.call(os.getpid) != os.getpid()


def test_an_exception_is_reported_and_the_process_kept():
    process = worker.call(os.getpid)
    with pytest.raises(worker.WorkerError, match="ValueError"):
        worker.call(math.sqrt, -1)
    assert worker.call(os.getpid) == process


def test_printing_does_not_garble_the_answer():
    assert worker.call(os.write, 1, b"noise") == 5


def test_a_crash_and_a_time_out_are_survived():
    with pytest.raises(worker.WorkerError, match="crashed"):
        worker.call(os._exit, 1)
    with pytest.raises(worker.WorkerError, match="no answer"):
        worker.call(time.sleep, 60, timeout=0.05)
    assert worker.call(math.sqrt, 4) == 2


def test_an_idle_process_leaves_and_the_next_call_gets_another():
    process = worker.call(os.getpid)
    worker.call(exec, f"import {worker.__name__} as w; w._IDLE_SECONDS = 0.01", {})
    assert os.waitpid(process, 0)[0] == process
    assert worker.call(os.getpid) != process


def test_a_start_up_script_that_prints_is_tolerated(run_python, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('hello', flush=True)")
    program = "from whichloop.naming import worker; print(worker.call(abs, -3))"
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    assert run_python(program, PYTHONPATH=path).split() == ["hello", "3"]
