"""A profile as pandas DataFrames."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

from whichloop.model.data import Recorded
from whichloop.model.grouping import LOOP_COLUMNS, columns_of, getter, group, keys_of

_TOTALS = ("calls", "self_ms", "ms_per_call", "percent")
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
        "dispatch_ms gflops",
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
    groups = group(data.loops, by)
    columns = {name: [each.key[name] for each in groups] for name in columns_of(by)}
    columns |= {name: [getattr(each, name) for each in groups] for name in _TOTALS}
    if "loop" in keys_of(by):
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
