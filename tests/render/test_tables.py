"""Frames and printed tables."""

import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tabulate import tabulate

import whichloop
from whichloop.model.keys import KEYS
from whichloop.render.tables import text_table

FIGURES = ["calls", "self_ms", "ms_per_call", "percent"]


@pytest.fixture(scope="module")
def profile():
    x, i = np.ones(5000), np.ones(5000, "i2")
    with whichloop.trace() as profile:
        with whichloop.region("1e3"):
            for _ in range(3):
                np.log(x[::-1] + i), np.log(x)
        with whichloop.region("a|b\x1b[2J"):
            np.frompyfunc(lambda v: v, 1, 1)(x.sum())
    return profile


@pytest.fixture(scope="module")
def empty():
    with whichloop.trace() as profile:
        pass
    return profile


@pytest.mark.parametrize(
    "by", [*(key for key in KEYS if key != "native"), ["line", "op"], ("op", "loop")]
)
def test_every_key_groups_all_calls(profile, empty, by):
    frame = profile.to_frame(by)
    assert frame.calls.sum() == 11
    assert frame.self_ms.sum() == pytest.approx(profile.op_ms)
    assert frame.percent.sum() == pytest.approx(100)
    assert frame.get("total_ms", frame.self_ms).is_monotonic_decreasing
    per_call = list(frame.self_ms / frame.calls)
    assert list(frame.ms_per_call) == pytest.approx(per_call, nan_ok=True)
    assert len(profile.table(by, tablefmt="plain").splitlines()) == len(frame) + 1
    assert empty.to_frame(by).dtypes.equals(frame.dtypes)
    assert "self ms" in empty.table(by)


def test_columns(profile):
    assert list(profile.to_frame()) == ["op", *FIGURES]
    assert list(profile.to_frame(["line", "op"])) == ["file", "line", "op", *FIGURES]
    described = "signature target layout size_path cast buffered overlap shapes inner elements"
    described += " ns_per_element symbol ran via blas evidence"
    assert set(described.split()) < set(profile.to_frame("loop"))


def test_a_loop_row_sums_its_call_sites(profile):
    log = profile.to_frame("loop").set_index("op").loc["log"]
    assert (log.calls, log.elements, log.inner, log.bytes_allocated) == (6, 30_000, 5000, 240_000)
    assert log.isna()["cast"]


def test_the_summary(profile, empty):
    lines = str(profile).splitlines()
    assert "ms wall" in lines[0]
    table = lines[[line[:3] for line in lines].index("op ") :]
    assert table[0].split() == ["op", "self", "ms", "ms/call", "calls", "%", "main", "loop"]
    assert table[5].startswith("Total OP Time: ")
    assert max(map(len, lines)) <= 100
    assert "Total OP Time: 0.000 ms" in str(empty)
    assert empty.events().empty


def test_top_sums_up_the_rest(profile):
    lines = profile.table(top=1, tablefmt="plain").splitlines()
    assert len(lines) == 3
    assert lines[2].startswith("(3 more)")


def test_names_stay_text(profile):
    table = profile.table("region", tablefmt="github")
    assert "1e3" in table
    assert r"a\|b\x1b[2J" in table


@pytest.mark.parametrize("by", ["ops", ["op", "lines"], [], None, 3])
def test_a_wrong_key_lists_the_valid_ones(profile, by):
    for method in (profile.to_frame, profile.table):
        with pytest.raises(ValueError, match="'op', 'loop', 'line'"):
            method(by)


def test_wrong_table_options(profile):
    with pytest.raises(ValueError, match="github"):
        profile.table(tablefmt="markdwn")
    with pytest.raises(ValueError, match="positive integer"):
        profile.table(top=0)


def test_a_profile_can_cross_to_another_process(profile):
    assert str(pickle.loads(pickle.dumps(profile))) == str(profile)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.lists(st.text(" a1.-|", max_size=9), min_size=3, max_size=3), min_size=1, max_size=4
    ),
    st.sampled_from(["plain", "simple"]),
)
def test_the_default_formats_are_laid_out_as_tabulate_does(rows, tablefmt):
    headers, align = ["op", "self ms", "loop"], ["left", "right", "left"]
    wanted = tabulate(rows, headers, tablefmt, disable_numparse=True, colalign=align)
    assert text_table(rows, headers, tablefmt, right=["self ms"]) == wanted
