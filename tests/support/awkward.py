"""Seeded awkward operands, and a comparison of all that a call does with what NumPy does."""

import os
import pickle
import random
import warnings

import numpy as np

import whichloop

# AWKWARD_CASES=20 runs twenty times as many cases.
SCALE = float(os.getenv("AWKWARD_CASES", "1"))
INTEGERS = "bBhHiIlLq"
COMMON = "ddddffff??il" + INTEGERS
ANY = COMMON + "eeFD"
LENGTHS = [1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33, 64, 67, 130]
PYTHON_SCALARS = [0, 1, 2, 3, -1, -7, 127, 255, 300, 70_000, 2**31, 2**53 + 1, 2**63, 2**70, True]
PYTHON_SCALARS += [0.0, -0.0, 0.5, 2.0, -1.0, 0.1, 1e-7, 1e-42, 1e5, 1e300, np.inf, np.nan, 1.5j]


def _stock(code):
    """Ordinary values, and special ones."""
    rng, dtype = np.random.default_rng(0), np.dtype(code)
    if dtype.kind == "b":
        return rng.random(5000) < 0.5, np.array([0, 0, 1, 2, 128, 255], "u1").view(bool)
    if dtype.kind in "iu":
        info = np.iinfo(dtype)
        special = np.array([0, 1, info.min, info.max, info.max - 1], dtype)
        return rng.integers(max(info.min, -100), 100, 5000).astype(dtype), special
    info = np.finfo(dtype)
    special = [0, 0, 1, np.inf, np.nan, info.max, info.tiny, info.smallest_subnormal, info.eps]
    ordinary = rng.normal(size=5000) * 2.0 ** rng.integers(-6, 6, 5000)
    if dtype.kind == "c":
        ordinary = ordinary + 1j * ordinary[::-1]
    return ordinary.astype(dtype), np.array([*special, *(-x for x in special)], dtype)


STOCK = {code: _stock(code) for code in set(ANY)}


class Subclass(np.ndarray):
    pass


class Draw(random.Random):
    """The same seed gives the same operands. `memory` holds every buffer behind them."""

    def __init__(self, seed):
        super().__init__(seed)
        self.memory = []
        self.special_share = self.choice([0, 0, 0, 0.03, 0.5, 1])

    def chance(self, share):
        return self.random() < share

    def shape(self, most=3000, ndim=None):
        if ndim is None and self.chance(0.08):
            return (self.choice([520, 1030, 2100, 9000, 17_000]),)
        while True:
            count = self.choice([1, 1, 2, 2, 2, 3, 3, 4, 5]) if ndim is None else ndim
            shape = [0 if self.chance(0.005) else self.choice(LENGTHS) for _ in range(count)]
            if shape and self.chance(0.1):
                shape[self.randrange(count)] = self.choice([300, 600, 1100])
            if np.prod(shape) <= most * (8 if self.chance(0.1) else 1):
                return tuple(shape)

    def values(self, n, code):
        ordinary, special = STOCK[code]
        values = np.resize(np.roll(ordinary, self.randrange(5000)), n)
        rng = np.random.default_rng(self.getrandbits(32))
        special = special[rng.integers(len(special), size=self.choice([1, 2, 20]))]
        chosen = rng.random(n) < self.special_share
        values[chosen] = rng.choice(special, chosen.sum())
        return values

    def array(self, shape, code, plain=0.4):
        """In any order of axes, with steps, gaps and offsets, and now and then something odd."""
        order, steps, gaps = list(range(len(shape))), [1] * len(shape), [0] * len(shape)
        if not self.chance(plain):
            if self.chance(0.4):
                order = order[::-1] if self.chance(0.5) else self.sample(order, len(order))
            if self.chance(0.5):
                steps = [self.choice([1, 1, 1, 2, -1, -2, 3]) for _ in shape]
            if self.chance(0.5):
                gaps = [self.choice([0, 1, 2]) for _ in shape]
        whole = [shape[a] * abs(steps[a]) + gaps[a] for a in order]
        offset = self.choice([0, 0, 1, 3])
        buffer = self.values(int(np.prod(whole)) + offset + 2, code)
        if self.chance(0.01):
            buffer = np.concatenate([[0], buffer.view("u1")], dtype="u1", casting="unsafe")
            buffer = buffer[1:].view(code)  # misaligned
        elif self.chance(0.01):
            buffer = buffer.astype(buffer.dtype.newbyteorder())
        elif self.chance(0.02):
            buffer = pickle.loads(pickle.dumps(buffer))
        self.memory.append(buffer)
        array = buffer[offset:-2].reshape(whole).transpose(np.argsort(order).tolist())
        array = array[(*(slice(None, None, step) for step in steps), ...)]
        array = array[(*(slice(n) for n in shape), ...)]
        if self.chance(0.01):
            array.flags.writeable = False
        return array.view(Subclass) if self.chance(0.01) else array

    def scalar(self, code):
        if self.chance(0.5):
            return self.choice(PYTHON_SCALARS[: 5 if self.chance(0.3) else None])
        value = self.values(1, code if self.chance(0.7) else self.choice(ANY))
        return value[0] if self.chance(0.8) else value.reshape(())

    def operand(self, shape, code, codes=ANY):
        """Mostly one that broadcasts to `shape`."""
        if self.chance(0.2):
            return self.scalar(code)
        code = self.choice(codes) if self.chance(0.15) else code
        if self.chance(0.3):
            part = [1 if self.chance(0.4) else n for n in shape][self.randrange(len(shape) + 1) :]
            array = self.array(part, code)
            return np.broadcast_to(array, shape) if self.chance(0.2) else array
        return self.array(self.shape() if self.chance(0.01) else shape, code)

    def overlapping(self, array):
        """Another view of the same memory, with the same shape."""
        views = [array, array, array[...], np.flip(array)]
        if array.shape == array.shape[::-1]:
            views.append(array.T)
        return self.choice(views)


