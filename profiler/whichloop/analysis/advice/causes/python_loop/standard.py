"""The standard library's functions that are written in Python, and have a compiled match."""

from __future__ import annotations

from whichloop.analysis.advice.interpreted import is_interpreted
from whichloop.analysis.advice.places import Place
from whichloop.analysis.advice.recipes import recipe
from whichloop.analysis.advice.run import Run


@recipe(
    r"copy\.deepcopy",
    how="Copy only the parts that change. To copy all, pickle works in compiled code.",
    before="copy.deepcopy(state)",
    after="pickle.loads(pickle.dumps(state, -1))",
    left=0.3,
    assumes="it can be pickled, and has no __deepcopy__ of its own",
    exact=True,
)
def deep_copies(place: Place, run: Run) -> str | None:
    return "It visits each object in Python." if is_interpreted(place, run) else None


@recipe(
    r"statistics\.(mean|p?stdev|p?variance)",
    how="Use NumPy's mean, std or var. The sample's stdev and variance need ddof=1.",
    before="statistics.stdev(items)",
    after="np.std(items, ddof=1)",
    left=0.08,
    assumes="the items are floats, or may be taken for them",
)
def exact_statistics(place: Place, run: Run) -> str | None:
    why = "It turns each number into a fraction, to sum them exactly."
    return why if is_interpreted(place, run) else None


@recipe(
    r"_strptime\.\w+|datetime\.datetime\.strptime|time\.strptime|dateutil\.(parser\.)+parse",
    how="Parse all texts in one call. For single texts in ISO form, use datetime.fromisoformat.",
    before='[datetime.datetime.strptime(text, "%d/%m/%Y") for text in texts]',
    after='pd.to_datetime(texts, format="%d/%m/%Y").to_pydatetime().tolist()',
    left=0.55,
    exact=True,
)
def dates_one_by_one(place: Place, run: Run) -> str | None:
    is_slow = run.loop_around(place) and is_interpreted(place, run)
    return "It parses one date at a time, in Python." if is_slow else None
