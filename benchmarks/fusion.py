"""Print the fusion model's predicted times beside measured ones. It needs numexpr and numba.

python benchmarks/fusion.py [--fitted] [chains | parallel]
"""

import argparse
import ast
import os
import re
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import fusion_cases
import numpy as np
from tabulate import tabulate

import whichloop

BLOCK = 16_384
CALLS = 8
UFUNCS = {ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide}
UFUNCS |= {ast.USub: np.negative, ast.Gt: np.greater, ast.Lt: np.less, ast.Pow: np.power}
rng = np.random.default_rng(0)


def function_of(expression, names):
    return eval(f"lambda {', '.join(names)}: {expression}", vars(np) | {"fft": np.fft})


def with_buffers(expression, arrays):
    """The expression as calls with out=, whose buffers are made once and reused."""
    calls, free, buffers = [], [], set()

    def emit(node):
        if isinstance(node, ast.Name):
            return arrays[node.id]
        if isinstance(node, ast.Constant):
            return node.value
        if isinstance(node, ast.Call):
            function, children = getattr(np, node.func.id), node.args
        elif isinstance(node, ast.Compare):
            function, children = UFUNCS[type(node.ops[0])], [node.left, *node.comparators]
        elif isinstance(node, ast.UnaryOp):
            function, children = UFUNCS[type(node.op)], [node.operand]
        else:
            function, children = UFUNCS[type(node.op)], [node.left, node.right]
        operands = [emit(child) for child in children]
        if function is np.power and operands[1] == 2:
            function, operands = np.square, operands[:1]
        result = function(*operands)
        if isinstance(operands[0], float) and len(operands) == 1:  # a negative constant
            return float(result)
        free.extend(each for each in operands if id(each) in buffers)
        if not isinstance(function, np.ufunc):  # where and sum, which come last, have no out=
            calls.append(partial(function, *operands))
            return result
        fits = [i for i, a in enumerate(free) if (a.shape, a.dtype) == (result.shape, result.dtype)]
        out = free.pop(fits[-1]) if fits else result
        out[...] = result
        buffers.add(id(out))
        calls.append(partial(function, *operands, out=out))
        return out

    emit(ast.parse(expression, mode="eval").body)
    return lambda: [call() for call in calls][-1]


