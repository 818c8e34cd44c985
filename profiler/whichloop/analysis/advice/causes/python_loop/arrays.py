"""Calls of NumPy, SciPy and scikit-learn that loop in Python, or cost too much for a loop."""

from __future__ import annotations

import re

from whichloop.analysis.advice.interpreted import MANY_CALLS, is_interpreted, samples_in
from whichloop.analysis.advice.places import Place, largest
from whichloop.analysis.advice.recipes import Match, recipe
from whichloop.analysis.advice.run import Run
from whichloop.model.limits import FEWEST_SAMPLES, SMALL_CALL


def _is_called_for_each(place: Place, run: Run) -> bool:
    is_small = all(largest(row) <= 8 * SMALL_CALL for row in place.rows)
    return place.calls >= MANY_CALLS and is_small and is_interpreted(place, run)


def _takes_out_elements(place: Place) -> bool:
    in_numpy = [s for s in place.shares if "_multiarray_umath" in (s.part.library or "")]
    return samples_in(in_numpy) >= FEWEST_SAMPLES // 2 and not place.calls_back


@recipe(
    r"numpy\.(vectorize\..*|.*\(vectorized\).*)",
    how="Write the function with operations on whole arrays, and np.where for its branches.",
    before="np.vectorize(lambda x: x * x if x > 0.5 else 0.0)(a)",
    after="np.where(a > 0.5, a * a, 0.0)",
    left=0.05,
)
def vectorized(place: Place, run: Run) -> str:
    return "np.vectorize and np.frompyfunc call a Python function for each element."


@recipe(
    r"numpy\.(ma\.)?apply_along_axis",
    how="Write the function with calls that take an axis.",
    before="np.apply_along_axis(lambda row: row.max() - row.min(), 1, a)",
    after="a.max(axis=1) - a.min(axis=1)",
    left=0.05,
)
def along_axis(place: Place, run: Run) -> str | None:
    why = "np.apply_along_axis calls a Python function for each row."
    return why if is_interpreted(place, run, 0.4) else None


@recipe(
    r"numpy\.nan(quantile|percentile)",
    how="Sort once, which puts NaN last, and interpolate by each row's count. Where there is no "
    "NaN, np.quantile does the same.",
    before="np.nanquantile(a, q, axis=-1)",
    after="""
        ordered = np.sort(a, axis=-1)
        at = q * np.maximum((a == a).sum(axis=-1, keepdims=True) - 1, 0)
        low = np.take_along_axis(ordered, np.floor(at).astype(int), -1)
        high = np.take_along_axis(ordered, np.ceil(at).astype(int), -1)
        (low + (high - low) * (at % 1))[..., 0]
    """,
    left=0.05,
    assumes="the method is the default one",
)
def quantile_of_each_row(place: Place, run: Run) -> str | None:
    is_looped = place.inside("apply_along_axis") > 0.5 and is_interpreted(place, run)
    return "Along an axis, it loops over every row in Python." if is_looped else None


@recipe(
    r"numpy\.genfromtxt",
    how="Use a compiled reader: np.loadtxt, or pd.read_csv if values are missing.",
    before='np.genfromtxt(lines, delimiter=",")',
    after='np.loadtxt(lines, delimiter=",")',
    left=0.35,
    exact=True,
)
def parsed_in_python(place: Place, run: Run) -> str:
    return "np.genfromtxt splits and converts every field in Python."


@recipe(
    r"|(builtins\.)?(sum|min|max|any|all|sorted)|numpy\.\w+",
    how="Use NumPy's function of that name; np.sort for sorted.",
    before="sum(a)",
    after="np.sum(a)",
    left=0.02,
)
def builtin_on_array(place: Place, run: Run) -> str | None:
    called = re.fullmatch(r"(sum|min|max|any|all|sorted)\((?!.* for ).*\)", place.text)
    if called and _takes_out_elements(place):
        return f"Python's own {called[1]}() takes an array's elements out one at a time."
    return None


@recipe(
    r"collections\.Counter.*",
    how="Count with np.unique, or with np.bincount for small whole numbers.",
    before="sorted(collections.Counter(a).items())",
    after="list(zip(*np.unique(a, return_counts=True)))",
    left=0.15,
    exact=True,
)
def counted_in_python(place: Place, run: Run) -> str | None:
    why = "Counter takes an array's elements out one at a time, and hashes each."
    return why if _takes_out_elements(place) else None


@recipe(
    r"numpy\.fromiter",
    how="Write the function with operations on whole arrays, and np.where for its branches.",
    before="np.fromiter(map(lambda x: x * x if x > 0.5 else 0.0, a), float)",
    after="np.where(a > 0.5, a * a, 0.0)",
    left=0.05,
)
def filled_by_items(place: Place, run: Run) -> str | None:
    is_lookup = len(re.findall(r"\bin\b", place.text)) > 1
    runs_python = any(frame.owner == "user" for frames in place.below for frame in frames)
    why = "It runs Python code for each element."
    return why if runs_python and not is_lookup and place.ms > 0.1 * run.work_ms else None


