"""The sampler gives all time a line, a kind and a name."""

import asyncio
import contextvars
import ctypes
import datetime
import os
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import whichloop
from platforms import needs
from whichloop import _recorder
from whichloop.analysis.budget import parts_of
from working import count, interpret, largest, repeat, sampled

pytestmark = needs("Linux")
PATTERN, TEXT = re.compile("a+b"), "a" * 2000
PARTS = ["self_ms", "native_ms", "python_ms", "waiting_ms"]


@pytest.fixture(params=[False, True], ids=["perf", "timers"])
def either_way(request):
    _recorder.tune_sampler(avoid_perf=request.param)
    yield request.param
    _recorder.tune_sampler()


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    path = tmp_path_factory.mktemp("native") / "libwork.so"
    source = Path(__file__).with_name("native_work.c")
    flags = ["-shared", "-fPIC", "-O2", "-fno-tree-vectorize", "-fno-inline", "-pthread"]
    subprocess.run([os.environ.get("CC", "cc"), *flags, source, "-o", path], check=True)
    return ctypes.CDLL(str(path))


def source_of(sample):
    return sample.site.source.strip()


def test_each_kind_of_time_is_on_its_line(either_way, compiled):
    x = np.linspace(1, 2, 100_000)
    with whichloop.trace() as profile:
        interpret()
        time.sleep(0.2)
        compiled.scalar_work()
        repeat(lambda: np.sin(x))
    assert largest(profile, "python").function == "count"
    assert source_of(largest(profile, "waiting")) == "time.sleep(0.2)"
    native = largest(profile, "native")
    assert (native.library, native.symbol) == ("libwork", "scalar_work")
    assert source_of(native) == "compiled.scalar_work()"
    for by in ("line", "expression", "library_line", "function", "call", "region", "thread"):
        frame = profile.to_frame(by)
        assert frame.total_ms.sum() + profile.data.unsampled_ms == pytest.approx(
            profile.wall_ms, rel=0.01
        )
        assert list(frame.total_ms) == pytest.approx(list(frame[PARTS].sum(axis=1)))
        assert frame.self_ms.sum() == pytest.approx(profile.op_ms)
        assert frame.calls.sum() == sum(loop.calls for loop in profile.loops)
    assert profile.cpu_ms > 0 and profile.elapsed_ms == profile.wall_ms


def test_compiled_code_has_a_verdict(compiled):
    with whichloop.trace() as profile:
        compiled.scalar_work()
        compiled.vector_work()
    ran = profile.to_frame("native").set_index("symbol").ran
    assert (ran["scalar_work"], ran["vector_work"]) == ("scalar", "simd128")


def test_time_in_the_c_library_is_its_callers(compiled):
    with whichloop.trace() as profile:
        compiled.copying_work()
    assert largest(profile, "native").symbol == "copying_work"


def test_a_native_thread_works_for_the_line_that_started_it(compiled):
    with whichloop.trace() as profile:
        compiled.threaded_work()
    for kind in ("helper", "native"):
        sample = max(sampled(profile, kind), key=lambda each: each.ms * (each.library == "libwork"))
        assert (sample.symbol, source_of(sample)) == ("scalar_work", "compiled.threaded_work()")
        assert sample.thread == "MainThread"


def test_stripped_and_generated_code_has_names():
    pd, numba = pytest.importorskip("pandas"), pytest.importorskip("numba")
    series = pd.Series(np.random.default_rng(0).random(200_000))

    @numba.njit
    def total(x):
        found = 0.0
        for each in x:
            found += each**1.5
        return found

    values = series.to_numpy()
    total(values)
    with whichloop.trace() as profile:
        repeat(lambda: series.rolling(50).median())
        repeat(lambda: total(values))
    names = {(each.library, each.symbol) for each in sampled(profile, "native")}
    assert {("numba", "total"), ("pandas._libs.window.aggregations", "roll_median_c")} <= names


def test_a_call_has_its_public_name_and_its_callbacks_time():
    pd, spatial = pytest.importorskip("pandas"), pytest.importorskip("scipy.spatial")
    frame, points = pd.DataFrame({"a": range(3)}), np.random.default_rng(0).random((5000, 3))
    tree = spatial.cKDTree(points)
    with whichloop.trace() as profile:
        frame.apply(lambda row: (interpret(0.02), np.arcsinh(row["a"])), axis=1)
        repeat(lambda: tree.query(points, 8))
        time.sleep(0.03)
        np.append(points, 1), points.sum(), np.cos(points), points.astype("f4"), points[[0]]
    calls = profile.to_frame("call").set_index("call")
    assert largest(profile, "python").call == "pandas.DataFrame.apply"
    assert [loop.call for loop in profile.loops if loop.op == "arcsinh"] == [
        "pandas.DataFrame.apply"
    ]
    arrays = {f"numpy.ndarray.{name}" for name in ("sum", "astype", "__getitem__")}
    others = {"scipy.spatial.cKDTree.query", "time.sleep", "numpy.append", "numpy.cos"}
    assert arrays | others <= set(calls.index)


