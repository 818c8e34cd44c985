"""Every example in the README and the docs runs. Those that call make are what .ci/run runs."""

import re
import runpy
import shlex
from importlib.metadata import entry_points
from pathlib import Path

import pytest

import whichloop
from fronts import command, python, write
from platforms import needs

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
LANGUAGES = ("python", "ipython", "cython", "sh")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("whichloop ")]


def pages_with(examples):
    return pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda p: p.name)


@pages_with(lambda page: True)
def test_links_lead_somewhere_and_no_kind_of_block_is_missed(page):
    text = page.read_text("utf-8")
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for file, anchor in re.findall(r"\]\(([\w/.-]*)#([^)]+)\)", text):
        titles = re.findall(
            r"^#+ (.*)", (page.parent / file if file else page).read_text("utf-8"), re.M
        )
        assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in titles]
    assert set(re.findall(r"^```(\w+)", text, re.M)) <= {*LANGUAGES, "text"}


@pages_with(lambda page: blocks(page, "python"))
def test_python_examples(page, tmp_path):
    program = "\n".join(blocks(page, "python"))
    script = write(tmp_path / "test_example.py", program)
    if "def test_" in program:
        loaded = any("whichloop" in each.value for each in entry_points(group="pytest11"))
        plugin = [] if loaded else ["-p", "whichloop.pytest_plugin"]
        done = python("-m", "pytest", *plugin, script, cwd=tmp_path)
    else:
        done = python(script, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


@pages_with(commands)
def test_commands(page, tmp_path):
    for script in ("train.py", "benchmark.py", "script.py"):
        write(tmp_path / script, "import numpy as np; np.zeros(1)")
    command("run", "-q", "-o", "baseline.json", "benchmark.py", cwd=tmp_path)
    for arguments in commands(page):
        done = command(*arguments, cwd=tmp_path)
        # A busy machine can fail a comparison of times, which the command reports with status 1.
        assert done.returncode in ((0, 1) if "--fail-on-slowdown" in arguments else (0,)), done
        assert "Traceback" not in done.stderr


@pages_with(lambda page: blocks(page, "ipython"))
def test_notebook_cells(page, run_python):
    cells = ["import numpy as np; x = np.ones(9)", "%load_ext whichloop", *blocks(page, "ipython")]
    program = f"""
        from IPython import InteractiveShell
        for cell in {cells!r}:
            InteractiveShell.instance().run_cell(cell).raise_error()
    """
    assert "Total OP Time" in run_python(program, IPYTHONDIR=".")


@pages_with(lambda page: blocks(page, "cython"))
def test_cython_examples(page, tmp_path):
    source = write(tmp_path / "example.pyx", "\n".join(blocks(page, "cython")))
    include = Path(whichloop.__file__).parents[1]
    done = python("-m", "cython", "-3", "-I", include, source, cwd=tmp_path)
    assert done.returncode == 0, done.stderr


@needs("Linux")
def test_the_demo_names_pandas_and_scipy(capsys):
    runpy.run_path(str(ROOT / "examples/survey.py"), run_name="__main__")
    report = capsys.readouterr().out
    assert "readings.apply(" in report and "ndimage.median_filter(" in report
    assert max(map(len, report.splitlines())) <= 100


def test_the_decoder_prints_its_table(capsys):
    runpy.run_path(str(ROOT / "examples/decoder.py"), run_name="__main__")
    lines = capsys.readouterr().out.splitlines()
    assert {"matmul", "exp", "log", "where"} <= {line.partition(" ")[0] for line in lines}
    assert max(map(len, lines)) <= 100
