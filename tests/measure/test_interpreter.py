import math
import os
import time

import pytest

from platforms import needs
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
    with pytest.raises(interpreter.WorkerError, match="timed out"):
        interpreter.call(time.sleep, 60, timeout=0.05)
    assert interpreter.call(math.sqrt, 4) == 2


def test_a_process_that_has_left_is_replaced():
    process = interpreter.call(os.getpid)
    interpreter.stop()
    assert interpreter.call(os.getpid) != process


def test_none_of_the_users_code_runs_in_it(run_python, tmp_path):
    extra = tmp_path / "extra"
    extra.mkdir()
    logging = "import os; open({!r}, 'a').write(f'{{os.getpid()}} ')".format(str(tmp_path / "log"))
    (extra / "sitecustomize.py").write_text(logging)
    program = f"""
        import os, sys
        from whichloop.measure import interpreter
        for name in ("selectors", "pickle", "msgspec", "ast", "usercustomize"):
            for folder in (".", "extra"):
                open(f"{{folder}}/{{name}}.py", "w").write({logging!r})
        path = interpreter.call(eval, "__import__('sys').path", {{}})
        assert not any(each == "" or each.startswith(os.getcwd()) for each in path), path
        print(os.getpid(), end=" ")
    """
    path = os.pathsep.join([str(extra), *filter(None, [os.environ.get("PYTHONPATH")])])
    assert run_python(program, PYTHONPATH=path) == (tmp_path / "log").read_text()


@needs("Linux")
def test_the_program_has_no_child_to_wait_for_or_to_hear_of(run_python):
    program = """
        import os, signal
        from whichloop.measure import interpreter
        heard = []
        signal.signal(signal.SIGCHLD, lambda *_: heard.append(1))
        interpreter.call(abs, -3)
        try:
            os.wait()
        except ChildProcessError:
            print("none", heard)
    """
    assert run_python(program) == "none []\n"


def test_a_file_that_took_over_its_descriptor_is_left_alone(run_python, tmp_path):
    program = """
        import os
        from whichloop.measure import interpreter
        interpreter.start()
        os.closerange(3, 100)
        files = [open(f"file{i}", "w") for i in range(5)]
        print(interpreter.call(abs, -3))
        for each in files:
            each.write("mine")
            each.close()
    """
    assert run_python(program) == "3\n"
    assert {each.read_text() for each in tmp_path.glob("file*")} == {"mine"}
