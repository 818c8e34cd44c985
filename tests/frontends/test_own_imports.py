"""whichloop's imports and the program's never take each other's modules."""

import pytest

import whichloop.model
from fronts import command, python, write

NAMES = ["tabulate", "jinja2", "json", "argparse", "pandas", "msgspec", "wcwidth", "shutil", "csv"]
TRACED = """
    import numpy as np, whichloop
    with whichloop.trace() as profile:
        np.sin(np.ones(9))
    assert "sin" in str(profile) and len(profile.to_frame()) > 1
    for name in ("p.html", "p.json", "p.csv"):
        profile.export(name)
    assert whichloop.load("p.json").loops
"""


@pytest.fixture
def folder(tmp_path):
    for name in NAMES:
        write(tmp_path / f"{name}.py", "print('ran', __name__); MINE = True")
    return tmp_path


@pytest.mark.parametrize("front", ["trace", "run"])
def test_only_the_program_runs_its_files_and_it_keeps_them(folder, front):
    before, after = NAMES[:3], NAMES[3:]
    program = f"""
    import {", ".join(before)}
    {TRACED if front == "trace" else "import numpy; numpy.sin(1.0)"}
    import {", ".join(NAMES)}
    assert {" and ".join(f"{name}.MINE" for name in NAMES)}
    """
    script = write(folder / "main.py", program)
    if front == "trace":
        done = python(script, cwd=folder)
    else:
        done = command("run", "-orun.html", "-orun.csv", "-orun.json", script, cwd=folder)
        assert "\nsin " in done.stderr
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [f"ran {name}" for name in before + after]


def test_a_package_has_no_attribute_that_is_no_module():
    assert not hasattr(whichloop.model, "cos") and not hasattr(whichloop, "cos")