def blocked(function, arrays, shape):
    rows = max(1, BLOCK * shape[0] // int(np.prod(shape)))
    sample = function(*arrays)

    def run():
        out = np.empty(shape, sample.dtype) if sample.ndim else 0.0
        for start in range(0, shape[0], rows):
            part = slice(start, start + rows)
            value = function(*[a[part] if a.ndim == len(shape) else a for a in arrays])
            if sample.ndim:
                out[part] = value
            else:
                out += value
        return out

    return run


class Constants(ast.NodeTransformer):
    """Names each float, so that it can have the arrays' dtype: both compilers would widen it."""

    def __init__(self, dtype):
        self.values, self.scalar = {}, np.dtype(dtype).type

    def visit_Constant(self, node):
        if not isinstance(node.value, float):
            return node
        name = f"k{len(self.values)}"
        self.values[name] = self.scalar(node.value)
        return ast.Name(name)


def compiled(case, arrays):
    import numba
    import numexpr

    numexpr.set_num_threads(1)
    constants = Constants(case.dtype)
    text = ast.unparse(constants.visit(ast.parse(case.expression)))
    values = arrays | constants.values
    summed = text.startswith("sum(")
    text = text.removeprefix("sum")
    evaluate = partial(numexpr.evaluate, text, values)

    index = "i, j" if len(case.shape) == 2 else "i"
    subscripts = dict.fromkeys("abcd", index) | {"row": "j", "column": "i, 0"}
    body = re.sub(r"\b([abcd]|row|column)\b", lambda m: f"{m[0]}[{subscripts[m[0]]}]", text)
    loops = "for i in range(a.shape[0]):\n  " + "for j in range(a.shape[1]):\n   " * (index != "i")
    start, store = ("0.0", "out +=") if summed else ("empty_like(a)", f"out[{index}] =")
    source = f"def f({', '.join(values)}):\n out = {start}\n {loops}{store} {body}\n return out"
    jit = numba.njit(error_model="numpy")
    scope = vars(np) | {"where": jit(lambda mask, x, y: x if mask else y)}
    exec(source, scope)
    return {
        "numexpr": (lambda: evaluate().sum()) if summed else evaluate,
        "numba": partial(jit(scope["f"]), *values.values()),
    }


def typical_ms(works):
    """Each work's lower-quartile time, from runs that take turns."""
    times = {name: [] for name in works}
    for _ in range(3):
        for name, work in works.items():
            work()
            for _ in range(3):
                start = time.perf_counter()
                work()
                times[name].append((time.perf_counter() - start) * 1e3)
    return {name: statistics.quantiles(each)[0] for name, each in times.items()}


def compare(label, kind, plain, variants):
    plain(), plain()
    with whichloop.trace() as profile:
        for _ in range(CALLS):
            plain()
    frame = profile.fusion()
    frame = frame[frame.kind == kind]
    measured = typical_ms({"plain": plain} | variants)
    for backend in variants:
        rows = frame[frame.backend == backend]
        # Ops that are in no row stay as they are.
        predicted = (profile.op_ms - rows.now_ms.sum() + rows.predicted_ms.sum()) / CALLS
        yield {
            "program": label[:44],
            "backend": backend,
            "now ms": profile.op_ms / CALLS,
            "plain ms": measured["plain"],
            "predicted ms": predicted,
            "measured ms": measured[backend],
            "error %": 100 * (predicted / measured[backend] - 1),
            "recommended": "yes" if rows.recommended.any() else "",
        }


def chain_rows(case):
    shapes = dict.fromkeys("abcd", case.shape)
    shapes |= {"row": case.shape[-1:], "column": (case.shape[0], 1)}
    used = compile(case.expression, "", "eval").co_names
    arrays = {n: (rng.random(shapes[n]) + 0.5).astype(case.dtype) for n in shapes if n in used}
    function = function_of(case.expression, arrays)
    plain = partial(function, *arrays.values())
    variants = {
        "out=": with_buffers(case.expression, arrays),
        "blocking": blocked(function, list(arrays.values()), case.shape),
    } | compiled(case, arrays)
    for work in variants.values():
        np.testing.assert_allclose(np.ravel(work())[:99], np.ravel(plain())[:99], 1e-3, 1e-5)
    return compare(f"{case.dtype} {case.expression}", "chain", plain, variants)


def parallel_rows(case):
    works = [
        partial(function_of(each, "a"), (rng.random(case.shape) * 6 + 0.5).astype(case.dtype))
        for each in case.expressions
    ]
    label = f"{case.dtype} {' | '.join(case.expressions)}"
    cores = list(os.sched_getaffinity(0))

    def pin():
        """A core for each thread, as in the model. BLAS's own threads need them all."""
        if "@" not in label:
            os.sched_setaffinity(0, [cores.pop()])

    def threads():
        return [future.result() for future in [pool.submit(work) for work in works]]

    with ThreadPoolExecutor(len(cores), initializer=pin) as pool:
        yield from compare(label, "parallel", lambda: [w() for w in works], {"threads": threads})


def report(rows):
    print(tabulate(rows, "keys", floatfmt=".3g"))
    for backend in [*dict.fromkeys(row["backend"] for row in rows), ""]:
        errors = [abs(row["error %"]) for row in rows if backend in (row["backend"], "")]
        print(f"median error, {backend or 'all'}: {statistics.median(errors):.0f}%")
    advised = [row for row in rows if row["recommended"]]
    slower = sum(row["measured ms"] > 1.1 * row["plain ms"] for row in advised)
    print(f"recommended: {len(advised)}, of which over 10% slower: {slower}\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", choices=["chains", "parallel"])
    parser.add_argument("--fitted", action="store_true")
    options = parser.parse_args()
    prefix = "FITTED_" * options.fitted
    if options.only != "parallel":
        report(
            [row for case in getattr(fusion_cases, f"{prefix}CHAINS") for row in chain_rows(case)]
        )
    if options.only != "chains":
        cases = getattr(fusion_cases, f"{prefix}PARALLEL")
        report([row for case in cases for row in parallel_rows(case)])


if __name__ == "__main__":
    main()