@recipe(
    r"scipy\.integrate\.solve_ivp",
    how="Use odeint, whose stepping is compiled. It has a row for each time, and takes rtol, atol "
    "and args too.",
    before="solve_ivp(f, (times[0], times[-1]), y0, t_eval=times, rtol=1e-8, atol=1e-10).y",
    after="scipy.integrate.odeint(f, y0, times, tfirst=True, rtol=1e-8, atol=1e-10).T",
    left=0.1,
    assumes="the state is real, and that events and dense output are not needed",
)
def stepped_in_python(place: Place, run: Run) -> Match | None:
    own = place.own_shares
    if re.search("events|dense_output", place.text) or not is_interpreted(place, run, 0.7):
        return None
    why = "solve_ivp takes each step in Python, which for a small system costs more than the step."
    return Match(why, own) if sum(each.ms for each in own) > 0.4 * place.ms else None


@recipe(
    r"scipy\.ndimage\.generic_filter(1d)?",
    how="Use a compiled filter, such as uniform_filter, maximum_filter or median_filter, or work "
    "on all windows at once as a view.",
    before='scipy.ndimage.generic_filter(image, np.std, 3, mode="nearest")',
    after="""
        padded = np.pad(image, 1, "edge")
        np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).std(axis=(-2, -1))
    """,
    left=0.03,
)
def function_for_each_pixel(place: Place, run: Run) -> str | None:
    return "It calls a Python function for each pixel." if is_interpreted(place, run) else None


@recipe(
    r"scipy\.spatial\.distance\.[cp]dist|sklearn\.metrics\.pairwise_distances",
    how="Name one of the compiled metrics, or write the function for whole arrays.",
    before="scipy.spatial.distance.pdist(points, lambda u, v: np.abs(u - v).sum())",
    after='scipy.spatial.distance.pdist(points, "cityblock")',
    left=0.02,
)
def function_for_each_pair(place: Place, run: Run) -> str | None:
    is_callable = place.calls_back or place.inside("callable") > 0.5
    return (
        "It calls a Python function for each pair."
        if is_callable and is_interpreted(place, run)
        else None
    )


@recipe(
    r"scipy\.stats\..*",
    how="Pass all values in one call, and do not freeze a distribution for one use. Where calls "
    "have to stay apart, use scipy.special or a Generator's own methods.",
    before="[scipy.stats.norm(mean, 2).cdf(x) for mean, x in zip(means, xs)]",
    after="scipy.stats.norm.cdf(xs, means, 2)",
    left=0.03,
)
def statistics_one_by_one(place: Place, run: Run) -> str | None:
    if place.inside(r"freeze|rv_frozen\.__init__|_frozen\.__init__") > 0.5 and run.loop_around(
        place
    ):
        return "Each turn makes a frozen distribution, which takes long to set up."
    why = f"Each of {place.calls:,} calls checks and broadcasts its arguments in Python."
    return why if _is_called_for_each(place, run) and not place.calls_back else None


@recipe(
    r"sklearn\..*\.(predict\w*|transform|decision_function|score_samples|kneighbors)",
    how="Pass all samples in one call.",
    before="[model.predict(sample[None])[0] for sample in samples]",
    after="model.predict(samples)",
    left=0.02,
)
def sample_by_sample(place: Place, run: Run) -> str | None:
    around = run.loop_around(place)
    is_small = all(largest(row) <= SMALL_CALL or row.about.product for row in place.rows)
    if not (around and around.varies and is_small and place.calls >= MANY_CALLS // 4):
        return None
    why = f"Each of {place.calls:,} calls validates its input, which costs more than the model."
    return why if is_interpreted(place, run) else None


@recipe(
    r"numpy\.ma\..*|(pint|astropy\.units|unyt|quantities|uncertainties)\..*",
    how="Take the plain array out before the loop, and put the mask or the unit back after it.",
    before="[(row * 2 + 1).sum() for row in masked]",
    after="""
        data, valid = masked.data, ~np.ma.getmaskarray(masked)
        [(row * 2 + 1).sum(where=keep) for row, keep in zip(data, valid)]
    """,
    left=0.2,
)
def wrapped_arrays(place: Place, run: Run) -> str | None:
    is_repeated = place.calls >= MANY_CALLS or (not place.rows and run.loop_around(place))
    if not is_repeated or not is_interpreted(place, run):
        return None
    return "Each small operation on a masked array or a quantity goes through layers of Python."
