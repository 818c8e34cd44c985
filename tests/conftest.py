import os
import signal
import subprocess
import sys
import textwrap

import pytest
from hypothesis import settings

from whichloop import _recorder

# A shell's background job inherits an ignored SIGINT, and several tests press Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_hook_is_left():
    yield
    assert _recorder.patched_pointers() == 0


@pytest.fixture
def run_python(tmp_path):
    """Run a program in a fresh interpreter, and return its output. It must succeed."""

    def run(program, *options, **environment):
        script = tmp_path / "program.py"
        script.write_text(textwrap.dedent(program), encoding="utf-8")
        done = subprocess.run(
            [sys.executable, *options, str(script)],
            env=os.environ | environment,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
