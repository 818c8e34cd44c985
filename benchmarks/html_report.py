"""How long a report of 10,000 rows and 50,000 stacks takes to write, to open and to use.

Needs selenium, and Chromium with chromedriver or, with --firefox, Firefox with geckodriver.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from whichloop import Profile
from whichloop.model.data import EVENT, Loop, Machine, Recorded, Sides
from whichloop.model.limits import RING_SIZE
from whichloop.model.places import Frame, Site
from whichloop.model.samples import Sample

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "support"))
import html_page

ROWS, STACKS, DEPTH = 10_000, 50_000, 16
VIEWS = ("overview", "flame", "source", "loops", "tables", "timeline")
# Milliseconds from the start of the action until its frame has been painted.
PAINTED = """
    const [done, start] = [arguments[0], %s];
    %s;
    requestAnimationFrame(() => requestAnimationFrame(() => done(performance.now() - start)));
"""
TYPE = "box = document.querySelector('%s [type=search]'); box.value += 'f'; "
TYPE += "box.dispatchEvent(new Event('input'))"
ACTIONS = {
    "invert the flame graph": ("flame", "document.querySelector('[name=inverted]').click()"),
    "search the flame graph": ("flame", TYPE % "#graph"),
    "sort the lines by name": ("tables", "document.querySelector('#totals th button').click()"),
    "search the lines": ("tables", TYPE % "#totals"),
}


def large_profile() -> Recorded:
    """Each row has its own line of one file, all stacks differ, and the ring is full."""
    rng = random.Random(0)
    frames = []
    for n in range(ROWS):
        source = f"    y{n} = np.exp(x[:, {n}] * 0.5) + offset  # term {n}"
        site = Site("/src/model.py", n + 1, f"f{n // 50}", source=source)
        frames.append(Frame(site, str(site.function)))

    def stack(last: Frame) -> tuple[Frame, ...]:
        return (*(frames[rng.randrange(1 + level**2)] for level in range(DEPTH - 1)), last)

    loops, samples = [], []
    for n, frame in enumerate(frames):
        where = {"thread": f"thread {n % 4}", "process": "1", "region": f"epoch {n % 100}"}
        ms, ran = rng.paretovariate(1.2), rng.choice(["scalar", "simd256"])
        sites = {"site": frame.site, "library_site": frame.site}
        how = {"op": f"op{n % 200}", "dtypes": Sides(("float64",)), "ran": ran}
        loops.append(Loop(calls=7, self_ms=ms, **how, **sites, **where))
        samples.append(Sample(stack(frame), "op", ms, 1, n, **where))
        for _ in range(STACKS // ROWS - 1):
            samples.append(Sample(stack(frame), "native", 1.0, 1, None, "lib", f"s{n}", **where))
    events = np.zeros(RING_SIZE, EVENT)
    events["loop"] = np.arange(RING_SIZE) % ROWS
    events["start_ns"], events["duration_ns"] = np.arange(RING_SIZE) * 1000, 700
    wall = sum(each.ms for each in samples)
    machine = Machine("3.11", np.__version__, "0", "Linux", "x86_64", 2, "X86_V3")
    return Recorded(machine, loops, events, 0, wall, wall, 0, 0, samples=samples, unsampled_ms=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--firefox", action="store_true")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    start_browser = html_page.firefox if options.firefox else html_page.chromium
    with tempfile.TemporaryDirectory() as folder, start_browser() as driver:
        path, profile = Path(folder, "report.html"), Profile(large_profile())
        start = time.perf_counter()
        profile.to_html(path)
        print(f"written in {time.perf_counter() - start:.1f} s, {path.stat().st_size / 1e6:.1f} MB")
        driver.set_window_size(1280, 900)

        def timed(view: str, action: str) -> float:
            driver.get("about:blank")
            driver.get(f"{path.as_uri()}#{view}")
            opened = driver.execute_async_script(PAINTED % (0, ""))
            script = PAINTED % ("performance.now()", action)
            return driver.execute_async_script(script) if action else opened

        for name, case in ({f"open at {each}": (each, "") for each in VIEWS} | ACTIONS).items():
            times = [timed(*case) for _ in range(options.rounds)]
            print(f"{name:26}{statistics.median(times):6.0f} ms")


if __name__ == "__main__":
    main()
