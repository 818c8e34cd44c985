import threading

import numpy as np
import pytest

import whichloop
from plain_data import operand, profile_of, row
from whichloop.analysis.predictions.costs import classify
from whichloop.model.rates import CallRates

N = 1_000_000
X = operand(N)
VECTOR_MATHS = CallRates(cached_ns_per_element=0.8, libm_ns_per_element=4)


def traced(program, **options):
    with whichloop.trace(**options) as profile:
        program()
    return profile


def found(program, kind="chain", **options):
    """The ops of each candidate, and how often they ran."""
    frame = traced(program, **options).fusion()
    frame = frame[frame.kind == kind].groupby(["ops", "backend"]).runs.sum()
    return {ops: round(runs) for (ops, _), runs in frame.items()}


@pytest.fixture(scope="module")
def arrays():
    return [np.linspace(1, 2 + i, 400_000) for i in range(3)]


def test_a_chain_runs_across_lines_and_views(arrays):
    a, b, _ = arrays

    def program():
        for _ in range(3):
            product = a * b
            np.sqrt(product[1:]).sum()

    assert found(program) == {"multiply sqrt add.reduce": 3}


def test_a_reused_address_is_not_data_flow(arrays):
    a = arrays[0][:100].copy()
    addresses = []

    def program():
        addresses.append((a * 2).ctypes.data)
        fresh = np.frombuffer(bytes(800)).copy()
        addresses.append(fresh.ctypes.data)
        np.sqrt(fresh)

    assert found(program) == {"copy sqrt": 1}
    assert addresses[0] == addresses[1]


def test_chains_end_at_other_ops_and_at_each_turn_of_a_loop(arrays):
    def program():
        x = arrays[0]
        for _ in range(4):
            x = np.sqrt(np.cumsum(np.negative(x * -2)) + 1)

    assert found(program) == {
        "multiply negative": 1,
        "add sqrt multiply negative": 3,
        "add sqrt": 1,
    }

    def steps():
        x = arrays[0]
        for _ in range(40):
            x = np.sqrt(x + 1)

    assert found(steps) == {"add sqrt": 40}
    assert found(steps, ring_size=20) == {"add sqrt": 40}


def test_threads_do_not_chain(arrays):
    def program():
        thread = threading.Thread(target=np.sqrt, args=[arrays[0] * 2])
        thread.start()
        thread.join()

    assert traced(program).fusion().empty


def test_independent_groups_are_found(arrays):
    a, b, c = arrays
    out = np.ones_like(a).reshape(2, -1)

    def each_its_own():
        for _ in range(2):
            [np.sin(x * 2) for x in (a, b, c)]

    def by_parts():
        for _ in range(2):
            for i, part in enumerate(a.reshape(2, -1)):
                out[i] = np.sin(part)

    def fork_and_join():
        x = np.sin(a)
        return np.sin(x) + np.cos(x)

    assert found(each_its_own, "parallel") == {"multiply sin | multiply sin | multiply sin": 2}
    assert found(by_parts, "parallel") == {"sin setitem | sin setitem": 2}
    assert found(fork_and_join, "parallel") == {"sin | cos": 1}


def test_dependent_calls_are_no_groups(arrays):
    a, b, _ = arrays
    rng, out = np.random.default_rng(0), np.empty_like(a)
    for program in (
        lambda: np.cos(np.sin(a)),
        lambda: [np.sin(a) for _ in range(3)],
        lambda: np.sin(b * np.sin(a).sum()),  # through a scalar
        lambda: (rng.normal(size=N), rng.random(N)),  # through the generator's state
        lambda: (np.sin(out), np.cos(a, out=out)),  # The second would overwrite the first's input.
    ):
        assert found(program, "parallel") == {}


def test_ops_are_classified(arrays):
    m = arrays[0].reshape(400, -1)
    profile = traced(lambda: (m + 1, m + m[0], m.sum(0), m @ m[0], np.where(m, m, m), m.cumsum()))
    classes = [classify(loop) for loop in profile.loops]
    assert classes == ["elementwise", "broadcast", "reduction", "other", "elementwise", "other"]


def chain(ops, **fields):
    loops = [row(op, X, **fields) for op in ops]
    profile = profile_of(loops, [(i, i + 2, i + 1) for i in range(len(ops))])
    return profile.fusion().set_index("backend")


