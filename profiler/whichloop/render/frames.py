"""A profile as pandas DataFrames."""

from __future__ import annotations

from collections.abc import Sequence
from operator import attrgetter
from typing import Any

import pandas as pd

from whichloop.analysis.comparison import Difference
from whichloop.model.data import Recorded
from whichloop.model.grouping import getter, totals
from whichloop.model.keys import LOOP_COLUMNS, columns_of, is_by_place, keys_of

_TOTALS = ("calls", "self_ms", "ms_per_call", "percent")
_SAMPLED = ("native_ms", "python_ms", "waiting_ms", "helper_ms")
_PLACE_TOTALS = ("native_ms", "python_ms", "waiting_ms", "total_ms", "helper_ms")
_NATIVE_TOTALS = ("total_ms", "percent", "helper_ms")
_LOOP_FIGURES = (
    *("shapes", "inner", "elements", "ns_per_element", "loop_ms", "buffer_ms", "dispatch_ms"),
    *("bytes_allocated", "page_faults", "blas_calls", "gflops", "errors"),
)
_EVENT_COLUMNS = (*LOOP_COLUMNS, "file", "line", "function", "region", "thread", "process")

# Stated, so that a column has one dtype whether or not it has values. The rest are text.
_DTYPES = {
    column: dtype
    for dtype, columns in {
        "int64": "calls elements bytes_allocated blas_calls errors",
        "Int64": "line column library_line page_faults",
        "bool": "buffered overlap",
        "float64": "self_ms ms_per_call percent inner ns_per_element loop_ms buffer_ms "
        "dispatch_ms gflops native_ms python_ms waiting_ms total_ms helper_ms",
    }.items()
    for column in columns.split()
}


def _frame(columns: dict[str, list[Any]]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: pd.Series(values, dtype=_DTYPES.get(name, object))
            for name, values in columns.items()
        }
    )


def totals_frame(data: Recorded, by: str | Sequence[str]) -> pd.DataFrame:
    groups, keys = totals(data, by), keys_of(by)
    columns = {name: [each.key[name] for each in groups] for name in columns_of(by)}
    figures: tuple[str, ...] = _TOTALS + _PLACE_TOTALS * is_by_place(keys)
    if "native" in keys:
        columns["ran"] = [max(each.samples, key=attrgetter("ms")).ran for each in groups]
        figures = _NATIVE_TOTALS
    columns |= {name: [getattr(each, name) for each in groups] for name in figures}
    if data.unsampled_ms is None:  # Without the sampler these are not known to be zero.
        columns |= {name: [None] * len(groups) for name in _SAMPLED if name in columns}
    if "loop" in keys:
        merged = [each.merged() for each in groups]
        columns |= {name: list(map(getter(name), merged)) for name in _LOOP_FIGURES}
    return _frame(columns)


def events_frame(data: Recorded) -> pd.DataFrame:
    events = data.events
    loops = _frame({name: list(map(getter(name), data.loops)) for name in _EVENT_COLUMNS})
    times = pd.DataFrame(
        {
            "start_ms": events["start_ns"] / 1e6,
            "duration_ms": events["duration_ns"] / 1e6,
            "self_ms": events["self_ns"] / 1e6,
            "elements": events["elements"],
            "inner_calls": events["inner_calls"],
            "depth": events["depth"],
        }
    )
    return pd.concat([times, loops.take(events["loop"]).reset_index(drop=True)], axis=1)


_CHANGE_KEYS = {
    "op": {"op": object},
    "loop": {"op": object},
    "line": {"file": object, "line": "Int64"},
    "function": {"file": object, "function": object},
    "call": {"call": object},
    "region": {"region": object},
}
_CHANGE_COLUMNS = {
    **dict.fromkeys(["before_ms", "after_ms", "speedup"], "float64"),
    **dict.fromkeys(["before_calls", "after_calls", "calls_change"], "int64"),
    "loop_changed": "bool",
    **dict.fromkeys(["before_loop", "after_loop"], object),
    **dict.fromkeys(["before_total_ms", "after_total_ms"], "float64"),
}


def changes_frame(difference: Difference, by: str) -> pd.DataFrame:
    changes = difference.changes(by)
    samples = [each.sample for each in changes]
    groups: list[tuple[Any, Any]] = [(_CHANGE_KEYS[by], samples), (_CHANGE_COLUMNS, changes)]
    return pd.DataFrame(
        {
            name: pd.Series([getattr(row, name) for row in rows], dtype=dtype)
            for columns, rows in groups
            for name, dtype in columns.items()
        }
    )
