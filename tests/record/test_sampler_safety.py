"""The program cannot tell that it is sampled."""

import pytest

from platforms import needs

pytestmark = needs("Linux")

START = """
import os, signal, sys, threading, time, warnings
import whichloop
from whichloop import _recorder

def spin(seconds=0.05):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        sum(range(2000))

def spun(profile):
    return any(s.function == "spin" and s.kind != "waiting" for s in profile.data.samples)

def state():
    caught = [line for line in open("/proc/self/status") if line.startswith(("SigCgt", "Threads"))]
    return caught, sorted(os.listdir("/proc/self/fd"))

_recorder.tune_sampler(200_000)
"""

PROGRAMS = {
    "leaves no thread, handler or descriptor": """
with whichloop.trace():
    pass
before = state()
with whichloop.trace():
    spin()
    assert state()[1] == before[1]
assert state() == before
""",
    "the program's own profiling timer": """
ticks = []
signal.signal(signal.SIGPROF, lambda *_: ticks.append(1))
signal.setitimer(signal.ITIMER_PROF, 0.005, 0.005)
with whichloop.trace() as profile:
    spin(0.1)
signal.setitimer(signal.ITIMER_PROF, 0)
assert 2 <= len(ticks) and spun(profile)
""",
    "the program handles our signal": """
got = []
with whichloop.trace() as profile:
    time.sleep(0.01)
    assert signal.signal(signal.SIGURG, lambda *_: got.append(1)) == signal.SIG_DFL
    spin()
    os.kill(os.getpid(), signal.SIGURG)
os.kill(os.getpid(), signal.SIGURG)
assert got == [1, 1] and spun(profile)
""",
    "the program blocks all signals": """
with whichloop.trace() as profile:
    time.sleep(0.01)
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    spin()
    thread = threading.Thread(target=lambda: (spin(), print(*signal.sigpending(), end="")))
    thread.start(), thread.join()
    assert not signal.sigpending()
assert spun(profile)
""",
    "fork": """
warnings.simplefilter("error")
threads = lambda: int(state()[0][0].split()[1])
counts = []
os.register_at_fork(before=lambda: counts.append(threads()))
with whichloop.trace() as profile:
    for _ in range(3):
        time.sleep(0.005)
        if not (child := os.fork()):
            with whichloop.trace() as own:
                spin()
            os._exit("spin" not in list(own.to_frame("function").function))
        assert os.waitpid(child, 0)[1] == 0
    spin()
assert counts == [1] * 3 and spun(profile)
""",
    "exec": """
whichloop.trace().__enter__()
with whichloop.trace():
    spin()
    os.execv(sys.executable, [sys.executable, "-c", "sum(range(3_000_000))"])
""",
    "closing every descriptor": """
with whichloop.trace() as profile:
    time.sleep(0.02)
    os.closerange(3, 1000)
    spin()
    assert os.open(os.devnull, os.O_RDONLY) == 3
assert spun(profile)
""",
    "open at exit, with threads at work": """
kept = whichloop.trace()
kept.__enter__()
for _ in range(3):
    threading.Thread(target=spin, args=[100], daemon=True).start()
spin()
""",
    "faulthandler, coverage and greenlets": """
import coverage, faulthandler, greenlet
faulthandler.enable()
covering = coverage.Coverage(data_file=None, concurrency="greenlet")
covering.start()
def play():
    while True:
        spin(0.0005)
        greenlet.getcurrent().parent.switch()
with whichloop.trace() as profile:
    players = [greenlet.greenlet(play) for _ in range(5)]
    for player in players * 30:
        player.switch()
covering.stop()
assert spun(profile)
""",
    "frames that are made and torn down all the time": """
_recorder.tune_sampler(20_000)
def churn():
    end = time.thread_time() + 0.15
    while time.thread_time() < end:
        sorted((n for n in range(50)), key=lambda n: eval(compile(f"{n} + 1", "<sum>", "eval")))
with whichloop.trace() as profile:
    threads = [threading.Thread(target=churn) for _ in range(3)]
    [each.start() for each in threads], [each.join() for each in threads]
assert "churn" in profile.tree()
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_sampling_is_safe(name, run_python):
    assert run_python(START + PROGRAMS[name], OPENBLAS_NUM_THREADS="1") == ""


def test_a_program_is_sampled_before_it_imports_numpy(run_python):
    program = """
from whichloop.frontends.trace import trace_before_numpy
from whichloop.record.recording import attach_numpy
with trace_before_numpy() as profile:
    spin()
    assert "numpy" not in sys.modules
    attach_numpy()
    sys.modules["numpy"].arcsinh(1.0)
print(spun(profile), profile.loops[-1].op)
"""
    assert run_python(START + program) == "True arcsinh\n"
