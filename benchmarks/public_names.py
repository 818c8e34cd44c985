"""Time each public name on a small program and on a large one."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from tabulate import tabulate

import whichloop


def program(lines: int, size: int, turns: int) -> Callable[[], None]:
    statements = [
        "np.tanh(x) * y",
        "x[y > 0.5].sum()",
        "np.sort(x[::2])",
        "x @ y",
        "x.astype('f4')",
    ]
    code = compile("\n".join(statements[i % 5] for i in range(lines)), "program.py", "exec")
    x, y = np.random.default_rng(7).random((2, size))

    def run() -> None:
        for _ in range(turns):
            exec(code, {"np": np, "x": x, "y": y})

    return run


def milliseconds(work: Callable[[], None], folder: Path) -> dict[str, float]:
    """Each step runs once, as for a user; the small program's also pay for imports."""
    times = {}

    def timed(name: str, step: Callable[[], object]) -> None:
        start = time.perf_counter()
        step()
        times[name] = 1e3 * (time.perf_counter() - start)

    def within(context: Callable[[], object]) -> object:
        with context() as entered:  # type: ignore[attr-defined]
            work()
        return entered

    profiles = []
    timed("the program", work)
    timed("trace", lambda: profiles.append(within(whichloop.trace)))
    profile, file = profiles[0], folder / "profile"
    for name, step in {
        "first read": lambda: profile.wall_ms,
        "print": lambda: str(profile),
        "table": lambda: profile.table(["line", "loop"]),
        "to_frame": lambda: profile.to_frame(["line", "loop"]),
        "events": profile.events,
        "advice": profile.advice,
        "fusion": profile.fusion,
        "to_html": lambda: profile.to_html(file),
        "to_chrome_trace": lambda: profile.to_chrome_trace(file),
        "to_csv": lambda: profile.to_csv(file, "line"),
        "save": lambda: profile.save(file),
        "load": lambda: whichloop.load(file),
        "merge": lambda: whichloop.merge([profile, profile]),
        "compare": lambda: str(whichloop.compare(profile, profile)),
        "region": lambda: within(lambda: whichloop.region("name")),
        "accelerate": lambda: within(whichloop.accelerate),
        "loops_of": lambda: whichloop.loops_of(work),
        "features": whichloop.features,
        "targets": whichloop.targets,
    }.items():
        timed(name, step)
    return times


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small = milliseconds(program(5, 37, 3), Path(folder))
        large = milliseconds(program(1500, 3001, 30), Path(folder))
    rows = [[name, small[name], large[name]] for name in small]
    print(tabulate(rows, ["ms", "24 calls", "90,000 calls, 1,500 lines"], floatfmt=".1f"))


if __name__ == "__main__":
    main()