def test_an_op_is_judged_on_its_own_values():
    unsorted = np.random.default_rng(0).random(100_000).astype("g")
    with whichloop.trace() as profile:
        repeat(lambda: unsorted.argsort(kind="stable"), 0.15)
    (loop,) = profile.loops
    assert (loop.ran, loop.evidence) == ("scalar", "observed") and loop.samples >= 8


def test_an_ops_time_is_shared_among_its_stacks():
    x = np.linspace(1, 2, 200_000)

    def shared():
        np.sin(x)

    with whichloop.trace() as profile:
        repeat(shared)
        repeat(shared)
    shares = sampled(profile, "op")
    assert len({each.stack[-3].site.line for each in shares if each.count}) == 2
    assert sum(each.ms for each in shares) == pytest.approx(profile.op_ms)


def test_threads_keep_their_names_and_idle_ones_are_left_out():
    with ThreadPoolExecutor(1, "idle") as pool:
        pool.submit(int).result()
        with whichloop.trace() as profile:
            threads = [threading.Thread(target=interpret, name=name) for name in "ab"]
            [each.start() for each in threads], [each.join() for each in threads]
    assert set(profile.to_frame("thread").thread) == {"MainThread", "a", "b"}
    if os.access("/proc/self/syscall", os.R_OK):
        assert {each.thread for each in sampled(profile, "waiting") if each.gil_ms} >= {"a", "b"}


def test_regions_follow_tasks():
    async def work(name):
        with whichloop.region(name):
            await asyncio.sleep(0)
            await asyncio.create_task(child(name))

    async def child(name):
        (first if name == "first" else second)()

    def first():
        interpret()

    def second():
        interpret()

    async def both():
        await asyncio.gather(work("first"), work("second"))

    with whichloop.trace() as profile:
        asyncio.run(both())
    seen = {
        (each.region, frame.name.rpartition(".")[2])
        for each in sampled(profile, "python")
        for frame in each.stack
        if frame.name.endswith((".first", ".second"))
    }
    assert seen == {("first", "first"), ("second", "second")}


def test_a_region_is_found_among_many_context_variables():
    def work():
        for number in range(500):
            contextvars.ContextVar(str(number)).set(number)
        with whichloop.region("é → ∞"):
            interpret()

    with whichloop.trace() as profile:
        contextvars.copy_context().run(work)
    assert largest(profile, "python").region == "é → ∞"


def test_a_nested_trace_has_only_its_own_time():
    with whichloop.trace() as outer:
        time.sleep(0.05)
        with whichloop.trace() as inner:
            interpret()
    assert not [each for each in inner.data.samples if "sleep" in source_of(each)]
    assert largest(outer, "waiting").call == "time.sleep"
    assert largest(outer, "python").function == largest(inner, "python").function == "count"


def test_the_parts_add_up_when_another_profile_is_read():
    with whichloop.trace() as outer:
        with whichloop.trace() as inner:
            np.sin(np.arange(1000.0))
        str(inner), interpret()
    assert sum(part.ms for part in parts_of(outer.data)) == pytest.approx(outer.wall_ms, rel=1e-3)


def test_a_compiled_method_of_a_global_is_the_call():
    with whichloop.trace() as profile:
        repeat(lambda: PATTERN.findall(TEXT))
    assert largest(profile, "python").call == "re.Pattern.findall"


def test_without_samples_nothing_is_invented():
    with whichloop.trace(sample=False) as plain:
        count(), np.sin(1.0)
    frame = plain.to_frame("line")
    assert frame.python_ms.isna().all() and frame.total_ms.equals(frame.self_ms)
    assert "unattributed" in str(plain) and "sin" in plain.tree()
    briefs = []
    for _ in range(5):
        with whichloop.trace() as brief:
            np.sin(1.0)
        briefs.append(brief)
    brief = min(briefs, key=lambda each: each.wall_ms)
    assert {each.kind for each in brief.data.samples} == {"op"}
    assert "too short to sample" in str(brief)


def test_no_system_call_fails(either_way, compiled):
    _recorder.tune_sampler(50_000, either_way)
    with whichloop.trace():
        assert compiled.interrupted_calls(400) == 0


