"""Random programs give the same results traced and untraced, and counts that match a model."""

import warnings
from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import whichloop

DTYPES = ["?", "i1", "u2", "i4", "i8", "f2", "f4", "f8", ">f8", "c16", "O"]
UNARY = [np.negative, np.sqrt, np.exp, np.log, np.absolute, np.isnan, np.square]
BINARY = [np.add, np.subtract, np.multiply, np.divide, np.maximum, np.less, np.bitwise_and]
ROWS, COLUMNS = 12, 900  # more elements than one buffer holds

# Views of one shape, so that any two of them combine, and some overlap.
views = st.tuples(
    st.sampled_from([np.s_[:4], np.s_[1:5], np.s_[::3], np.s_[3::-1], np.s_[:1]]),
    st.sampled_from([np.s_[:], np.s_[::-1], np.s_[:1]]),
)
operands = st.tuples(st.integers(0, 2), views)
steps = st.fixed_dictionaries(
    {
        "form": st.sampled_from(
            ["unary", "binary", "scalar", "reduce", "accumulate", "at", "take", "sort", "assign"]
        ),
        "unary": st.sampled_from(UNARY),
        "binary": st.sampled_from(BINARY),
        "inputs": st.tuples(operands, operands),
        "out": st.none() | operands,
        "masked": st.booleans(),
        "axis": st.sampled_from([0, 1]),
        "errors": st.sampled_from(["ignore", "warn", "raise"]),
        "times": st.integers(1, 3),
    }
)


def prepare(step, arrays, mask):
    """The op that a step should count as, and a function that performs it."""
    a, b = (arrays[i][view] for i, view in step["inputs"])
    unary, binary, axis = step["unary"], step["binary"], step["axis"]
    options = {}
    if step["out"]:
        options = {"out": arrays[step["out"][0]][step["out"][1]], "casting": "unsafe"}
        options |= {"where": mask} if step["masked"] else {}
    name = binary.__name__
    return {
        "unary": (unary.__name__, lambda: unary(a, **options)),
        "binary": (name, lambda: binary(a, b, **options)),
        "scalar": (name, lambda: binary(a, 3, **options)),
        "reduce": (f"{name}.reduce", lambda: binary.reduce(a, axis)),
        "accumulate": (f"{name}.accumulate", lambda: binary.accumulate(a, axis)),
        "at": (f"{name}.at", lambda: binary.at(a, [0, 0], 2)),
        "take": ("take", lambda: a.take([0, 3], axis)),
        "sort": ("sort", lambda: a.sort(axis)),
        "assign": ("setitem", lambda: a.__setitem__(..., b)),
    }[step["form"]]


def bits(value):
    array = np.asarray(value)
    return (
        array.dtype,
        array.shape,
        repr(array.tolist()) if array.dtype == object else array.tobytes(),
    )


def execute(program, dtypes, columns):
    """All that the program can see, and how often it called each op."""
    values = np.random.default_rng(0).integers(-3, 9, (3, ROWS, columns))
    arrays = [each.astype(dtype) for each, dtype in zip(values, dtypes, strict=True)]
    mask = values[0, 0] > 2
    seen, model = [], Counter()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for step in program:
            op, perform = prepare(step, arrays, mask)
            for _ in range(step["times"]):
                model[op] += 1
                try:
                    with np.errstate(all=step["errors"]), whichloop.region("program"):
                        result = perform()
                    seen.append(bits(result))
                except (TypeError, ValueError, IndexError, ArithmeticError) as error:
                    seen.append(repr(error))
    return [*seen, *map(bits, arrays), *[(str(w.message), w.lineno) for w in caught]], model


@settings(max_examples=60)
@given(
    st.lists(steps, min_size=1, max_size=8),
    st.tuples(*[st.sampled_from(DTYPES)] * 3),
    st.sampled_from([1, 3, COLUMNS]),
)
def test_random_programs(program, dtypes, columns):
    plain, model = execute(program, dtypes, columns)
    with whichloop.trace() as profile:
        traced, _ = execute(program, dtypes, columns)
    assert traced == plain
    events = profile.events().query("region == 'program' and depth == 0")
    assert Counter(events.op) == model
    assert sum(loop.calls for loop in profile.loops) == len(profile.data.events)
