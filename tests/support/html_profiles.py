"""Profiles with stacks and known figures, for the tests of the HTML."""

from dataclasses import replace

from fronts import made_up, row
from whichloop.model.places import Frame, Site
from whichloop.model.samples import Sample

MAIN = Frame(Site("/src/model.py", 20, "main", source="    step(x)"), "main")
SOLVE = Frame(
    Site("/env/site-packages/lib/core/base.py", 7, "solve", source="return _solve(a)"),
    "lib.solve",
    "library",
)
HELP = Frame(replace(SOLVE.site, line=90, function="_check"), "lib._check", "library")


def step(line, source):
    return Frame(Site("/src/model.py", line, "step", source=source), "step")


def sampled(solve_ms=400.0, program="model.py"):
    """1000 ms: 400 native, 250 scalar, 150 vector, 100 BLAS, 60 Python and 40 waiting."""
    sources = ["y = np.log(x)", "z = y + 1", "w = z @ z", "lib.solve(w)", "sleep(0.04)"]
    log, add, product, solve, sleep = (step(n, text) for n, text in enumerate(sources, 2))
    worker = {"process": "2", "thread": "loader"}
    loops = [
        row("log", 250.0, line=2, source=sources[0], ran="scalar", region="epoch 10"),
        row("add", 150.0, line=3, source=sources[1], region="epoch 2"),
        row("matmul", 100.0, line=4, source=sources[2], blas="dgemm", **worker),
    ]
    for each in loops:
        each.library_site = each.site
    data = made_up(*loops).data
    main = {"process": "1", "thread": "MainThread"}
    inside = main | {"call": "lib.solve"}
    native = {"library": "lib._core", "symbol": "factorize"}
    data.samples = [
        Sample((MAIN, log), "op", 250.0, 250, 0, region="epoch 10", **main),
        Sample((MAIN, add), "op", 150.0, 150, 1, region="epoch 2", **main),
        Sample((MAIN, product), "op", 100.0, 100, 2, **worker),
        Sample((MAIN, solve, SOLVE), "native", solve_ms, 400, **native, **inside),
        Sample((MAIN, solve, SOLVE), "python", 50.0, 50, **inside),
        Sample((MAIN, solve, SOLVE, HELP), "python", 10.0, 10, **inside),
        Sample((MAIN, sleep), "waiting", 40.0, 40, **main),
    ]
    data.wall_ms, data.unsampled_ms, data.program = 600.0 + solve_ms, 0.0, program
    data.roles = {"1": "main", "2": "ForkPoolWorker-1"}
    data.sources = {"/src/model.py": {1: "def step(x):"}}
    return data
