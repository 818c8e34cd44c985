"""A trace's lifetime, its totals and its ring."""

import asyncio
import threading

import numpy as np
import pytest

import whichloop
from recorded import calls_in
from whichloop import _recorder

X = np.ones(8)


def in_threads(*works):
    threads = [threading.Thread(target=work, name=work.__name__) for work in works]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]


def test_import_hooks_nothing_and_loads_little(run_python):
    program = """
        import sys, whichloop
        print(*{"numpy", "pandas", "tabulate"} & set(sys.modules))
        with whichloop.trace():
            pass
        print(*{"pandas", "tabulate", "capstone"} & set(sys.modules))
    """
    assert run_python(program).split() == []


def test_traces_nest():
    with whichloop.trace() as outer:
        X + X
        with whichloop.trace() as inner:
            X * X
        inner.to_frame("loop"), str(inner), inner.events()
        X - X
    assert calls_in(inner) == {"multiply": 1}
    assert calls_in(outer) == {"add": 1, "multiply": 1, "subtract": 1}


def test_traces_overlap_and_end_in_any_order():
    first, second = whichloop.trace(), whichloop.trace()
    early = first.__enter__()
    X + X
    started = []
    in_threads(lambda: started.append(second.__enter__()))
    X * X
    first.__exit__(None, None, None)
    assert _recorder.patched_pointers() > 0
    X - X
    second.__exit__(None, None, None)
    assert calls_in(early) == {"add": 1, "multiply": 1}
    assert calls_in(started[0]) == {"multiply": 1, "subtract": 1}


def test_an_op_that_began_before_the_trace_is_left_out():
    inner, profiles = whichloop.trace(), []
    with whichloop.trace():
        np.frompyfunc(lambda _: profiles.append(inner.__enter__()), 1, 1)(0)
        X + X
        inner.__exit__(None, None, None)
    assert calls_in(profiles[0]) == {"add": 1}


def test_an_exception_passes_through_and_the_profile_stands():
    with pytest.raises(KeyboardInterrupt), whichloop.trace() as profile:
        X + X
        raise KeyboardInterrupt
    assert calls_in(profile) == {"add": 1}


def test_an_abandoned_trace_unhooks():
    whichloop.trace().__enter__()
    assert _recorder.patched_pointers() == 0


def test_a_running_profile_is_a_snapshot_and_says_so():
    note = "still running"
    with whichloop.trace() as profile:
        X + X
        assert calls_in(profile) == {"add": 1}
        assert note in str(profile)
        X + X
    assert calls_in(profile) == {"add": 2}
    assert note not in str(profile)


def test_a_trace_is_entered_once():
    trace = whichloop.trace()
    with trace, pytest.raises(RuntimeError, match="only once"), trace:
        pass


@pytest.mark.parametrize("option", ["ring_size", "max_rows"])
@pytest.mark.parametrize("value", [0, -1, 1 << 40, 1.5, "9", None, True])
def test_a_wrong_size_says_what_is_valid(option, value):
    with pytest.raises((TypeError, ValueError), match=f"{option} must be an integer from 1 to"):
        whichloop.trace(**{option: value})


def test_totals_are_exact_through_a_small_ring():
    big = np.ones(1000)  # long enough for NumPy to release the GIL

    def adds():
        for _ in range(50_000):
            big + big

    def sums():
        for _ in range(50_000):
            X.sum()

    with whichloop.trace(ring_size=7) as profile:
        in_threads(adds, sums)
    frame = profile.to_frame(["thread", "op"])
    assert sorted(zip(frame.thread, frame.op, frame.calls, strict=True)) == [
        ("adds", "add", 50_000),
        ("sums", "add.reduce", 50_000),
    ]
    assert (len(profile.events()), profile.dropped_events) == (7, 99_993)
    assert sum(loop.elements for loop in profile.loops) == 50_000 * 1008


def test_the_ring_keeps_the_latest_calls_in_order():
    arrays = [np.ones(n) for n in range(1, 11)]
    with whichloop.trace(ring_size=4) as profile:
        [-x for x in arrays]
    events = profile.events()
    assert list(events.elements) == [7, 8, 9, 10]
    assert events.start_ms.is_monotonic_increasing
    assert (events.start_ms + events.duration_ms).max() <= profile.wall_ms


def test_rows_past_the_limit_are_still_totalled_by_op():
    with whichloop.trace(max_rows=3) as profile:
        for i in [*range(10), 0]:
            with whichloop.region(str(i)):
                X + X, X.sum()
    assert calls_in(profile) == {"add": 11, "add.reduce": 11}
    assert len(profile.loops) == 5
    assert "max_rows" in str(profile)
    assert list(profile.events()["op"]) == ["add", "add.reduce"] * 11


