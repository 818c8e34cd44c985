"""Trace other projects' array-heavy code: the slowdown, the share of native time that ops claim
according to perf, and the top ops beside an independent timing. It needs Linux and perf."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, signal, stats
from sklearn import decomposition, kernel_approximation, linear_model, mixture, neural_network
from tabulate import tabulate
from threadpoolctl import threadpool_limits
from timing import interleaved, slowdown

import whichloop
from whichloop import _recorder

Work = Callable[[], object]
NATIVE = ("/numpy", "blas", "libm.so")


def programs() -> dict[str, Work]:
    rng = np.random.default_rng(0)
    tall, wide, series = rng.random((100_000, 20)), rng.random((3000, 400)), rng.random(4_000_000)
    frame, labels = pd.DataFrame(rng.random((1_000_000, 8))), tall[:, 0] > 0.5
    gaussians = mixture.GaussianMixture(5, max_iter=5, init_params="random", random_state=0)
    network = neural_network.MLPClassifier((200,), max_iter=2, random_state=0)
    factors = decomposition.NMF(20, solver="mu", max_iter=60, random_state=0)
    return {
        "GaussianMixture": lambda: gaussians.fit(tall),
        "MLPClassifier": lambda: network.fit(tall, labels),
        "NMF": lambda: factors.fit(wide),
        "FastICA": lambda: decomposition.FastICA(max_iter=20, random_state=0).fit(tall),
        "RBFSampler": lambda: kernel_approximation.RBFSampler(random_state=0).fit_transform(tall),
        "scipy.stats": lambda: (
            stats.spearmanr(tall),
            stats.describe(tall),
            stats.norm.logpdf(tall),
        ),
        "scipy.linalg": lambda: (linalg.pinv(wide), linalg.expm(wide[:400] / 400)),
        "scipy.signal": lambda: (signal.detrend(series), signal.chirp(series, 1, 1, 9)),
        "pandas, standardise": lambda: ((frame - frame.mean()) / frame.std()).clip(-1, 1).cumsum(),
        "pandas, order": lambda: (frame.sort_values(0), frame.quantile(0.3)),
        "tiny calls: scipy.stats": lambda: [stats.skew(row) for row in tall[:600]],
        "tiny BLAS calls: Lasso": lambda: linear_model.Lasso(1e-4).fit(wide[:200], tall[:200, 0]),
    }


def claimed_share(work: Work) -> float:
    """Of perf's samples in NumPy, BLAS and libm, the share that fall within a recorded call."""
    with tempfile.NamedTemporaryFile() as file:
        record = ["perf", "record", "-q", "-k", "realtime", "-F", "5000", "-o", file.name]
        with subprocess.Popen([*record, "-t", str(os.getpid())]) as perf:
            time.sleep(1)
            with whichloop.trace(ring_size=1 << 22) as profile:
                work()
            perf.terminate()
        script = ["perf", "script", "-i", file.name, "--ns", "-F", "time,ip,dso"]
        lines = subprocess.check_output(script, text=True, stderr=subprocess.DEVNULL).splitlines()
    stamps = [line.split(":")[0] for line in lines if any(name in line for name in NATIVE)]
    at = np.array([int(stamp.replace(".", "")) for stamp in stamps]) - profile.data.started_ns
    at = at[(at >= 0) & (at <= profile.wall_ms * 1e6)]
    calls = profile.data.events[profile.data.events["depth"] == 0]
    last = calls[np.maximum(calls["start_ns"].searchsorted(at) - 1, 0)]
    return float(np.mean((last["start_ns"] <= at) & (at <= last["start_ns"] + last["duration_ns"])))


def instruction_times(work: Work) -> Counter[tuple[Any, ...]]:
    """Milliseconds in each bytecode instruction outside NumPy, by Python's own tracing."""
    spent: Counter[Any] = Counter()
    current, since = None, time.perf_counter()

    def on_event(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal current, since
        spent[current] += time.perf_counter() - since
        outside = not frame.f_code.co_filename.startswith(np.__path__[0] + os.sep)
        if outside:
            frame.f_trace_opcodes, frame.f_trace_lines = True, False
            current = (frame.f_code, frame.f_lasti) if event == "opcode" else None
        since = time.perf_counter()
        return on_event if outside else None

    sys.settrace(on_event)
    work()
    sys.settrace(None)
    del spent[None]
    times: Counter[tuple[Any, ...]] = Counter()
    for (code, offset), seconds in spent.items():
        times[code.co_filename, *_recorder.position(code, offset)] += seconds * 1e3
    return times


def top_ops(work: Work, rounds: int = 5) -> dict[str, float]:
    """Our time for each of the five largest ops, over that of the instructions that called it.

    Where one instruction runs several ops, its time is divided as we divided it.
    """
    ours, theirs = [], []
    for _ in range(rounds):
        with whichloop.trace() as profile:
            work()
        frame = pd.DataFrame(
            (loop.op, (s.file, s.line, s.column, s.end_line, s.end_column), loop.self_ms)
            for loop in profile.loops
            for s in [loop.library_site]
        ).set_axis(["op", "site", "ms"], axis=1)
        times = instruction_times(work)
        share = frame.ms / frame.groupby("site").ms.transform("sum")
        ours.append(frame.groupby("op").ms.sum())
        theirs.append((share * [times[site] for site in frame.site]).groupby(frame.op).sum())
    least = pd.concat(ours, axis=1).min(axis=1).nlargest(5)
    return (least / pd.concat(theirs, axis=1).min(axis=1)[least.index]).to_dict()


def report(works: dict[str, Work]) -> None:
    rows, errors = [], []
    for name, work in works.items():
        work()
        times = interleaved(work, {"plain": nullcontext, "trace": whichloop.trace}, 11)
        ratios = top_ops(work)
        errors += [abs(ratio - 1) for ratio in ratios.values()]
        ops = " ".join(f"{op} {ratio:.2f}" for op, ratio in ratios.items())
        plain_ms = 1e3 * min(times["plain"])
        rows.append([name, plain_ms, slowdown(times, "trace"), 100 * claimed_share(work), ops])
    headers = ["", "ms", "slowdown", "claimed %", "top ops, over the independent timing"]
    print(tabulate(rows, headers, floatfmt=["", ".0f", ".3f", ".1f"]))
    print(f"Median slowdown: {statistics.median(row[2] for row in rows):.3f}")
    print(f"Top ops within 10%: {sum(error <= 0.1 for error in errors)} of {len(errors)}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        report(programs())
