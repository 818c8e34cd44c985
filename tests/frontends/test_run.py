"""`whichloop run` beside `python` itself."""

import os
import pty
import signal
import subprocess
import sys

import numpy as np
import pytest

import whichloop
from fronts import AWKWARD, calls, command, python, write
from platforms import needs

WITNESS = """
    import atexit, os, sys, threading
    print("numpy" in sys.modules, sys.argv, sys.path, sys.stdin.read(), __name__, __file__)
    print(__package__, __spec__ and __spec__.name, type(__loader__), sys.modules[__name__].__file__)
    import numpy as np
    atexit.register(lambda: print("at exit", np.sin(1.0)))
    threading.Timer(0.05, lambda: print("late thread", np.sin(1.0))).start()
    os.chdir("/")
"""


@pytest.mark.parametrize("program", [["app/__main__.py"], ["-m", "app"], ["app"]], ids=str)
def test_a_program_sees_what_it_would_under_python(program, tmp_path):
    (tmp_path / "app").mkdir()
    write(tmp_path / "app" / "__main__.py", WITNESS)
    arguments = [*program, "-o", "--", "--help", "-m", "a b"]
    plain = python(*arguments, cwd=tmp_path, stdin="input")
    traced = command("run", "-o", "run.json", *arguments, cwd=tmp_path, stdin="input")
    assert (traced.returncode, traced.stdout) == (0, plain.stdout), traced.stderr
    assert "Total OP Time" in traced.stderr and "\x1b" not in traced.stderr
    assert calls(whichloop.load(tmp_path / "run.json"), "sin") == {"sin": 2}


@pytest.mark.parametrize(
    "ending",
    [
        "sys.exit(3)",
        "sys.exit('a message')",
        "import broken",
        "signal.raise_signal(signal.SIGINT)",
        "sys.stderr.close(); sys.stdout.close()",
        "os.fork() and os.wait()",
    ],
)
def test_every_ending_is_reported_once(ending, tmp_path):
    write(tmp_path / "broken.py", "import warnings; warnings.warn('old', stacklevel=2); 1 / 0")
    script = write(tmp_path / "main.py", f"import os, signal, sys, numpy\nnumpy.sin(1.0)\n{ending}")
    plain, traced = python(script, cwd=tmp_path), command("run", script, cwd=tmp_path)
    assert traced.returncode == plain.returncode
    assert plain.stderr in traced.stderr or "fork" in ending  # whose warning has a pid
    assert traced.stderr.count("\nsin ") == 1


def test_only_libraries_imports_are_left_out_and_every_format_is_written(tmp_path):
    (libraries := tmp_path / "site-packages").mkdir()
    write(libraries / "slow.py", "import time, numpy; numpy.cos(1.0); time.sleep(0.3)")
    write(tmp_path / "own.py", "import slow, numpy; numpy.tan(1.0)")
    script = write(
        tmp_path / "main.py",
        f"""
        import time
        began = time.time_ns()
        import numpy as np, whichloop
        import own
        with whichloop.region({AWKWARD!r}):
            np.sin(1.0)
        print((time.time_ns() - began) / 1e6)
        """,
    )
    outputs = ["-orun.json", "-orun.html", "-orun.csv", "-orun.trace.json"]
    done = command(
        "run", "--by", "region,op", *outputs, script, cwd=tmp_path, PYTHONPATH=str(libraries)
    )
    assert AWKWARD in done.stderr
    data = whichloop.load(tmp_path / "run.json").data
    assert [loop.op for loop in data.loops] == ["tan", "sin"] and data.program == "main.py"
    assert data.left_out_ms >= 300 and data.wall_ms + data.left_out_ms >= float(done.stdout)
    starts = {"run.html": "<!doctype", "run.csv": '"region","op"', "run.trace.json": '{"traceEv'}
    for name, start in starts.items():
        assert (tmp_path / name).read_text("utf-8-sig").lstrip().startswith(start)