def test_a_later_trace_starts_empty():
    for _ in range(3):
        with whichloop.trace() as profile:
            X + X
        assert (calls_in(profile), len(profile.events())) == ({"add": 1}, 1)


def test_the_budget_adds_up_to_the_wall_time():
    big = np.ones(200_000)

    def work():
        for _ in range(20):
            np.sin(big)

    with whichloop.trace(sample=False) as alone:
        work()
    with whichloop.trace(sample=False) as together:
        in_threads(work, work)
    assert alone.data.busy_ms == pytest.approx(alone.op_ms)
    assert together.data.busy_ms <= together.op_ms * (1 + 1e-9)
    for data in (alone.data, together.data):
        assert data.busy_ms + data.tracer_ms + data.unattributed_ms == pytest.approx(data.wall_ms)


def test_concurrent_ops_count_once_in_the_budget():
    barrier = threading.Barrier(2)
    meet = np.frompyfunc(lambda _: (barrier.wait(), threading.Event().wait(0.05)), 1, 1)
    with whichloop.trace() as profile:
        in_threads(lambda: meet(0), lambda: meet(0))
    events = profile.events()
    ends = events.start_ms + events.duration_ms
    assert profile.data.busy_ms == pytest.approx(ends.max() - events.start_ms.min(), rel=0.01)


def test_threads_with_one_name_stay_apart():
    def twin():
        X + X

    with whichloop.trace() as profile:
        in_threads(twin, twin)
    assert sorted(loop.thread for loop in profile.loops) == ["twin", "twin #2"]


def test_regions_nest_and_decorate():
    @whichloop.region("inner")
    def inner():
        X * X

    with whichloop.trace() as profile:
        with whichloop.region("outer"):
            X + X
            inner()
        inner()
        X - X
    assert [loop.region for loop in profile.loops] == ["outer", "outer/inner", "inner", None]
    with pytest.raises(TypeError, match="must be a str"), whichloop.region(3):
        pass


def test_regions_may_end_in_any_order():
    first, second = whichloop.region("first"), whichloop.region("second")
    with whichloop.trace() as profile:
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
        X + X
        second.__exit__(None, None, None)
        X - X
    assert [loop.region for loop in profile.loops] == ["second", None]


def test_regions_follow_asyncio_tasks():
    async def task(name, ufunc):
        with whichloop.region(name):
            for _ in range(3):
                await asyncio.sleep(0)
                ufunc(X)

    async def both():
        await asyncio.gather(task("a", np.sin), task("b", np.cos))

    with whichloop.trace() as profile:
        asyncio.run(both())
    assert {(loop.region, loop.op) for loop in profile.loops} == {("a", "sin"), ("b", "cos")}


def test_greenlets_may_switch_inside_ops():
    greenlet = pytest.importorskip("greenlet")
    main = greenlet.getcurrent()
    switching = np.frompyfunc(lambda _: main.switch(), 1, 1)
    with whichloop.trace() as profile:
        workers = [greenlet.greenlet(lambda: switching(0)) for _ in range(3)]
        for worker in workers * 2:
            worker.switch()
        X + X
    assert calls_in(profile) == {"<lambda> (vectorized)": 3, "add": 1}
    assert profile.events().depth.iloc[-1] == 0


def test_events_show_which_output_fed_which_input():
    with whichloop.trace() as profile:
        first = X + X
        address = first.ctypes.data
        np.sin(first[2:])
        del first
        reused = np.frombuffer(b"\0" * 64).__array_wrap__(X.nonzero()[0])
        np.negative(reused)
    add, sin, _, negative = profile.data.events
    assert sin["reads"][0] == add["writes"] != 0
    assert reused.base.ctypes.data == address
    assert negative["reads"][0] != add["writes"]


def test_the_interpreter_can_exit_inside_a_trace(run_python):
    program = """
        import threading, numpy as np, scipy.linalg, whichloop
        def spin(x=np.eye(40)):
            while True:
                np.sin(x), scipy.linalg.lapack.dgetrf(x), np.vectorize(abs)(x[0])
        profile = whichloop.trace().__enter__()
        threading.Thread(target=spin, daemon=True).start()
        class Late:
            def __del__(self, ones=np.ones(3), late=np.frompyfunc(abs, 1, 1)):
                late(ones + ones)
        late = Late()
        threading.Event().wait(0.1)
        print("done")
    """
    assert run_python(program) == "done\n"
