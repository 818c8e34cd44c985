"""Time NPBench's programs as they are and under accelerate(), each in a fresh process.

    git clone https://github.com/spcl/npbench
    python benchmarks/npbench.py npbench [--preset M] [--threads 2] [--beside numba mkl_umath]

Every run is checked: with --exact its results must have the plain run's bits.
"""

import argparse
import hashlib
import json
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

import numpy as np

NUMBA_VARIANTS = ("numba_n", "numba_o")  # on one thread; the first that NPBench has
LEAST_RUNS, MOST_RUNS = 3, 30


def load(checkout: Path, name: str, preset: str, mode: str) -> tuple[Callable, list, list[bool]]:
    """The program, its arguments, and which of those it may overwrite."""
    info = json.loads((checkout / "bench_info" / f"{name}.json").read_text())["benchmark"]
    folder = checkout / "npbench" / "benchmarks" / info["relative_path"]
    package = f"npbench.benchmarks.{info['relative_path'].replace('/', '.')}"
    module, values = info["module_name"], dict(info["parameters"][preset])
    sys.path[0] = str(checkout)  # in place of this folder, where this file has the package's name
    if setup := info.get("init"):
        np.random.seed(0)
        initialize = getattr(import_module(f"{package}.{module}"), setup["func_name"])
        made = initialize(*(values[each] for each in setup["input_args"]))
        names = setup["output_args"]
        values.update(zip(names, made if len(names) > 1 else [made], strict=True))
    variants = NUMBA_VARIANTS if mode == "numba" else ("numpy",)
    variant = next(each for each in variants if (folder / f"{module}_{each}.py").exists())
    program = getattr(import_module(f"{package}.{module}_{variant}"), info["func_name"])
    inputs = info["input_args"]
    return program, [values[each] for each in inputs], [e in info["array_args"] for e in inputs]


def setting(options: argparse.Namespace) -> AbstractContextManager[object]:
    if options.mode == "accelerate":
        import whichloop

        return whichloop.accelerate(exact=options.exact, threads=options.threads)
    if options.mode == "mkl_umath":
        import_module("mkl_umath").patch_numpy_umath()
    return nullcontext()


def measure(options: argparse.Namespace) -> dict[str, Any]:
    """In this process. The first run is not timed, so that numba can compile."""
    program, arguments, are_arrays = load(
        options.checkout, options.programs[0], options.preset, options.mode
    )
    times: list[float] = []
    with setting(options):
        while len(times) <= LEAST_RUNS or (
            len(times) <= MOST_RUNS and sum(times[1:]) < options.seconds
        ):
            result = given = None
            given = [np.copy(a) if b else a for a, b in zip(arguments, are_arrays, strict=True)]
            start = time.perf_counter()
            result = program(*given)
            times.append(time.perf_counter() - start)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    digest = hashlib.sha256()
    for each in [*(result if isinstance(result, tuple) else [result]), *given]:
        if each is not None:
            digest.update(np.ascontiguousarray(each))
    return {"ms": 1e3 * median(times[1:]), "peak_mb": peak, "digest": digest.hexdigest()}


def in_fresh_process(options: argparse.Namespace, name: str, mode: str) -> dict[str, Any] | None:
    command = [sys.executable, __file__, str(options.checkout), name, f"--mode={mode}"]
    command += [f"--{each}={getattr(options, each)}" for each in ("preset", "threads", "seconds")]
    limits = dict.fromkeys(["OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], str(options.threads))
    done = subprocess.run(
        command + ["--exact"] * options.exact, env=os.environ | limits, capture_output=True
    )
    if done.returncode and mode in ("plain", "accelerate"):
        raise SystemExit(f"{name} failed ({mode}):\n{done.stderr.decode()}")
    return None if done.returncode else json.loads(done.stdout.splitlines()[-1])


def compare(options: argparse.Namespace, name: str) -> dict[str, Any]:
    """The modes take turns, and the best of each one's rounds counts."""
    runs: dict[str, list] = {mode: [] for mode in ["plain", "accelerate", *options.beside]}
    for _ in range(options.rounds):
        for mode, found in runs.items():
            found += filter(None, [in_fresh_process(options, name, mode)])
    ms = {mode: min(run["ms"] for run in found) for mode, found in runs.items() if found}
    plain, ours = runs["plain"][0], runs["accelerate"][0]
    return {
        "ms": ms["plain"],
        "gains": {mode: ms["plain"] / each for mode, each in ms.items() if mode != "plain"},
        "same_bits": plain["digest"] == ours["digest"],
        "memory_used": ours["peak_mb"] / (1.25 * plain["peak_mb"] + 64),
    }


def summarise(rows: dict[str, dict[str, Any]]) -> None:
    for mode in dict.fromkeys(mode for row in rows.values() for mode in row["gains"]):
        gains = {name: row["gains"][mode] for name, row in rows.items() if mode in row["gains"]}
        worst = min(gains, key=gains.__getitem__)
        print(
            f"{mode}: geometric mean {geometric_mean(gains.values()):.2f} over {len(gains)}, "
            f"median {median(gains.values()):.2f}, least {gains[worst]:.2f} ({worst}), "
            f"{sum(gain < 0.95 for gain in gains.values())} below 0.95"
        )
    most = max(row["memory_used"] for row in rows.values())
    print(f"peak memory: at most {most:.0%} of 1.25 times the plain run's plus 64 MB")
    print("other bits:", ", ".join(n for n, row in rows.items() if not row["same_bits"]) or "none")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("checkout", type=Path, help="the folder of NPBench's repository")
    parser.add_argument("programs", nargs="*", help="all by default")
    parser.add_argument("--preset", default="S", choices=["S", "M", "L", "paper"])
    parser.add_argument("--threads", type=int, default=1, help="for BLAS too, in every mode")
    parser.add_argument("--exact", action="store_true")
    parser.add_argument("--beside", nargs="+", default=[], choices=["numba", "mkl_umath"])
    parser.add_argument("--rounds", type=int, default=2, help="fresh processes for each mode")
    parser.add_argument("--seconds", type=float, default=0.15, help="of timed runs in each")
    parser.add_argument("--results", type=Path, help="a file to keep them in, and to resume from")
    parser.add_argument("--mode", help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    if options.mode:
        print(json.dumps(measure(options)))
        return 0
    known = sorted(path.stem for path in options.checkout.glob("bench_info/*.json"))
    if not known:
        parser.error(f"{options.checkout} is not a checkout of NPBench: it has no bench_info")
    if unknown := set(options.programs) - set(known):
        parser.error(f"NPBench has no {', '.join(unknown)}")

    saved = options.results
    rows = json.loads(saved.read_text()) if saved and saved.exists() else {}
    for name in options.programs or known:
        if name not in rows:
            rows[name] = compare(options, name)
            if saved:
                saved.write_text(json.dumps(rows))
        gains = "".join(f"  {mode} {gain:5.2f}" for mode, gain in rows[name]["gains"].items())
        print(f"{name:26}{rows[name]['ms']:9.2f} ms{gains}", flush=True)
    summarise(rows)
    return options.exact and not all(row["same_bits"] for row in rows.values())


if __name__ == "__main__":
    sys.exit(main())
