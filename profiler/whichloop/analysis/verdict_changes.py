"""Tell a real change in what a loop ran as from the scatter between runs of the same code."""

from __future__ import annotations

import math
from itertools import product

from whichloop.model.data import Loop
from whichloop.model.limits import LARGE_PRODUCT
from whichloop.model.shapes import size_of

_CLEAR_SHARE = 0.8  # of the work. Nearer to a tie, another run may tip the other way.
_FEWEST_SAMPLES = 20
_STEADY_LENGTH = 512  # A shorter loop may take another branch at another of its row's lengths.
_TELLING_SLOWDOWN = 3


def have_changed(before: list[Loop], after: list[Loop]) -> bool:
    """Of rows that stand for the same calls. Both sides need a firm verdict."""
    pairs = list(product(_distinct(before), _distinct(after)))
    return bool(pairs) and all(_contradict(old, new) for old, new in pairs)


def _distinct(loops: list[Loop]) -> list[Loop]:
    return list({(each.ran, bool(each.samples)): each for each in loops if is_firm(each)}.values())


def is_firm(loop: Loop) -> bool:
    """Whether another run that sees this row in the same way will give the same verdict."""
    if not loop.ran or 0 < loop.samples < _FEWEST_SAMPLES:
        return False
    if loop.mix.get(loop.ran, 1.0) < _CLEAR_SHARE:
        return False
    if loop.mnk and min(loop.mnk) < LARGE_PRODUCT:
        return False
    typical = max(map(size_of, loop.operands), default=0)
    return (loop.inner or math.inf) >= _STEADY_LENGTH or loop.elements == typical * loop.calls


def _contradict(old: Loop, new: Loop) -> bool:
    if old.ran == new.ran:
        return False
    if bool(old.samples) == bool(new.samples) or (old.blas and "scalar" not in (old.ran, new.ran)):
        return True
    # The program's values can take a loop where the replay's did not, so the time has to agree.
    fast, slow = sorted(
        (each.self_ms - each.waiting_ms) / max(each.elements, 1) for each in (old, new)
    )
    return slow > _TELLING_SLOWDOWN * fast