def bits(array):
    """With one pattern for all NaNs, and one for True."""
    array = np.array(array, order="C", ndmin=1)
    if array.dtype == bool:
        array = array.view("u1") != 0
    if array.dtype.kind in "fc" and array.dtype.isnative:
        array = array.view(array.real.dtype)
        array[array != array] = np.nan
    return array.tobytes() if array.dtype != object else repr(array)


def describe(result, memory):
    if not isinstance(result, np.ndarray):
        return type(result), bits(result)
    flags = result.flags
    places = [i for i, buffer in enumerate(memory) if result.base is buffer or result is buffer]
    offsets = [result.ctypes.data - memory[i].ctypes.data for i in places]
    layout = (result.dtype.str, result.dtype.char, result.shape, result.strides, places, offsets)
    return type(result), layout, flags.num, type(result.base), bits(result)


def outcome(call, memory, state):
    with warnings.catch_warnings(record=True) as caught, np.errstate(all=state):
        warnings.simplefilter("always")
        try:
            result = call()
        except Exception as error:
            result = error
    given = [(each.category, str(each.message), each.filename, each.lineno) for each in caught]
    if isinstance(result, ValueError) and "negative integer powers" in str(result):
        memory = []  # NumPy has written out a buffer that it had not filled
    with np.errstate(all="ignore"):
        found = repr(result) if isinstance(result, Exception) else describe(result, memory)
        return {"result": found, "warnings": given, "memory": [bits(each) for each in memory]}


def check_against_numpy(make_case, cases, threads=1, first_seed=0):
    """`make_case(draw)` returns a function and its arguments, and maybe keywords.

    Returns how many calls were taken, by function.
    """

    def prepare(seed):
        draw = Draw(seed)
        with np.errstate(all="ignore"):
            function, arguments, *rest = make_case(draw)
        keywords = rest[0] if rest else {}
        state = draw.choice(["warn", "warn", "raise"])
        return (
            lambda: function(*arguments, **keywords),
            draw.memory,
            state,
            (function, arguments, keywords),
        )

    taken = {}
    seeds = range(first_seed, first_seed + max(1, int(cases * SCALE)))
    for start in range(0, len(seeds), 100):
        batch = seeds[start : start + 100]
        expected = [outcome(*prepare(seed)[:3]) for seed in batch]
        prepared = [prepare(seed) for seed in batch]
        with whichloop.accelerate(exact=True, threads=threads):
            for seed, case, numpys in zip(batch, prepared, expected, strict=True):
                ours = outcome(counted(case[0], taken), *case[1:3])
                for aspect in ours:
                    if ours[aspect] != numpys[aspect]:
                        raise AssertionError(
                            f"seed {seed}, {summary(*case[3])}: other {aspect}\n"
                            f"ours  {str(ours[aspect])[:400]}\nNumPy {str(numpys[aspect])[:400]}"
                        )
    return taken


def counted(call, taken):
    def run():
        with whichloop.accelerate(exact=True) as report:
            try:
                return call()
            finally:
                for calls in report.calls:
                    taken[calls.function] = taken.get(calls.function, 0) + calls.taken

    return run


def summary(function, arguments, keywords):
    def brief(x):
        return f"{x.dtype}{x.shape}/{x.strides}" if isinstance(x, np.ndarray) else repr(x)

    given = [*map(brief, arguments), *(f"{key}={brief(x)}" for key, x in keywords.items())]
    return f"{getattr(function, '__name__', function)}({', '.join(given)})"
