"""A profile is measured only when something needs it."""

import pytest

PROGRAM = """
import sys
import numpy as np, whichloop

started = []
def note(event, arguments):
    if event == "subprocess.Popen" and "whichloop" in str(arguments[1]):  # old NumPy runs lscpu
        started.append(event)
sys.addaudithook(note)
with whichloop.trace() as profile:
    np.log(np.arange(1.0, 1000))
{}
print(len(started))
"""


def test_totals_need_no_second_interpreter(run_python):
    reading = """
profile.wall_ms, profile.op_ms, profile.dropped_events, repr(profile)
profile.to_frame(["line", "op"]), whichloop.merge([profile, profile]).elapsed_ms
"""
    assert run_python(PROGRAM.format(reading)) == "0\n"


@pytest.mark.parametrize("source", ["profile", "whichloop.merge([profile])"])
def test_saving_measures(run_python, source):
    saving = f"{source}.save('p.json'); assert whichloop.load('p.json').data.machine.rates"
    assert run_python(PROGRAM.format(saving)) == "1\n"
