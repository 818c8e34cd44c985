"""`region` and `explain` leave a function what it was."""

import asyncio
import inspect
import logging
import pickle
import warnings

import numpy as np
import pytest

import whichloop

X = np.ones(9)
both = pytest.mark.parametrize(
    "decorate", [whichloop.region("r"), whichloop.explain(quiet=True)], ids=["region", "explain"]
)


def regions(profile):
    return {loop.op: loop.region for loop in profile.loops}


def test_a_generator_is_labelled_and_its_consumer_is_not():
    @whichloop.region("outer")
    def items():
        with whichloop.region("inner"):
            yield np.sin(X)
            yield np.cos(X)
        np.tan(X)

    with whichloop.trace() as profile:
        for _ in items():
            np.exp(X)
    inner = "outer/inner"
    assert regions(profile) == {"sin": inner, "exp": None, "cos": inner, "tan": "outer"}


def test_coroutines_and_async_generators_keep_their_labels_apart():
    @whichloop.region("source")
    async def source():
        await asyncio.sleep(0)
        yield np.sin(X)

    @whichloop.region("consumer")
    async def consume():
        async for _ in source():
            np.cos(X)

    async def other():
        await asyncio.sleep(0)
        np.tan(X)

    async def main():
        await asyncio.gather(consume(), other())

    with whichloop.trace() as profile:
        asyncio.run(main())
    assert regions(profile) == {"sin": "consumer/source", "cos": "consumer", "tan": None}


@both
def test_an_async_generator_takes_values_and_errors_and_is_closed_once(decorate, caplog):
    seen = []

    @decorate
    async def echo():
        try:
            seen.append((yield 1))
            yield 2
        except KeyError:
            yield 3
        finally:
            await asyncio.sleep(0)
            seen.append("closed")

    async def main():
        items = echo()
        return [
            await anext(items),
            await items.asend("sent"),
            await items.athrow(KeyError()),
        ], items

    assert inspect.isasyncgenfunction(echo)
    assert asyncio.run(main())[0] == [1, 2, 3]
    assert seen == ["sent", "closed"] and not caplog.records


@both
def test_stacklevel_names_the_caller(decorate, caplog):
    def warn():
        warnings.warn("old", stacklevel=3)
        logging.warning("old", stacklevel=3)

    plain, generator = decorate(lambda: warn()), decorate(lambda: (yield warn()))
    with warnings.catch_warnings(record=True, action="always") as seen:
        plain(), list(generator())
        line = inspect.currentframe().f_lineno - 1
    assert [(each.filename, each.lineno) for each in seen] == [(__file__, line)] * 2
    assert [(each.pathname, each.lineno) for each in caplog.records] == [(__file__, line)] * 2


@whichloop.region("by name")
@whichloop.explain(quiet=True)
def importable():
    pass


def test_pickle_finds_a_decorated_function_by_name():
    assert pickle.loads(pickle.dumps(importable)) is importable


@both
def test_joblib_can_send_one_by_value(decorate):
    cloudpickle = pytest.importorskip("cloudpickle")
    function = decorate(lambda: np.sin(X)[0])
    assert function() == pickle.loads(cloudpickle.dumps(function))() == np.sin(1.0)
