"""Two profiles side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING

from whichloop import render
from whichloop.analysis.comparison import Difference
from whichloop.profile import Profile, with_verdicts
from whichloop.record.pause import paused

if TYPE_CHECKING:
    import pandas as pd

    from whichloop.model.files import FilePath


class Comparison(Difference):
    """What changed between two profiles."""

    def __init__(self, before: Profile, after: Profile) -> None:
        super().__init__(with_verdicts(before), with_verdicts(after))
        self._after = after

    @paused()
    def to_frame(self, by: str = "op") -> pd.DataFrame:
        return render.frames.changes_frame(self, by)

    def table(self, by: str = "op", top: int | None = None, tablefmt: str = "simple") -> str:
        """The `top` rows as text, in any of tabulate's formats."""
        return render.comparison.table(self, by, top, tablefmt)

    def to_html(self, path: FilePath) -> None:
        """Write the report of `after`, headed by the before/after tables."""
        self._after.to_html(path, before=Profile(self.before))

    def totals(self) -> list[str]:
        """The lines under the table."""
        return render.comparison.totals(self)

    def __repr__(self) -> str:
        return render.comparison.summary(self)

    @paused()
    def _repr_html_(self) -> str:
        return render.html.comparison_html(self)


def compare(before: Profile, after: Profile) -> Comparison:
    """The times, speed-up, change in calls and change of loop, for each op and each loop."""
    return Comparison(before, after)
