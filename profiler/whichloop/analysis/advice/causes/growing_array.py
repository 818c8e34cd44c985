"""An array, frame, sparse matrix or list is copied whole each time that it grows."""

from __future__ import annotations

import re

from whichloop.analysis.advice.cause import Cause
from whichloop.analysis.advice.growth import MANY_STEPS, growth_of, is_fed_back
from whichloop.analysis.advice.interpreted import samples_in
from whichloop.analysis.advice.places import Place, is_direct, ms_of
from whichloop.analysis.advice.recipes import Match, recipe, recipes_in
from whichloop.analysis.advice.run import Run
from whichloop.model.limits import FEWEST_SAMPLES
from whichloop.model.shapes import inputs_of

_FEWEST_COPIES = 3  # Doubling an array whenever it is full makes two.
_REJOINED = r"\s*([\w.]+) = (\1 \+ |.* \+ \1\s*$)"


def _copied_whole(place: Place, run: Run, what: str) -> Match | None:
    if not (growth := growth_of(place, run)) or not growth.grows or growth.copies < _FEWEST_COPIES:
        return None
    # Pieces of rising size may have nothing to do with each other.
    main = growth.rows[-1]
    is_apart = is_direct(main) and inputs_of(main) and not is_fed_back(growth.rows, run)
    if is_apart and run.links.unchanged(main, 0) < 0.5:  # A list's first piece stays the same.
        return None
    why = (
        f"Each of {growth.calls:,} calls copies the whole {what}, which grows to "
        f"{growth.largest:,} elements, so the time rises with the square of its size."
    )
    return Match(why, left=0.05 + 1 / growth.copies)


@recipe(
    r"numpy\.(append|concatenate|[vhd]?stack|column_stack|row_stack|block|insert|resize|pad"
    r"|union1d|ma\.\w+|\w*(AxisConcatenator|[RC]Class)\.__getitem__)",
    how="Gather the pieces in a list, and join them once after the loop, with np.vstack for rows "
    "or np.column_stack for columns.",
    before="""
        result = np.empty(0)
        for piece in source:
            result = np.append(result, piece)
    """,
    after="""
        pieces = []
        for piece in source:
            pieces.append(piece)
        result = np.concatenate(pieces) if np.ndim(pieces[0]) else np.array(pieces)
    """,
    left=0.05,
    assumes="the loop does not need the whole array at each step",
    exact=True,
)
def appended_array(place: Place, run: Run) -> Match | None:
    return _copied_whole(place, run, "array")


@recipe(
    r"numpy\.(array|asarray)|pandas\.(DataFrame|Series)",
    how="Convert the list once, after the loop. If each turn needs the array, fill one of the "
    "final size and take a slice of it.",
    before="""
        pieces = []
        for piece in source:
            pieces.append(piece)
            result = np.array(pieces)
    """,
    after="""
        table = np.empty((len(source), *np.shape(source[0])))
        for i, piece in enumerate(source):
            table[i] = piece
            result = table[: i + 1]
    """,
    left=0.05,
    assumes="it is one list that grows",
    exact=True,
)
def converted_list(place: Place, run: Run) -> Match | None:
    return _copied_whole(place, run, "list") if place.context.varies else None


@recipe(
    r"numpy\.(setitem|copyto)",
    how="Make the array once, in its final size, or double its size whenever it is full.",
    before="""
        result = np.empty(0)
        for value in source:
            larger = np.empty(len(result) + 1)
            larger[:-1], larger[-1] = result, value
            result = larger
    """,
    after="""
        result = np.empty(len(source))
        for i, value in enumerate(source):
            result[i] = value
    """,
    left=0.05,
    exact=True,
)
def reallocated_array(place: Place, run: Run) -> Match | None:
    row = place.row()
    makers = [x.writer for x in run.links.writers(row) if not x.position] if row else []
    if not makers or any(map(inputs_of, makers)):  # as np.empty has none
        return None
    return _copied_whole(place, run, "array")


@recipe(
    r"(pandas|xarray)\.(concat|merge|\w+\.(combine_first|_append|join|merge))|scipy\.sparse\.[vh]stack",
    how="Gather the pieces in a list, and join them with one call after the loop.",
    before="""
        result = source[0]
        for piece in source[1:]:
            result = pd.concat([result, piece])
    """,
    after="""
        pieces = []
        for piece in source:
            pieces.append(piece)
        result = pd.concat(pieces)
    """,
    left=0.15,
    exact=True,
)
def concatenated_frame(place: Place, run: Run) -> str | None:
    match = _copied_whole(place, run, "result")
    return match and match.why


