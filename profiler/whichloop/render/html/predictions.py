"""The fusion model's rows, with each candidate's backends together."""

from __future__ import annotations

from itertools import groupby
from operator import itemgetter
from typing import Any

from whichloop.analysis.fusion import fusion_rows
from whichloop.model.data import Recorded


def candidates(data: Recorded) -> list[list[dict[str, Any]]]:
    """The one with the most to gain comes first, and so does its best backend. Of those that start
    at one line, which mostly differ only in where they end, the best of each kind is kept."""
    if not data.machine.rates:
        return []
    rows = fusion_rows(data, None)
    same = itemgetter("kind", "ops", "file", "lines", "now_ms")
    best: dict[object, list[dict[str, Any]]] = {}
    for _, group in groupby(rows, same):
        backends = list(group)
        best.setdefault(itemgetter("kind", "file", "line")(backends[0]), backends)
    return list(best.values())
