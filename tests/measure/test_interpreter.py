import math
import os
import time

import pytest

from whichloop.measure import interpreter


def test_calls_run_in_one_other_process():
    assert interpreter.call(os.getpid) == interpreter.call(os.getpid) != os.getpid()


def test_an_exception_is_reported_and_the_process_kept():
    process = interpreter.call(os.getpid)
    with pytest.raises(interpreter.WorkerError, match="ValueError"):
        interpreter.call(math.sqrt, -1)
    assert interpreter.call(os.getpid) == process


def test_printing_does_not_garble_the_answer():
    assert interpreter.call(os.write, 1, b"noise") == 5


def test_a_crash_and_a_time_out_are_survived():
    with pytest.raises(interpreter.WorkerError, match="crashed"):
        interpreter.call(os._exit, 1)
    with pytest.raises(interpreter.WorkerError, match="no answer"):
        interpreter.call(time.sleep, 60, timeout=0.05)
    assert interpreter.call(math.sqrt, 4) == 2


def test_an_idle_process_leaves_and_the_next_call_gets_another():
    process = interpreter.call(os.getpid)
    interpreter.call(exec, f"import {interpreter.__name__} as w; w._IDLE_SECONDS = 0.01", {})
    assert os.waitpid(process, 0)[0] == process
    assert interpreter.call(os.getpid) != process


def test_a_start_up_script_that_prints_is_tolerated(run_python, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("print('hello', flush=True)")
    program = "from whichloop.measure import interpreter; print(interpreter.call(abs, -3))"
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    assert run_python(program, PYTHONPATH=path).split() == ["hello", "3"]
