"""What ran, in the few classes that the report has colours for."""

from __future__ import annotations

import re
from collections.abc import Iterable

from whichloop.model.data import Loop
from whichloop.model.samples import Sample

# By the name of their CSS class.
COLOURS = {
    "vector": "vector",
    "scalar": "scalar",
    "blas": "BLAS",
    "op": "other ops",
    "native": "other compiled code",
    "python": "Python",
    "waiting": "waiting",
}
_BLAS_LIBRARY = re.compile(r"blas|lapack|mkl|blis", re.IGNORECASE)


def colour_of(member: Loop | Sample) -> str:
    """An op that was not seen to run as anything is neither vector nor scalar."""
    if isinstance(member, Loop):
        if member.blas:
            return "blas"
        return "op" if not member.ran else "vector" if member.ran.startswith("simd") else "scalar"
    if member.kind in ("python", "waiting"):
        return member.kind
    return "blas" if _BLAS_LIBRARY.search(member.library or "") else "native"


def ms_of(member: Loop | Sample) -> float:
    """Helper threads work side by side with the rest, so they add no time."""
    if isinstance(member, Loop):
        return member.self_ms
    return 0.0 if member.kind == "helper" else member.ms


def split_of(members: Iterable[Loop | Sample]) -> dict[str, float]:
    """Milliseconds by colour."""
    split = dict.fromkeys(COLOURS, 0.0)
    for member in members:
        split[colour_of(member)] += ms_of(member)
    return {colour: ms for colour, ms in split.items() if ms}
