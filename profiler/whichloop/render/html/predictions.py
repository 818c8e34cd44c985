"""The fusion model's rows, with each candidate's backends together."""

from __future__ import annotations

from itertools import groupby
from operator import itemgetter
from typing import Any

from whichloop.analysis.fusion import fusion_rows
from whichloop.model.data import Recorded


def candidates(data: Recorded) -> list[list[dict[str, Any]]]:
    """The one with the most to gain comes first, and so does its best backend."""
    if not data.machine.rates:
        return []
    rows = fusion_rows(data, None)
    same = itemgetter("kind", "ops", "file", "lines", "now_ms")
    return [list(backends) for _, backends in groupby(rows, same)]
