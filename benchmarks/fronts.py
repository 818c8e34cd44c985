"""What `whichloop run` adds to a short script, and how saving, loading and rendering scale.

python benchmarks/fronts.py [run | STEP ...]
"""

import compileall
import gc
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from tabulate import tabulate

import whichloop

ROWS, RING = 10_000, 65_536
SCRIPT = """
import numpy as np
x = np.linspace(1, 2, 100_000)
print(np.sort(np.log(x) * 2 + np.sin(x)).sum(), x @ x)
"""
POOL = """
import multiprocessing, numpy as np
with multiprocessing.get_context("fork").Pool(2) as pool:
    pool.map(np.log, [np.ones(100_000)] * 8)
"""


def seconds(work: Callable[[], object]) -> float:
    gc.collect()  # or a step would pay for the garbage of the one before
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_run(folder: Path) -> None:
    def python(*arguments: str) -> float:
        words = [sys.executable, *arguments, str(folder / "script.py")]
        return seconds(lambda: subprocess.run(words, check=True, capture_output=True))

    rows = []
    for name, text in {"short script": SCRIPT, "pool of 2": POOL}.items():
        (folder / "script.py").write_text(text)
        pairs = [(python(), python("-m", "whichloop", "run")) for _ in range(5)]
        plain, traced = map(statistics.median, zip(*pairs, strict=True))
        rows.append([name, plain, traced, traced - plain, traced / plain])
    print(
        tabulate(rows, ["seconds, median of 5", "python", "run", "added", "ratio"], floatfmt=".3f")
    )


def record(scale: int) -> whichloop.Profile:
    """A real trace with a row for each line of a generated program, and a full ring."""
    lines = ["y = x + x", "y = np.log(x[:: -1].copy())", "y = m @ m", "y = x * i", "y = x.sum()"]
    # Five lines make six rows.
    body = "\n".join(lines * (ROWS // 6 + 1))
    with tempfile.NamedTemporaryFile("w", suffix=".py") as file:
        file.write(body)
        file.flush()
        code = compile(body, file.name, "exec")
        names = {"np": np, "x": np.ones(500), "m": np.ones((8, 8)), "i": np.arange(500)}
        for _ in range(10):
            exec(code, names)  # until Python has specialised it, which moves some call sites
        with whichloop.trace(ring_size=RING * scale, max_rows=2 * ROWS * scale) as profile:
            for number in range(7 * scale):
                with whichloop.region(f"part {number % scale}"):
                    exec(code, names)
        return whichloop.Profile(profile.data)  # named while the file is there


def compare(profile: whichloop.Profile) -> object:
    """Printing would show the lines only if much of the time happened to be outside ops."""
    comparison = whichloop.compare(profile, profile)
    return comparison.table("op", 15), comparison.table("line", 8), comparison.totals()


def time_steps(profile: whichloop.Profile, folder: Path) -> dict[str, float]:
    saved = folder / "run.json"
    steps: dict[str, Callable[[], object]] = {
        "save": lambda: profile.save(saved),
        "load": lambda: whichloop.load(saved),
        "print": lambda: str(profile),
        "HTML": lambda: profile.to_html(folder / "run.html"),
        "Chrome trace": lambda: profile.to_chrome_trace(folder / "run.trace.json"),
        "CSV by line and loop": lambda: profile.to_csv(folder / "run.csv", ["line", "loop"]),
        "merge": lambda: whichloop.merge([profile, profile]),
        "compare": lambda: compare(profile),
    }
    wanted = {name: step for name, step in steps.items() if name in (sys.argv[1:] or steps)}
    if "load" in wanted and "save" not in wanted:
        profile.save(saved)
    return {name: min(seconds(step), seconds(step)) for name, step in wanted.items()}


def main() -> None:
    compileall.compile_dir(whichloop.__path__[0], quiet=1)  # as an installer does
    with tempfile.TemporaryDirectory() as name:
        if "run" in (sys.argv[1:] or ["run"]):
            time_run(Path(name))
        if sys.argv[1:] == ["run"]:
            return
        headers, columns = ["seconds, best of 2"], []
        for scale in (1, 10):
            profile = record(scale)
            headers.append(f"{len(profile.loops):,} rows, {len(profile.data.events):,} events")
            columns.append(time_steps(profile, Path(name)))
    small, large = columns
    rows = [[step, small[step], large[step], large[step] / small[step]] for step in small]
    print("", tabulate(rows, [*headers, "growth"], floatfmt=".2f"), sep="\n")


if __name__ == "__main__":
    main()
