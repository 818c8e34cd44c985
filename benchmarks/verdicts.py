"""Check verdicts against each other and against perf.

python benchmarks/verdicts.py replay    observed beside replayed, for every numeric ufunc
python benchmarks/verdicts.py perf      observed beside perf and objdump, for 20 varied calls
"""

import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from functools import cache

import numpy as np
from tabulate import tabulate

import whichloop

SETUP = """
import numpy as np
rng = np.random.default_rng(0)
x, y = rng.random((2, 20_000)) + 0.5
f, g = rng.random((2, 20_000), "f4") + 0.5
i, j = rng.integers(1, 1000, (2, 20_000), "i4")
z, h, b, far, out = x + 1j * y, f.astype("f2"), x > 1, f * 1e6, np.empty_like(x)
(m, n), k = rng.random((2, 200, 200)), rng.integers(0, 9, (100, 100))
"""
CALLS = [
    "np.add(x, y, out=out)",
    "np.add(x[::2], y[::2], out=out[::2])",
    "np.log(x)",
    "np.log(x[::-1])",
    "np.exp(f)",
    "np.sin(x)",
    "np.cos(f)",
    "np.cos(far)",
    "np.sqrt(x)",
    "np.power(x, y)",
    "x.sum()",
    "f.max()",
    "i * j",
    "i % j",
    "h * h",
    "z * z",
    "b & True",
    "m @ n",
    "k @ k",
    "np.sort(x, kind='stable')",
]


def ufunc_calls(length):
    """Every numeric ufunc, in three dtypes and four layouts."""
    rng = np.random.default_rng(length)
    ufuncs = {each for each in vars(np).values() if isinstance(each, np.ufunc)}
    for ufunc in sorted((u for u in ufuncs if not u.signature), key=lambda u: u.__name__):
        for dtype in ("float32", "float64", "int32"):
            scale = 9 if dtype == "int32" else 0.9
            arrays = ((rng.random((ufunc.nin, 2 * length)) + 0.11) * scale + 0.01).astype(dtype)
            if ufunc is np.ldexp:
                arrays = [arrays[0], arrays[1].astype("int32")]
            layouts = {
                "contiguous": [each[:length] for each in arrays],
                "strided": [each[::2] for each in arrays],
                "reversed": [each[:length][::-1] for each in arrays],
                "scalar": [*(each[:length] for each in arrays[:-1]), arrays[-1][0]],
            }
            for layout, operands in layouts.items():
                try:
                    ufunc(*operands)
                except TypeError:
                    continue
                yield f"{ufunc.__name__} {dtype} {layout}", ufunc, operands


def against_replay():
    np.seterr(all="ignore")
    for length in (50, 20_000):
        total, differ = 0, Counter()
        for label, ufunc, operands in ufunc_calls(length):
            (observed,) = whichloop.loops_of(ufunc, *operands)
            with whichloop.trace() as profile:
                ufunc(*operands)
            (replayed,) = profile.loops
            total += 1
            if not observed.ran or (observed.ran, observed.via) != (replayed.ran, replayed.via):
                differ["via" if observed.ran and observed.ran == replayed.ran else "ran"] += 1
                print(f"  {label}:")
                for loop in (observed, replayed):
                    print(f"    {loop.evidence} {loop.ran} {loop.via} {loop.note or loop.mix}")
        same = total - differ["ran"]
        print(f"{length:,} elements: of {total} calls, `ran` agrees on {same} ({same / total:.1%})")
        print(f"  and `via` too on {same - differ['via']} ({(same - differ['via']) / total:.1%})")


@cache
def width_near(library, offset):
    """By objdump: the widest packed arithmetic in the 64 bytes of code on each side of a sample."""
    bounds = [f"--start-address={max(offset - 64, 0)}", f"--stop-address={offset + 64}"]
    code = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", *bounds, library])
    packed = re.findall(
        rb"\tv?(?:add|sub|mul|div|sqrt|max|min|gather.|fn?m\w+)p[sd] .*%([xyz])mm", code
    )
    packed += re.findall(rb"\tv?p(?:add|mul|max|min|cmp)\w+ .*%([xyz])mm", code)
    return {b"x": "simd128", b"y": "simd256", b"z": "simd512", b"": "scalar"}[max([b"", *packed])]


def perf_verdict(call):
    """The commonest function in perf's samples of the repeated call, and the width there."""
    program = f"{SETUP}\nimport time\nend = time.time() + 1\nwhile time.time() < end: {call}"
    program += "\nprint(open('/proc/self/maps').read())"
    with tempfile.TemporaryDirectory() as folder:
        data = f"{folder}/perf.data"
        record = ["perf", "record", "-q", "-e", "cpu-clock:u", "-D", "400", "-F", "200", "-o", data]
        maps = subprocess.check_output([*record, sys.executable, "-c", program], text=True)
        fields = ["-F", "ip,sym,dso"]
        text = subprocess.check_output(["perf", "script", "-i", data, *fields], text=True)
    starts = {path: int(at, 16) for at, path in re.findall(r"(?m)^(\w+)-.*? (/.*)$", maps)[::-1]}
    samples = re.findall(r"(?m)^ *(\w+) (.*) \((/.*)\)$", text)
    samples = [each for each in samples if "libpython" not in each[2]]
    names = ["libm" if "/libm." in path else name for _, name, path in samples]
    function = statistics.mode(names)
    widths = [
        width_near(path, int(at, 16) - starts[path])
        for (at, _, path), name in zip(samples, names, strict=True)
        if name == function
    ]
    return statistics.mode(widths), function


def against_perf():
    names = {}
    exec(SETUP, names)
    rows = []
    for call in CALLS:
        loop = whichloop.loops_of(eval(f"lambda: {call}", names))[-1]
        ran, via = perf_verdict(call)
        agrees = ran == loop.ran and loop.via.partition(":")[0] in via
        rows.append([call, loop.ran, loop.via, ran, via[:40], "yes" if agrees else "NO"])
    print(tabulate(rows, ["call", "ran", "via", "perf: width", "function", "agree"]))
    print(f"{sum(row[-1] == 'yes' for row in rows)} of {len(rows)} agree")


if __name__ == "__main__":
    checks = {"replay": against_replay, "perf": against_perf}
    if len(sys.argv) != 2 or sys.argv[1] not in checks:
        sys.exit(__doc__)
    checks[sys.argv[1]]()
