"""Time loops_of, the explain decorator, and the first print of profiles that need replays."""

import statistics
import subprocess
import sys
import time
import timeit

import numpy as np
from tabulate import tabulate

import whichloop

PRELUDE = "import time, numpy as np, whichloop\nx = np.random.default_rng(0).random(100_000)\n"
COLD = {
    "loops_of(np.log, x), printed": ("", "str(whichloop.loops_of(np.log, x))"),
    "loops_of on a program of 1,500 lines, printed": (
        """
forms = ("x + {0}; np.log(x[::{1}]); np.sin(x[:{0}]); x[::-1] * {0}; np.sqrt(x[:{0}]).sum(); "
         "m @ m; np.maximum(f, {0}); np.exp(f[::{1}]); np.sort(x[:{0}]); x > {0}").split("; ")
x, f, m = x[:2000], x[:2000].astype("f4"), x[:400].reshape(20, 20)
lines = [forms[n % 10].format(100 + n, 1 + n % 7) for n in range(1500)]
exec("def program():\\n " + "\\n ".join(lines))
""",
        "str(whichloop.loops_of(program))",
    ),
    "features()": ("", "whichloop.features()"),
    "print(profile), 100 loop shapes": (
        """
names = "add multiply maximum less power sin exp log sqrt tanh arctan floor cbrt".split()
views = [view for a in (x, x.astype("f4")) for view in (a, a[::2], a[::-1], a[:50])]
calls = [(getattr(np, name), view) for name in names for view in views][:100]
with whichloop.trace() as profile:
    for ufunc, view in calls:
        ufunc(*[view] * ufunc.nin)
""",
        "str(profile); assert sum(loop.evidence == 'replayed' for loop in profile.loops) == 100",
    ),
    "print(profile), 10,000 rows of 2,000 shapes": (
        """
lines = [compile(f"x[::{1 + n % 2000}] * 1.5", f"line{n}", "exec") for n in range(10_000)]
with whichloop.trace() as profile:
    for line in lines:
        exec(line)
""",
        "str(profile)",
    ),
}


def cold_ms(setup, statement):
    program = f"{PRELUDE}{setup}\nt = time.perf_counter()\n{statement}\n"
    program += "print(time.perf_counter() - t)"
    runs = [float(subprocess.check_output([sys.executable, "-c", program])) for _ in range(3)]
    return statistics.median(runs) * 1e3


def warm_ms(function, *operands):
    def once():
        start = time.perf_counter()
        whichloop.loops_of(function, *operands)
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(21)) * 1e3


def main():
    rng = np.random.default_rng(0)
    x, m = rng.random(100_000), rng.random((200, 200))
    warm = {
        "np.add, 8 elements": (np.add, x[:8], x[:8]),
        "np.log, 100,000": (np.log, x),
        "np.sin, 200 (the most steps)": (np.sin, x[:200] * 1e9),
        "np.sort, 100,000": (np.sort, x),
        "np.matmul, 200 x 200": (np.matmul, m, m.copy()),
    }
    rows = [[f"cold: {label}", cold_ms(*case)] for label, case in COLD.items()]
    rows += [[f"warm: loops_of, {label}", warm_ms(*case)] for label, case in warm.items()]
    small, explained = x[:8], whichloop.explain(np.sqrt, quiet=True)
    for label, function in (("np.sqrt", np.sqrt), ("explain(np.sqrt)", explained)):
        seconds = timeit.timeit(lambda function=function: function(small), number=1_000_000)
        rows += [[f"a million calls of {label}", seconds * 1e3]]
    print(tabulate(rows, ["", "ms"], floatfmt=".1f"))


if __name__ == "__main__":
    main()
