"""Calls of pandas and xarray that go through rows, groups or cells in Python."""

from __future__ import annotations

import re

from whichloop.analysis.advice.interpreted import MANY_CALLS, interpreted, is_interpreted
from whichloop.analysis.advice.places import Place
from whichloop.analysis.advice.recipes import Match, recipe
from whichloop.analysis.advice.run import Run

_BY_COLUMNS = "Work on whole columns. np.where and np.select take the place of if and elif."
_GROUPS = r"pandas\..*(GroupBy|Resampler)\."


def _whole_loop(place: Place, run: Run, why: str) -> Match:
    return Match(why, interpreted(run.shares_in_loop(place), run) + place.shares)


@recipe(
    r"pandas\.(DataFrame\.(iterrows|itertuples|to_dict)|Series\.items)",
    how=f"{_BY_COLUMNS} If a loop has to stay, zip the columns' tolist().",
    before='[row["x"] * row["y"] for _, row in frame.iterrows()]',
    after='(frame["x"] * frame["y"]).tolist()',
    left=0.02,
)
def iterated_rows(place: Place, run: Run) -> Match | None:
    if "iterrows" in place.function:
        return _whole_loop(place, run, "iterrows builds a Series for every row.")
    if "to_dict" in place.function:
        why = "It makes a dict for each row, which the loop then works on."
        return (
            _whole_loop(place, run, why)
            if "records" in place.text and place.context.loops
            else None
        )
    return (
        None if "zip" in place.text else _whole_loop(place, run, "It goes through rows in Python.")
    )


@recipe(
    r"pandas\.DataFrame\.(apply|aggregate|transform)",
    how=_BY_COLUMNS,
    before='frame.apply(lambda row: 1.0 if row["x"] > 0.5 else row["y"], axis=1)',
    after='np.select([frame["x"] > 0.5], [1.0], default=frame["y"])',
    left=0.02,
)
def applied_to_rows(place: Place, run: Run) -> str | None:
    by_rows = place.inside("FrameColumnApply") > 0 or re.search(r"axis ?= ?(1|.col)", place.text)
    why = (
        "With axis=1 it boxes every value, builds a Series for each row and calls a function on it."
    )
    return why if by_rows and is_interpreted(place, run, 0.3) else None


@recipe(
    rf"{_GROUPS}(transform|apply)",
    how="Call the window's method on the groupby itself, which handles all groups in compiled "
    "code.",
    before='frame.groupby("key")["x"].transform(lambda s: s.rolling(5, min_periods=1).mean())',
    after="""
        means = frame.groupby("key")["x"].rolling(5, min_periods=1).mean()
        means.droplevel(0).loc[frame.index]
    """,
    left=0.3,
    assumes="the frame's index has no duplicates",
)
def windows_by_group(place: Place, run: Run) -> str | None:
    why = "It calls a Python function for each group, which sets up a window each time."
    return (
        why
        if place.inside(r"Rolling|Window|Expanding") > 0.15 and is_interpreted(place, run)
        else None
    )


@recipe(
    rf"{_GROUPS}(transform|apply|aggregate|agg|filter|describe|__iter__)|pandas\..*\.get_iterator"
    r"|pandas\.(DataFrame\.)?(pivot_table|crosstab)",
    how="Build it from the groupby's own methods, given by name. They include sum, mean, std, min, "
    "max, quantile, size, nunique, first, rank, shift, diff and cumsum.",
    before='frame.groupby("key")["x"].transform(lambda s: s - s.mean())',
    after='frame["x"] - frame.groupby("key")["x"].transform("mean")',
    left=0.05,
)
def function_for_each_group(place: Place, run: Run) -> Match | str | None:
    if place.inside(r"get_iterator|Splitter") > 0.5 and place.context.loops:
        match = _whole_loop(place, run, "The loop builds a frame for each group, and works on it.")
        return match if place.calls >= MANY_CALLS or is_interpreted(place, run, 0.7) else None
    in_python = place.inside(
        r"_python_a|_transform_general|_aggregate_series_pure|apply_groupwise|get_iterator"
    )
    why = "It builds a Series or a frame for each group, and calls a Python function on it."
    is_looped = in_python > 0.5 or place.calls_back
    return why if is_looped and is_interpreted(place, run, 0.3) else None