def test_freed_code_keeps_its_name():
    with whichloop.trace() as profile:
        for number in range(12):
            space = {"thread_time": time.thread_time}
            body = f"    while thread_time() < end: [{number}] * 9999\n"
            exec(compile(f"def f{number}(end):\n{body}", f"<made {number}>", "exec"), space)
            space.pop(f"f{number}")(time.thread_time() + 0.01)
    sites = {(each.file, each.function) for each in profile.data.samples if "<made" in each.file}
    assert len(sites) > 6
    assert sites <= {(f"<made {n}>", name) for n in range(12) for name in (f"f{n}", "<module>")}


def test_deep_recursion_keeps_its_line():
    def down(depth):
        return up(depth - 1) if depth else interpret()

    def up(depth):
        return down(depth)

    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(30_000)
    try:
        with whichloop.trace() as profile:
            down(10_000)
    finally:
        sys.setrecursionlimit(limit)
    assert largest(profile, "python").function == "count" and "count" in profile.tree()


def test_a_free_is_on_the_line_that_dropped_the_array():
    with whichloop.trace() as profile:
        for _ in range(4):
            large = np.ones(5_000_000)
            del large
    frees = [each for each in sampled(profile, "native") if each.symbol == "freeing arrays"]
    assert [(source_of(each), each.count) for each in frees] == [("del large", 4)]


def test_an_inherited_method_goes_by_its_objects_class():
    class Mine(pd.DataFrame):
        pass

    values = np.arange(100.0)
    with whichloop.trace() as profile:
        pd.Series(values).astype("f4")
        Mine({"a": values}).astype("f4")
    calls = {loop.call for loop in profile.loops if loop.op == "astype"}
    assert calls == {"pandas.Series.astype", "pandas.DataFrame.astype"}


def test_a_decorated_function_has_all_of_its_time():
    from scipy import stats
    from sklearn.ensemble import ExtraTreesRegressor

    values = np.arange(60.0)
    model, column = ExtraTreesRegressor(2), values[:, None]
    for call, work in {
        "scipy.stats.ttest_1samp": lambda: stats.ttest_1samp(values, 3),
        "sklearn.ensemble.ExtraTreesRegressor.fit": lambda: model.fit(column, values),
        "datetime.datetime.strptime": lambda: datetime.datetime.strptime("2020", "%Y"),
    }.items():
        work()
        with whichloop.trace() as profile:
            repeat(work)
        beneath = [
            each for each in sampled(profile, "python") if each.function.endswith("<lambda>")
        ]
        assert {each.call for each in beneath if each.stack[-1].owner != "user"} == {call}


def test_code_that_a_library_generates_is_not_the_users():
    nx = pytest.importorskip("networkx")
    graph = nx.path_graph(40)
    with whichloop.trace() as profile:
        repeat(lambda: (nx.betweenness_centrality(graph, k=9), nx.to_numpy_array(graph)))
    assert all(file.endswith(".py") for file in profile.to_frame("line").file.dropna())
    assert profile.to_frame("call").call[0] == "networkx.betweenness_centrality"


def test_a_librarys_function_that_a_pool_runs_is_the_call():
    with whichloop.trace() as profile, ThreadPoolExecutor(1) as pool:
        pool.submit(np.median, np.arange(9.0)).result()
    assert {each.call for each in profile.loops if each.op == "partition"} == {"numpy.median"}


def test_a_call_that_an_override_takes_keeps_its_time():
    class Overriding:
        def __array_ufunc__(self, *arguments, **keywords):
            time.sleep(0.1)
            return interpret()

        __array_function__ = __array_ufunc__

    for call in (np.sin, np.sort, np.concatenate):
        with whichloop.trace() as profile:
            call([Overriding()] if call is np.concatenate else Overriding())
            sum(range(100_000))
        assert source_of(largest(profile, "waiting")) == "time.sleep(0.1)"
        assert largest(profile, "python").function == "count"


def test_threads_too_brief_for_a_sample_are_not_lost():
    with whichloop.trace() as profile:
        for _ in range(40):
            thread = threading.Thread(target=lambda: [count() for _ in range(4)])
            thread.start()
            thread.join()
    theirs = [each for each in profile.data.samples if each.thread != "MainThread"]
    assert sum(each.ms for each in theirs) + profile.data.unsampled_ms > profile.wall_ms / 4


def test_a_command_line_runner_is_not_the_call():
    click = pytest.importorskip("click")
    command = click.command("work")(lambda: np.median(np.ones(9)))
    with whichloop.trace() as profile:
        command([], standalone_mode=False)
    assert {loop.call for loop in profile.loops} == {"numpy.median", "numpy.ones"}
