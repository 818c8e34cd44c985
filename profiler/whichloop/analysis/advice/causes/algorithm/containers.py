"""A list that does the work of a set, a queue or a heap."""

from __future__ import annotations

import re

from whichloop.analysis.advice.causes.algorithm.scans import scans
from whichloop.analysis.advice.interpreted import holds_up_loop
from whichloop.analysis.advice.places import Place
from whichloop.analysis.advice.recipes import recipe
from whichloop.analysis.advice.run import Run

_SEARCH = r"[^\[(](?!.*\bfor\b).* in [\w.]+|[\w.]+\.(index|count|remove)\([^()]*\)"


@recipe(
    r"|numpy\.(equal|logical_or\.reduce)|(list|tuple)\.(index|count|remove)",
    how="Put the items in a set once, or in a dict with their positions. For arrays, np.isin tests "
    "all at once.",
    before="[item in known for item in items]",
    after="""
        lookup = set(known)
        [item in lookup for item in items]
    """,
    left=0.05,
    assumes="they can be hashed, and the lookup is kept up with any change",
    exact=True,
)
def search_for_each_item(place: Place, run: Run) -> str | None:
    if not place.context.varies or not re.fullmatch(_SEARCH, place.text):
        return None
    why = "Each test goes through a whole list or array."
    if place.rows:
        return why if scans(place, run, "equal") else None
    # A set's lookup would take little more than the rest of its loop.
    least = 0.4 if place.context.on_list else 0.9
    return why if holds_up_loop(place, run, least) else None


@recipe(
    r"|list\.(pop|insert)",
    how="Use a collections.deque, with popleft and appendleft.",
    before="""
        queue = list(items)
        [queue.pop(0) for _ in items]
    """,
    after="""
        queue = collections.deque(items)
        [queue.popleft() for _ in items]
    """,
    left=0.03,
    assumes="the middle of the list is seldom indexed, and never sliced",
    exact=True,
)
def list_as_queue(place: Place, run: Run) -> str | None:
    if not re.fullmatch(r"[\w.]+(\.pop\(0\)|\.insert\(0,.*\))", place.text):
        is_deleted = re.fullmatch(r"del [\w.]+\[0\]", (place.site.source or "").strip())
        if not (is_deleted and place.text.endswith("[0]")):
            return None
    why = "A change at the front of a list moves all of its other items."
    return why if holds_up_loop(place, run, 0.7) else None


@recipe(
    r"|min|max|sorted|list\.sort",
    how="Keep the items in a heap. To change an item's key, push it again, and skip the old entry "
    "when it comes up. For the largest first, negate the keys.",
    before="""
        left, order = dict(keys), []
        while left:
            order.append(min(left, key=left.get))
            del left[order[-1]]
        order
    """,
    after="""
        heap = [(key, item) for item, key in keys.items()]
        heapq.heapify(heap)
        [heapq.heappop(heap)[1] for _ in keys]
    """,
    left=0.05,
    assumes="the order of ties does not matter",
)
def least_in_each_turn(place: Place, run: Run) -> str | None:
    found = re.fullmatch(r"(?:min|max|sorted)\(([\w.]+?)(?:\.\w+\(\))?[,)].*", place.text)
    found = found or re.fullmatch(r"([\w.]+)\.sort\(.*\)", place.text)
    if not found or not place.context.loops or place.rows:
        return None
    header = run.data.sources.get(place.site.file or "", {}).get(place.context.loops[0][0], "")
    if not re.match(rf"\s*while\b.*\b{re.escape(found[1])}\b", header):
        return None
    why = f"Each turn goes through all that is left of {found[1]}, to take one item."
    return why if holds_up_loop(place, run, 0.5) else None