@recipe(
    r"pandas\..*(Rolling|Expanding|Window)\w*\.apply",
    how="Use the window's own methods, or work on all windows at once as the rows of a view.",
    before="series.rolling(k).apply(lambda window: window.max() - window.min()).dropna()",
    after="""
        windows = np.lib.stride_tricks.sliding_window_view(series, k)
        windows.max(axis=1) - windows.min(axis=1)
    """,
    left=0.02,
)
def function_for_each_window(place: Place, run: Run) -> str | None:
    return "It calls a Python function for each window." if is_interpreted(place, run) else None


@recipe(
    r"pandas\.Series\.apply",
    how="Make the frame from a list of all the rows.",
    before="series.apply(pd.Series)",
    after="pd.DataFrame(series.tolist(), series.index)",
    left=0.02,
    exact=True,
)
def series_for_each_value(place: Place, run: Run) -> str | None:
    is_built = re.search(r"\bSeries\b", place.text) and is_interpreted(place, run)
    return "It builds a Series for each value, and then aligns them all." if is_built else None


@recipe(
    r"pandas\.(Series\.(apply|map|transform)|DataFrame\.(map|applymap|apply))",
    how="Use operators, np.where, pd.to_datetime and the methods under .dt and .str on the whole "
    "column. If its values repeat, series.astype('category').map(function) calls the function "
    "once for each.",
    before="series.apply(lambda x: x * x if x > 0.5 else 0.0)",
    after="np.where(series > 0.5, series * series, 0.0)",
    left=0.08,
)
def function_for_each_value(place: Place, run: Run) -> str | None:
    by_value = place.inside(r"map_array|map_infer") > 0.5 and is_interpreted(place, run)
    return "It calls a Python function for each value." if by_value else None


@recipe(
    r"pandas\.(\w*\.)*\w*StringMethods\.\w+",
    how="Make the column categorical, so that a string method runs once for each distinct value. "
    "Map through it to keep the result categorical for the next method.",
    before='series.str.split("-").str[0]',
    after='series.astype("category").map(lambda text: text.split("-")[0])',
    left=0.25,
    assumes="the column has far fewer distinct values than rows",
    exact=True,
)
def string_methods(place: Place, run: Run) -> str | None:
    by_value = place.inside("_str_map") > 0.5 and place.calls < MANY_CALLS
    why = "pandas calls Python's own string method for each row."
    return (
        why if by_value and place.ms > 0.03 * run.work_ms and is_interpreted(place, run) else None
    )


@recipe(
    r"pandas\..*strftime|pandas\..*Properties\..*",
    how="Format each distinct date once.",
    before='times.dt.strftime("%d %b %Y")',
    after="""
        codes, days = pd.factorize(times.dt.floor("D"))
        pd.Series(days.strftime("%d %b %Y")[codes], times.index)
    """,
    left=0.05,
    assumes="dates repeat, none is missing, and the format has nothing finer than a day",
    exact=True,
)
def formatted_dates(place: Place, run: Run) -> str | None:
    is_coarse = "strftime" in place.text and not re.search(r"%[HIMSfTXc]", place.text)
    return "It formats each row's date through a Python object." if is_coarse else None


@recipe(
    r"pandas\.(to_datetime|read_csv|Series\.astype|DatetimeIndex.*)",
    how="Give the format, which read_csv takes as date_format.",
    before='pd.to_datetime(texts, format="mixed")',
    after='pd.to_datetime(texts, format="%m/%d/%y %I:%M %p")',
    left=0.1,
    assumes="all dates have one format",
    exact=True,
)
def guessed_dates(place: Place, run: Run) -> str | None:
    why = "It guesses the format of each date by itself, in Python."
    return why if place.inside(r"^dateutil\.") > 0.4 else None


@recipe(
    r"pandas\.read_(csv|table)",
    how='Give a separator of one character, or r"\\s+", and leave out engine and skipfooter, so '
    "that the compiled parser runs.",
    before='pd.read_csv(io.StringIO(text), sep=", ", engine="python")',
    after='pd.read_csv(io.StringIO(text), sep=",", skipinitialspace=True)',
    left=0.2,
)
def parsed_by_line(place: Place, run: Run) -> str | None:
    why = "With these arguments pandas splits each line in Python."
    return why if place.inside("PythonParser") > 0.5 else None


