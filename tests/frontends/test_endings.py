"""However a program ends, `whichloop run` leaves its profile and ends as `python` does."""

import pytest

import whichloop
from fronts import calls, command, python, write

PROGRAM = """
import os, signal, subprocess, sys, threading, time
import numpy as np

def soon(name):
    subprocess.Popen(["sh", "-c", f"sleep 0.2; kill -s {name} {os.getpid()}"])

def in_thread(work):
    thread = threading.Thread(target=work)
    thread.start()
    thread.join()

def handle_once(number, frame):
    print("handled", flush=True)
    signal.signal(number, signal.SIG_DFL)
    os.kill(os.getpid(), number)

np.sin(1.0)
print([signal.getsignal(each) for each in (signal.SIGTERM, signal.SIGHUP)], flush=True)
print("in the buffer")
"""

ENDINGS = {
    "SIGTERM": "os.kill(os.getpid(), signal.SIGTERM); print('went on', flush=True)",
    "SIGHUP in a wait": "soon('HUP'); time.sleep(100)",
    "SIGUSR1 with the GIL held": "soon('USR1'); sum(range(10**13))",
    "SIGUSR2 in an op": "soon('USR2'); np.broadcast_to(1.0, (10**6, 10**7)).sum()",
    "a thread has the GIL": "soon('TERM'); in_thread(lambda: sum(range(10**13)))",
    "SIGALRM": "signal.setitimer(signal.ITIMER_REAL, 0.05); in_thread(lambda: time.sleep(100))",
    "own handler": "signal.signal(signal.SIGTERM, handle_once); signal.raise_signal(15)",
    "ignored": "signal.signal(signal.SIGHUP, signal.SIG_IGN); signal.raise_signal(signal.SIGHUP)",
    "leftover alarm": "signal.setitimer(signal.ITIMER_REAL, 0.25)",
    "_exit": "os.fork() or os._exit(0); os.wait(); os._exit(7)",
    "_exit in a thread": "in_thread(lambda: os._exit(3))",
    "exec": "os.execlp('sh', 'sh', '-c', 'echo replaced; exit 5')",
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_profile_and_the_status_are_kept(ending, tmp_path):
    script = write(tmp_path / "main.py", PROGRAM + ENDINGS[ending])
    (temporary := tmp_path / "temporary").mkdir()
    options = {"cwd": tmp_path, "TMPDIR": str(temporary), "PYTHONUNBUFFERED": ""}
    plain, traced = python(script, **options), command("run", "-orun.json", script, **options)
    status = 0 if ending == "leftover alarm" else plain.returncode  # a slow python would meet it
    assert (traced.returncode, traced.stdout) == (status, plain.stdout), traced.stderr
    assert traced.stderr.count("Total OP Time") == 1 and not list(temporary.iterdir())
    assert calls(whichloop.load(tmp_path / "run.json"), "sin") == {"sin": 1}


@pytest.mark.parametrize("closing", ["os.close(2)", "os.closerange(2, 1024)"])
def test_the_report_stays_out_of_a_file_that_took_descriptor_2(closing, tmp_path):
    program = f"import os\n{closing}\nfile = open('data.txt', 'w')\nprint(file.fileno())"
    done = command("run", write(tmp_path / "main.py", program), cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "2\n")
    assert (tmp_path / "data.txt").read_text() == ""
    assert ("Total OP Time" in done.stderr) == (closing == "os.close(2)")