def test_a_script_that_edits_itself_keeps_its_text(tmp_path):
    program = "import numpy as np\nnp.sin(1.0)\nopen(__file__, 'w').write('1\\nnp.cos(1.0)')"
    command("run", "-qorun.json", write(tmp_path / "main.py", program), cwd=tmp_path)
    assert whichloop.load(tmp_path / "run.json").loops[0].site.source == "np.sin(1.0)"


@pytest.mark.parametrize("exact", [[], ["--exact"]], ids=str)
def test_accelerate_reaches_spawned_workers_and_waits_for_numpy(exact, tmp_path):
    script = write(
        tmp_path / "main.py",
        """
        import multiprocessing, sys
        assert "numpy" not in sys.modules
        import numpy as np

        def work():
            np.log(np.full(1000, 2.0))

        if __name__ == "__main__":
            work()
            multiprocessing.get_context("spawn").Process(target=work).start()
        """,
    )
    options = ["--accelerate", *exact, "--threads=2", "-orun.json"]
    done = command("run", *options, script, cwd=tmp_path)
    with whichloop.accelerate(exact=bool(exact), threads=2) as report, whichloop.trace() as here:
        np.log(np.full(1000, 2.0))
    assert done.returncode == 0 and report.target in done.stderr.rpartition("Advice")[2]
    (symbol,) = calls(here, "log", by="symbol")
    assert calls(whichloop.load(tmp_path / "run.json"), "log", by="symbol") == {symbol: 2}


@pytest.mark.parametrize("options", [[], ["--no-sample"]], ids=str)
@needs("Linux")
def test_a_program_without_numpy_is_sampled(options, tmp_path):
    program = "import time\nwhile time.thread_time() < 0.4: pass"
    command("run", "-qorun.json", *options, write(tmp_path / "main.py", program), cwd=tmp_path)
    lines = {each.site.line for each in whichloop.load(tmp_path / "run.json").data.samples}
    assert (2 in lines) == (not options)


def test_a_program_from_stdin_without_numpy(tmp_path):
    done = command("run", "-", "word", cwd=tmp_path, stdin="import sys; print(sys.argv)")
    assert (done.returncode, done.stdout) == (0, "['-', 'word']\n")
    assert "Total OP Time: 0.000 ms" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "needs a script"),
        (["absent.py"], "absent.py: No such file"),
        (["-o", "nowhere/run.json", "main.py"], "not a writable folder"),
        (["-o", "main.py", "main.py"], "must end in one of"),
        (["--by", "colour", "main.py"], "op, loop, line"),
        (["--exact", "main.py"], "go with --accelerate"),
        (["--ring-size", "99999999999", "main.py"], "from 1 to 16,777,216"),
    ],
)
def test_a_mistake_is_found_before_the_program_runs(arguments, cause, tmp_path):
    write(tmp_path / "main.py", "print('ran')")
    done = command("run", *arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr and "Traceback" not in done.stderr


def test_ctrl_c_on_a_terminal_shows_progress_and_keeps_the_workers_calls(tmp_path):
    script = write(
        tmp_path / "main.py",
        """
        import multiprocessing, time
        import numpy as np

        def work():
            np.sin(1.0)
            print("ready", flush=True)
            while True:
                time.sleep(0.01)

        worker = multiprocessing.get_context("fork").Process(target=work)
        worker.start()
        worker.join()
        """,
    )
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "whichloop", "run", "-qo", "run.json", script],
        cwd=tmp_path,
        env=os.environ | {"TERM": "xterm"},
        stdout=subprocess.PIPE,
        stderr=terminal,
        start_new_session=True,
    ) as process:
        assert process.stdout.readline() == b"ready\n"
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == -signal.SIGINT
    shown = os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    assert b"whichloop: naming loops..." in shown and shown.endswith(b"\r\x1b[K")
    assert calls(whichloop.load(tmp_path / "run.json"), "sin") == {"sin": 1}