@recipe(
    r"pandas\..*(Indexer|DataFrame|Series)\.__[gs]etitem__",
    how=f"{_BY_COLUMNS} If a loop has to stay, run it on the columns' to_numpy() or tolist(), and "
    "assign the results once.",
    before='[frame.loc[i, "x"] * frame.loc[i, "y"] for i in frame.index]',
    after='(frame["x"] * frame["y"]).tolist()',
    left=0.02,
)
def cell_by_cell(place: Place, run: Run) -> Match | None:
    around = run.loop_around(place)
    is_small = all(row.elements <= 64 * row.calls for row in place.rows)
    if not (around and around.varies and is_small and is_interpreted(place, run, 0.6)):
        return None
    if (
        place.calls < MANY_CALLS
        and place.inside(r"_[gs]et_value|_ixs|_with_indexer|_AtIndexer") < 0.3
    ):
        return None
    return _whole_loop(place, run, "The loop reads or writes a frame one cell or row at a time.")


@recipe(
    r"xarray\.\w+\.(quantile|median)",
    how="Pass skipna=False.",
    before='field.quantile(0.9, dim="time")',
    after='field.quantile(0.9, dim="time", skipna=False)',
    left=0.05,
    assumes="the data has no NaN, or only cells that are NaN throughout",
)
def quantile_of_each_cell(place: Place, run: Run) -> str | None:
    why = "To skip NaN it calls np.nanquantile, which loops over every cell in Python."
    return why if place.inside("apply_along_axis|_nanquantile") > 0.5 or _many_ops(place) else None


def _many_ops(place: Place) -> bool:
    return max((row.calls for row in place.rows), default=0) > MANY_CALLS * max(place.calls, 1)


@recipe(
    r"xarray\.\w+\.(sel|isel|interp|__getitem__|__setitem__)|xarray\..*LocIndexer.*",
    how="Select all points in one call, with indexers that share a dimension.",
    before="[field.sel(x=x, y=y).values for x, y in zip(xs, ys)]",
    after="""
        points = {"x": xr.DataArray(xs, dims="point"), "y": xr.DataArray(ys, dims="point")}
        field.sel(points).transpose("point", ...).values
    """,
    left=0.02,
    exact=True,
)
def point_by_point(place: Place, run: Run) -> Match | None:
    around = run.loop_around(place)
    if not (around and around.varies and is_interpreted(place, run, 0.6)):
        return None
    why = "Each selection looks up labels and builds a new array with its coordinates, in Python."
    return None if 0 < place.calls < MANY_CALLS else _whole_loop(place, run, why)


@recipe(
    r"xarray\..*(apply_ufunc|GroupBy\w*\.(map|apply))",
    how="Write it with xarray's own methods along the dimension, or pass apply_ufunc a function "
    "that takes whole arrays, without vectorize=True.",
    before='xr.apply_ufunc(np.ptp, field, input_core_dims=[["time"]], vectorize=True)',
    after='xr.apply_ufunc(np.ptp, field, input_core_dims=[["time"]], kwargs={"axis": -1})',
    left=0.05,
)
def function_for_each_cell(place: Place, run: Run) -> str | None:
    is_looped = place.inside(r"vectorize|GroupBy") > 0.5 and is_interpreted(place, run)
    return "It calls a Python function for each cell or group." if is_looped else None


@recipe(
    r"xarray\..*(GroupBy|Resample)\w*\.(mean|sum|min|max|std|var|count|median)",
    how="Let pandas reduce all groups at once, or install flox, which xarray then uses. For groups "
    "of one size, field.coarsen is faster still.",
    before='field.groupby("key").mean().values',
    after="""
        table = pd.DataFrame(field.values.reshape(len(field), -1))  # the grouped axis is the first
        table.groupby(field["key"].values).mean().to_numpy().reshape(-1, *field.shape[1:])
    """,
    left=0.05,
)
def reduction_of_each_group(place: Place, run: Run) -> str | None:
    why = "It builds and reduces an array for each group, in Python, and then joins them."
    return why if is_interpreted(place, run, 0.7) and place.inside("^flox") < 0.1 else None