@recipe(
    r"pandas\.(?!DataFrame).*__setitem__",
    how="Gather the rows in a list, and make the frame once after the loop.",
    before="""
        result = pd.DataFrame(columns=names, dtype=float)
        for row in source:
            result.loc[len(result)] = row
    """,
    after="""
        rows = []
        for row in source:
            rows.append(row)
        result = pd.DataFrame(rows, columns=names)
    """,
    left=0.02,
    exact=True,
)
def enlarged_frame(place: Place, run: Run) -> str | None:
    is_often = place.calls >= MANY_STEPS or place.context.varies
    copying = place.inside(r"indexer_missing|\.reindex|_append|Index\.insert")
    if is_often and (copying > 0.3 or (copying and _copied_whole(place, run, "frame"))):
        return "Assigning to a label that is not there yet copies the whole frame or series."
    return None


@recipe(
    r"pandas\.DataFrame\.(__setitem__|insert|assign)",
    how="Gather the columns in a dict, and add them with one call after the loop.",
    before="""
        result = frame.copy()
        for name, values in source:
            result[name] = values
    """,
    after="""
        columns = {}
        for name, values in source:
            columns[name] = values
        result = pd.concat([frame, pd.DataFrame(columns, index=frame.index)], axis=1)
    """,
    left=0.2,
    exact=True,
)
def added_columns(place: Place, run: Run) -> str | None:
    if place.calls >= 10 * MANY_STEPS and place.inside(r"Manager\.insert|Index\.insert") > 0.3:
        return (
            "Each new column rebuilds the frame's index of columns, and stays a block of its own."
        )
    return None


@recipe(
    r"scipy\.sparse\..*__setitem__",
    how="Fill a LIL matrix, which inserts in place, and convert it once. Where entries are only "
    "added up, three lists and sparse.coo_array((values, (rows, columns))) are faster still.",
    before="""
        matrix = sparse.csr_array(shape)
        for i, j, value in entries:
            matrix[i, j] = value
        result = matrix
    """,
    after="""
        matrix = sparse.lil_array(shape)
        for i, j, value in entries:
            matrix[i, j] = value
        result = matrix.tocsr()
    """,
    left=0.05,
    exact=True,
)
def sparse_insertions(place: Place, run: Run) -> str | None:
    insertions = [row for row in place.rows if "_insert_many" in (row.library_site.function or "")]
    if sum(row.calls for row in insertions) >= 10 * MANY_STEPS and place.calls >= MANY_STEPS:
        return "Each new entry of a CSR or CSC matrix rebuilds all of its arrays."
    return None


@recipe(
    r"scipy\.sparse\.\w+\.__(r|i)?(add|sub)__",
    how="Gather the entries of all terms, and make the matrix once, which adds them up.",
    before="""
        result = sparse.csr_array(shape)
        for term in terms:
            result = result + term
    """,
    after="""
        parts = [term.tocoo() for term in terms]
        values = np.concatenate([part.data for part in parts])
        places = np.concatenate([part.coords for part in parts], axis=1)
        result = sparse.csr_array((values, tuple(places)), shape)
    """,
    left=0.2,
)
def summed_sparse_terms(place: Place, run: Run) -> str | None:
    match = _copied_whole(place, run, "matrix")
    return match and match.why


@recipe(
    r"numpy\.(delete|setdiff1d)|pandas\.\w+\.drop",
    how="Mark what is to go in a mask, and remove it all once after the loop.",
    before="""
        result = a
        for i in sorted(unwanted, reverse=True):
            result = np.delete(result, i)
    """,
    after="""
        keep = np.ones(len(a), bool)
        for i in unwanted:
            keep[i] = False
        result = a[keep]
    """,
    left=0.05,
    assumes="the loop can go by positions in the whole array",
    exact=True,
)
def shrinking_array(place: Place, run: Run) -> str | None:
    if not (growth := growth_of(place, run)) or growth.grows:
        return None
    return f"Each of {growth.calls:,} calls copies all that is left, to remove a small part."


@recipe(
    r"|sum",
    how="Extend one list in place, or let a comprehension gather the items.",
    before="""
        result = []
        for piece in source:
            result = result + piece
    """,
    after="""
        result = []
        for piece in source:
            result += piece
    """,
    left=0.03,
    assumes="nothing else holds on to an earlier list",
    exact=True,
)
def added_lists(place: Place, run: Run) -> Match | None:
    why = "Each step copies the whole list, so the time rises with the square of its size."
    if place.rows or samples_in(place.shares) < FEWEST_SAMPLES:
        return None
    if re.fullmatch(r"sum\(.*, (start=)?(\[\]|\(\))\)", place.text):
        return Match(why, place.own_shares) if not place.calls_back else None
    is_rejoined = re.match(_REJOINED, place.site.source or "")
    if not (is_rejoined and place.context.on_list and place.context.loops):
        return None
    # Freeing the old list takes as long, and falls to the assignment.
    loop = run.shares_in_loop(place)
    line = [each for each in loop if each.stack[-1].site.line == place.site.line]
    return Match(why, line) if ms_of(line) > 0.8 * ms_of(loop) else None


CAUSE = Cause("growing-array", recipes_in(globals()))
