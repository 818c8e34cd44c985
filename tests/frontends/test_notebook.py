"""The magics and rich display, in a real kernel."""

import html
import textwrap

import pytest

from fronts import AWKWARD
from platforms import needs


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    pytest.importorskip("ipykernel")
    from jupyter_client import KernelManager

    folder = tmp_path_factory.mktemp("kernel")
    manager = KernelManager(ip="127.0.0.1", connection_file=str(folder / "kernel.json"))
    manager.start_kernel(cwd=folder, extra_arguments=["--HistoryManager.enabled=False"])
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(60)

    def run(cell):
        """The cell's outputs, by their kind."""
        messages = []
        client.execute_interactive(
            textwrap.dedent(cell).lstrip(), output_hook=messages.append, timeout=60
        )
        return {each["msg_type"]: each["content"].get("data", each["content"]) for each in messages}

    assert "error" not in run("%load_ext whichloop\nimport numpy as np, whichloop\nx = np.ones(9)")
    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_a_cell_runs_as_usual_and_shows_its_profile(run):
    shown = run(f"""
        %%whichloop profile
        with whichloop.region({AWKWARD!r}):
            y = np.log(x)
        y + 1
    """)
    assert shown["execute_result"]["text/plain"].startswith("array([1., 1.,")
    assert "Total OP Time" in shown["display_data"]["text/plain"]
    page = shown["display_data"]["text/html"]
    assert "<td>log</td>" in page and AWKWARD in html.unescape(page) and "<b>" not in page
    kept = run("len(y), [(x.op, x.line, x.site.expression) for x in profile.loops]")
    expected = (9, [("log", 2, "np.log(x)"), ("add", 3, "y + 1")])
    assert kept["execute_result"]["text/plain"] == repr(expected)


def test_a_failing_cell_shows_both_the_profile_and_the_error(run):
    shown = run("%%whichloop --by line,op\nnp.exp(x)\n1 / 0")
    assert shown["error"]["ename"] == "ZeroDivisionError" and " exp " in shown["stream"]["text"]
    hooks = run("whichloop._recorder.patched_pointers()")
    assert hooks["execute_result"]["text/plain"] == "0"


def test_workers_are_followed_and_older_ones_are_noted(run):
    run("import multiprocessing")
    first = run("""
        %%whichloop profile
        pool = multiprocessing.get_context("fork").Pool(1)
        pool.map(np.cos, [x] * 3);
    """)
    assert "<td>cos</td>" in first["display_data"]["text/html"]
    second = run("%%whichloop\npool.map(np.cos, [x] * 3)\npool.terminate()")
    assert "already running (1) are not traced" in second["display_data"]["text/plain"]


def test_the_line_magic_and_a_wrong_option(run):
    assert "<td>sin</td>" in run("%whichloop np.sin(x[-2:] - 1)")["display_data"]["text/html"]
    assert "op, loop, line" in run("%%whichloop --by colour\nx")["stream"]["text"]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("with whichloop.trace() as p: np.log(x)\nwhichloop.compare(p, p)", ">1.00x</td>"),
        ("whichloop.loops_of(np.log, x)", "<th>signature</th><td>float64-&gt;float64</td>"),
        ("whichloop.features()", ">✔ baseline</span>"),
    ],
)
def test_rich_display(run, cell, expected):
    assert expected in run(cell)["execute_result"]["text/html"]


def test_a_cell_can_be_accelerated_and_show_its_tree(run):
    shown = run("%%whichloop profile --accelerate --threads 2 --tree\nnp.log(np.ones(999));")
    expected = run("print(profile.tree(), whichloop.kernels.current_target(), sep='|', end='')")
    assert all(part in shown["stream"]["text"] for part in expected["stream"]["text"].split("|"))
    assert "go with --accelerate" in run("%%whichloop --exact\nx")["stream"]["text"]


@needs("Linux")
def test_a_cells_python_is_on_its_line(run):
    shown = run("%%whichloop\nsmall = 1\nlarge = sum(n * n for n in range(2_000_000))")
    for form in shown["display_data"].values():
        assert "sum(n * n for n in" in html.unescape(form) and "Python" in form
