"""Run other projects' installed test suites with and without tracing, and compare the outcomes.

With --accelerate, the other run is under accelerate(exact=True).
"""

import argparse
import json
import os
import subprocess
import sys
import sysconfig
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

UFUNC_TESTS = ["numpy._core.tests.test_ufunc", "numpy._core.tests.test_umath"]

# Each suite's packages, and the mode to compare with a plain run.
SUITES = {
    "numpy": (["numpy"], "trace"),
    "numpy-observed": (UFUNC_TESTS, "observe"),
    "scipy-special": (["scipy.special"], "trace"),
    "scipy-linalg": (["scipy.linalg"], "trace"),
    "scipy-stats": (["scipy.stats"], "trace"),
    "pandas": (["pandas.tests.arrays"], "trace"),
    "scikit-learn": (
        ["sklearn.mixture", "sklearn.neural_network", "sklearn.cluster", "sklearn.preprocessing"],
        "trace",
    ),
    "slice": (
        [f"numpy._core.tests.test_{name}" for name in ("ufunc", "indexing", "overrides")],
        "trace",
    ),
}


def run(packages: list[str], mode: str) -> dict[str, Any]:
    """Raises if the run crashed, since then there are no outcomes."""
    with tempfile.TemporaryDirectory() as folder:
        outcomes = Path(folder, "outcomes.json")
        path = [str(Path(__file__).parent.resolve()), *filter(None, [os.getenv("PYTHONPATH")])]
        command = [
            sys.executable,
            "-m",
            "pytest",
            "-q",
            "--tb=line",
            "-m",
            "not slow and not xslow",
        ]
        command += ["-p", "outcomes", "-p", "no:cacheprovider", "--continue-on-collection-errors"]
        command += ["--hypothesis-seed=0", f"--outcomes={outcomes}"]
        # From another root, tests of one name in different files would have one id.
        command += [f"--rootdir={sysconfig.get_path('platlib')}"]
        command += ["--mode=plain", "-p", "accelerated"] if mode == "exact" else [f"--mode={mode}"]
        done = subprocess.run(
            [*command, "--pyargs", *packages],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(path), "PYTHONHASHSEED": "0"},
            capture_output=True,
            text=True,
            errors="replace",
        )
        if not outcomes.exists():
            raise SystemExit(f"the {mode} run died:\n{done.stdout[-3000:]}{done.stderr[-5000:]}")
        return json.loads(outcomes.read_text())


def plain_run(name: str, folder: Path | None) -> dict[str, Any]:
    kept = folder and folder / f"{name}.json"
    if kept and kept.exists():
        return json.loads(kept.read_text())
    found = run(SUITES[name][0], "plain")
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(found))
    return found


def compare(name: str, accelerate: bool, folder: Path | None) -> bool:
    packages, mode = SUITES[name]
    mode = "exact" if accelerate else mode
    runs = {"plain": plain_run(name, folder), mode: run(packages, mode)}
    plain, traced = (each["outcomes"] for each in runs.values())
    for each, found in runs.items():
        counts = ", ".join(f"{n} {kind}" for kind, n in Counter(found["outcomes"].values()).items())
        recorded = f"; {found['calls']:,} calls recorded" if found["calls"] else ""
        print(f"{name}, {each}: {counts}{recorded}", flush=True)
    # Some parameters are named by address or at random, so those tests can only be counted.
    shared = plain.keys() & traced.keys()
    changed = [test for test in sorted(shared) if plain[test] != traced[test]]
    for test in changed:
        print(f"  DIFFERS {test}: {plain[test]} -> {traced[test]}", flush=True)
    return bool(shared) and not changed and Counter(plain.values()) == Counter(traced.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"of {', '.join(SUITES)}; all by default")
    parser.add_argument("--accelerate", action="store_true")
    parser.add_argument("--plain", type=Path, help="keep the plain runs here, and use them again")
    options = parser.parse_args()
    parts = ("slice", "numpy-observed") if options.accelerate else ("slice",)
    names = options.suites or [name for name in SUITES if name not in parts]
    if unknown := set(names) - set(SUITES):
        parser.error(f"no suite {', '.join(unknown)}: choose from {', '.join(SUITES)}")
    differing = [name for name in names if not compare(name, options.accelerate, options.plain)]
    sys.exit(f"outcomes differ in {', '.join(differing)}" if differing else 0)


if __name__ == "__main__":
    main()
