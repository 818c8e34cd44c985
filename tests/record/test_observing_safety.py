"""Observing borrows a signal. Each program here must end normally, with its effects made once."""

import os
import shutil
import subprocess
import sys

import pytest

from platforms import needs

pytestmark = needs("observer")

PRELUDE = """
        import faulthandler, os, signal, threading, time
        import numpy as np, whichloop
        x = np.ones(200_000)

        def caught():
            line = next(line for line in open("/proc/self/status") if line.startswith("SigCgt"))
            return bool(int(line.split()[1], 16) >> signal.SIGTRAP - 1 & 1)
"""


@pytest.fixture
def run(run_python):
    return lambda program, *options: run_python(PRELUDE + program, *options).split()


def test_an_in_place_op_on_a_memmap_happens_once(run):
    program = """
        mapped = np.memmap("data", "f8", "w+", shape=500_000)
        (loop,) = whichloop.loops_of(np.add, mapped, 1, out=mapped)
        with whichloop.trace() as profile:
            mapped += 1
        print(loop.evidence, profile.loops[0].evidence, *np.unique(np.fromfile("data")))
    """
    assert run(program) == ["observed", "replayed", "2.0"]


def test_threaded_blas_is_observed_after_a_fork(run):
    program = """
        a, b = np.ones((2, 400, 400))
        with whichloop.trace() as before:
            a @ b
        print(before.loops[0].blas, flush=True)  # The worker is running now.
        child = os.fork()
        with whichloop.trace(observe=True) as profile:
            product = a @ b
        with whichloop.trace() as plain:
            np.sqrt(x)
        ok = (product == 400).all() and profile.loops[0].ran and plain.loops[0].ran
        if not child:
            os._exit(0 if ok else 1)
        print(bool(ok), os.waitpid(child, 0)[1])
    """
    assert run(program) == ["dgemm", "True", "0"]


def test_busy_threads_are_unharmed_and_left_out(run):
    program = """
        import sys
        sys.setswitchinterval(1e-4)
        done, wrong = threading.Event(), []

        def work():
            while not done.is_set():
                wrong.extend([1] * int(np.sort(x * 2).sum() != 400_000))

        threads = [threading.Thread(target=work) for _ in range(3)]
        for thread in threads:
            thread.start()
        reports = [whichloop.loops_of(np.log, x) for _ in range(10)]
        seen = {(loop.op, loop.evidence) for report in reports for loop in report}
        done.set()
        for thread in threads:
            thread.join()
        print(*seen.pop(), len(seen), len(wrong), caught())
    """
    assert run(program) == ["log", "observed", "0", "0", "False"]


def test_with_sigtrap_blocked_the_report_says_why_and_replay_works(run):
    program = """
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTRAP])
        (loop,) = report = whichloop.loops_of(np.log, x)
        with whichloop.trace() as profile:
            np.log(x)
        features = whichloop.features()
        print(loop.evidence, "SIGTRAP is blocked" in str(report), profile.loops[0].evidence)
        print("observe" in features, "replay" in features, len(signal.sigpending()))
    """
    assert run(program) == ["none", "True", "replayed", "False", "True", "0"]


def test_the_programs_own_handlers_get_their_signals_and_no_others(run):
    program = """
        traps, alarms = [], []
        signal.signal(signal.SIGTRAP, lambda *_: traps.append(1))
        signal.signal(signal.SIGALRM, lambda *_: alarms.append(1))
        signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
        (loop,) = whichloop.loops_of(np.sin, x)
        signal.setitimer(signal.ITIMER_REAL, 0)
        print(loop.evidence, len(traps), bool(alarms))

        def send(_):
            time.sleep(0.05)  # by when ticks are rare, and so do not merge with this signal
            signal.raise_signal(signal.SIGTRAP)

        whichloop.loops_of(np.frompyfunc(send, 1, 1), [0])
        signal.raise_signal(signal.SIGTRAP)
        print(len(traps))
    """
    assert run(program) == ["observed", "0", "True", "2"]


def test_faulthandler_stays_quiet_and_in_place(run):
    program = """
        with open("dump", "w") as dump:
            faulthandler.register(signal.SIGTRAP, dump)
            (loop,) = whichloop.loops_of(np.log, x)
            quiet = not os.path.getsize("dump")
            signal.raise_signal(signal.SIGTRAP)
        print(loop.evidence, quiet, os.path.getsize("dump") > 0)
    """
    assert run(program, "-X", "faulthandler") == ["observed", "True", "True"]


def test_a_plain_trace_installs_no_handler_and_observing_leaves_none(run):
    program = """
        probe = np.frompyfunc(lambda _: caught(), 1, 1)
        for observe in (False, True):
            with whichloop.trace(observe=observe):
                print(probe([0])[0])
        print(caught())
    """
    assert run(program) == ["False", "True", "False"]


def test_a_trace_may_end_or_the_process_fork_inside_an_observed_op(run):
    program = """
        recording = whichloop.trace(observe=True)
        recording.__enter__()
        np.frompyfunc(lambda _: recording.__exit__(None, None, None), 1, 1)([0])
        print(caught(), flush=True)
        with whichloop.trace(observe=True):
            (child,) = np.frompyfunc(lambda _: os.fork(), 1, 1)([0])
            np.log(x)
        if not child:
            os._exit(caught())
        print(os.waitpid(child, 0)[1])
    """
    assert run(program) == ["False", "0"]


@pytest.mark.skipif(not shutil.which("gdb"), reason="needs gdb")
def test_under_gdb_the_program_runs_on_and_the_report_says_why():
    program = (
        "import numpy as np, whichloop; (loop,) = whichloop.loops_of(np.log, np.ones(99));"
        "print('RESULT', loop.evidence, loop.note)"
    )
    environment = dict(os.environ)
    preload = f"LD_PRELOAD={environment.pop('LD_PRELOAD', '')}"  # A sanitizer is not for gdb.
    command = ["gdb", "-nx", "-batch", "--readnever", "-ex", "run", "--args", "env", preload]
    command += [sys.executable, "-c", program]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=100)
    assert "RESULT none a debugger is attached" in done.stdout
    assert "exited normally" in done.stdout