def test_memory_bound_chains_gain():
    frame = chain(
        ["negative"] * 6, ms=0.5, page_faults=5, rates=CallRates(cached_ns_per_element=0.1)
    )
    assert frame.index[0] == "numba" and frame.recommended["numba"]
    assert frame.predicted_ms["out="] == pytest.approx(
        6 * (0.5 - 0.154), rel=0.01
    )  # less the faults
    assert list(frame.now_ms) == pytest.approx([3] * 4)
    assert frame.bytes_moved.iloc[0] == 6 * 16 * N
    assert frame.compute_ms.iloc[0] == pytest.approx(0.6)


def test_compilers_lose_where_numpy_has_vector_functions():
    frame = chain(["exp", "log"], ms=0.9, rates=VECTOR_MATHS)
    assert frame.predicted_ms["numexpr"] > 8 and frame.predicted_ms["numba"] >= 8
    assert not frame.recommended.any()


def test_a_function_that_was_not_measured_is_not_assumed_to_fuse_well():
    frame = chain(["exp", "log"], ms=0.9, ran="simd512")
    assert frame.speedup["numexpr"] < 0.5 and frame.speedup["numba"] < 0.5


def test_time_lost_to_a_busy_machine_is_no_gain():
    frame = chain(["exp", "log"], ms=20, rates=VECTOR_MATHS)
    assert frame.speedup["numexpr"] < 1 and not frame.recommended.any()


def parallel(weights, cores, given=None, **fields):
    given = given or operand(10_000)
    loops = [row("sin", given, line=i, ms=ms, **fields) for i, ms in enumerate(weights)]
    flow = [(i, 100 + i, 1 + i) for i in range(len(weights))]
    ((_, result),) = profile_of(loops, flow).fusion(cores=cores).iterrows()
    assert (result.kind, result.backend, result.now_ms) == ("parallel", "threads", sum(weights))
    return result


@pytest.mark.parametrize(
    ("weights", "cores", "predicted", "assignment", "limit"),
    [
        ([100, 60], 2, 100, ((0,), (1,)), "bottleneck"),
        ([20, 100, 30, 40], 64, 100, ((1,), (3, 2, 0)), "bottleneck"),  # The light ones share.
        ([50] * 4, 2, 100, ((0, 2), (1, 3)), "cores"),
        ([50] * 4, 10**9, 50, ((0,), (1,), (2,), (3,)), "bottleneck"),
        ([50] * 2, 1, 100, ((0, 1),), "cores"),
    ],
)
def test_the_gain_is_the_sum_less_the_bottleneck(weights, cores, predicted, assignment, limit):
    result = parallel(weights, cores)
    assert result.predicted_ms == pytest.approx(predicted, rel=0.01)
    assert (result.assignment, result.limit) == (assignment, limit)
    assert result.weights_ms == pytest.approx(weights)


def test_there_is_no_gain_once_blocks_exceed_the_machine():
    blas = {"blas": "dgemm", "blas_calls": 1, "flops": 1e9, "blas_threads": 4}
    full, ample = (parallel([50, 50], cores, **blas) for cores in (6, 8))
    assert full.blocks == (4, 4) and full.predicted_ms >= 100 and not full.recommended
    assert ample.predicted_ms == pytest.approx(50, rel=0.01) and len(ample.assignment) == 8


def test_the_gil_and_memory_limit_the_gain():
    boxed = parallel([50, 50], 2, operand(10_000, "object"))
    assert boxed.limit == "gil" and boxed.predicted_ms > 100
    streaming = parallel([3] * 8, 8, operand(10 * N))
    assert streaming.limit == "memory" and not streaming.recommended


@pytest.mark.parametrize(("cores", "error"), [(0, ValueError), (2.0, TypeError), (True, TypeError)])
def test_bad_cores_are_refused(cores, error):
    with pytest.raises(error, match="cores must be a positive integer"):
        profile_of([]).fusion(cores=cores)


def test_a_loaded_profile_predicts_the_same(arrays, tmp_path):
    profile = traced(lambda: np.sin(arrays[0]) + np.cos(arrays[1]))
    profile.save(tmp_path / "run.json")
    frame = profile.fusion()
    assert set(frame.backend) == {"out=", "blocking", "numexpr", "numba", "threads"}
    assert frame.equals(whichloop.load(tmp_path / "run.json").fusion())
    assert list(traced(lambda: None).fusion().columns) == list(frame.columns)
