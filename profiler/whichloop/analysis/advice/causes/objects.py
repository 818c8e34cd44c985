"""Work on Python objects, in an object array or in a list."""

from __future__ import annotations

from collections.abc import Iterator

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.items import Finding
from whichloop.analysis.advice.places import Place, is_direct, own_ms
from whichloop.analysis.advice.recipes import Match, Recipe, recipe, recipes_in
from whichloop.analysis.advice.run import Run
from whichloop.analysis.advice.words import duration
from whichloop.model.data import Loop
from whichloop.model.shapes import inputs_of, size_of

_LEAST_GAIN = 4
_NUMBERS = ("float", "int", "bool", "complex", "numpy.float", "numpy.int", "Fraction", "Decimal")


@recipe(
    r"numpy\.(concatenate|[vh]stack|column_stack|append|\w*[RC]Class\.__getitem__)",
    how="Keep the numbers in an array of their own. A DataFrame holds both, with a dtype for each "
    "column, and needs no converting back.",
    before="pd.DataFrame(np.hstack([numbers, text])).infer_objects()",
    after="pd.concat([pd.DataFrame(numbers), pd.DataFrame(text)], axis=1, ignore_index=True)",
    left=0.1,
    exact=True,
)
def mixed_stack(place: Place, run: Run) -> Match | None:
    row = place.row("concatenate")
    if not row or row.operands[-1].dtype not in ("object", "str"):
        return None
    numbers = sum(size_of(a) for a in inputs_of(row) if a.dtype.startswith(("float", "int")))
    if 2 * numbers < size_of(row.operands[-1]):
        return None
    back = [
        each
        for each in run.rows
        if each.about.converts and each.dtypes.inputs[:1] == (row.operands[-1].dtype,)
    ]
    why = (
        f"One operand holds text or objects, so all {numbers:,} numbers become such too, and have "
        f"to be converted back."
    )
    return Match(why, place.shares + run.shares_of(*back))


numbers = Recipe(
    name="numbers",
    how="Give the inputs and the output a numeric dtype, once, where they are made.",
    before="a * 2 + 1",
    after="""
        a = a.astype(float)
        a * 2 + 1
    """,
    left=0.1,
    assumes="the items are numbers that float64 can hold",
)
codes = Recipe(
    name="codes",
    how="Replace the strings by integer codes once, and compare or sort those.",
    before="np.argsort(a, kind='stable')",
    after="""
        codes, names = pd.factorize(a, sort=True)
        np.argsort(codes, kind='stable')
    """,
    left=0.3,
    exact=True,
)
array_once = Recipe(
    name="array_once",
    how="Keep the data in an array, made once.",
    before="[np.dot(values, row) for row in rows]",
    after="""
        values = np.asarray(values)
        [np.dot(values, row) for row in rows]
    """,
    left=0.1,
    exact=True,
)


def _is_listed(loop: Loop) -> bool:
    if loop.about.converts:
        return not inputs_of(loop) and loop.calls > 1 and loop.about.may_view
    if loop.about.product and loop.kind == "function" and not loop.about.subscripts:
        return len(inputs_of(loop)) < 2  # Only its arrays are recorded.
    has_list = any(each.dtype in ("list", "tuple") for each in loop.operands)
    takes_arrays = loop.is_linear or loop.about.product
    return has_list and takes_arrays and loop.about.method not in ("at", "reduceat")


def _fix(loop: Loop) -> tuple[Recipe | None, str] | None:
    """With what is slow about the row. None if it is not work on objects, or not the user's."""
    if _is_listed(loop) and is_direct(loop):
        return array_once, "Each call converts a Python sequence to an array, an object at a time"
    if loop.ran != "object" and all(each.dtype != "object" for each in loop.operands):
        return None
    items = [each.item_type for each in loop.operands if each.item_type]
    why = "Its elements are Python objects, so each takes a call into the interpreter"
    if all(each.startswith(_NUMBERS) for each in items):
        if loop.about.converts:
            why = "It converts between numbers and Python objects, one at a time"
        # A library's own use of objects is not the user's to change, but the user's numbers are.
        return (numbers, why) if is_direct(loop) or (items and loop.is_linear) else None
    if not is_direct(loop) or not (loop.is_linear or loop.about.orders):
        return None
    return codes if set(items) == {"str"} and loop.about.orders else None, why


def _boxed(run: Run) -> Iterator[Finding]:
    for loop in run.rows:
        if not loop.elements or not (found := _fix(loop)):
            continue
        numeric_ns = loop.rates.numeric_ns * loop.calls or (
            loop.elements * run.rates.scalar_ns_per_element + loop.calls * run.rates.dispatch_ns
        )
        if not numeric_ns or own_ms(loop) * 1e6 < _LEAST_GAIN * numeric_ns:
            continue
        fix, why = found
        left = max(numeric_ns / 1e6 / own_ms(loop), codes.left * (fix is codes))
        name = loop.op if is_direct(loop) else loop.call or loop.op
        finding = (fix or numbers).finding(loop.site, name, "", run.shares_of(loop), left)
        finding.message = (
            f"{why}: {duration(loop.self_ms * 1e6 / loop.elements)} an element, against "
            f"{duration(numeric_ns / loop.elements)} for a numeric loop."
        )
        if not fix:
            finding.how = finding.code = ""
        yield finding


CAUSE = Cause("object", [*recipes_in(globals()), _boxed])
