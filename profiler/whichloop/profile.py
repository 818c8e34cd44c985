"""The profile: a trace's data, and every way of reading it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from whichloop.record.pause import paused

if TYPE_CHECKING:
    import pandas as pd

    from whichloop.analysis.advice import Advice
    from whichloop.model.data import Loop, Recorded
    from whichloop.model.files import FilePath


class Profile:
    """What a trace recorded. Read while the trace runs, it gives a snapshot up to that moment."""

    def __init__(self, data: Recorded | Callable[[], Recorded]) -> None:
        self._data = data

    @property
    def data(self) -> Recorded:
        """Everything that the profile knows, as plain data."""
        data = self._data
        if callable(data):
            with paused():
                data = data()
            if not data.running:
                self._data = data
        return data

    @property
    def loops(self) -> list[Loop]:
        """The finest rows, in order of first call."""
        return self.data.loops

    @property
    def wall_ms(self) -> float:
        return self.data.wall_ms

    @property
    def op_ms(self) -> float:
        """Time in ops, summed over threads."""
        return self.data.op_ms

    @property
    def dropped_events(self) -> int:
        """Calls that are in the totals but no longer in `events()`."""
        return self.data.dropped_events

    @paused()
    def to_frame(self, by: str | Sequence[str] = "op") -> pd.DataFrame:
        """Totals grouped by one key or several, largest `self_ms` first.

        The keys are "op", "loop", "line", "expression", "library_line", "function", "region",
        "thread" and "process".
        """
        from whichloop.render.frames import totals_frame

        return totals_frame(self.data, by)

    @paused()
    def events(self) -> pd.DataFrame:
        """A row for each call still in the ring, in order of start."""
        from whichloop.render.frames import events_frame

        return events_frame(self.data)

    @paused()
    def table(
        self, by: str | Sequence[str] = "op", top: int | None = None, tablefmt: str = "simple"
    ) -> str:
        """The `top` rows of `to_frame(by)` as text, in any of tabulate's formats."""
        from whichloop.render.tables import totals_table

        return totals_table(self.data, by, top, tablefmt)

    @paused()
    def save(self, path: FilePath) -> None:
        """Write the profile as JSON, for `whichloop.load`."""
        from whichloop.model.saving import save

        save(self.data, path)

    @paused()
    def to_csv(self, path: FilePath, by: str | Sequence[str] = "op") -> None:
        """Write `to_frame(by)` for a spreadsheet. No text can become a formula."""
        from whichloop.render.spreadsheet import write_csv

        write_csv(self.data, path, by)

    @paused()
    def to_chrome_trace(self, path: FilePath) -> None:
        """Write the calls still in the ring, for Perfetto."""
        from whichloop.render.chrome import write_chrome_trace

        write_chrome_trace(self.data, path)

    @paused()
    def to_html(self, path: FilePath, before: Profile | None = None) -> None:
        """Write a self-contained report, which starts with a comparison if `before` is given."""
        from whichloop.render.html.pages import write_html

        write_html(self, path, before)

    def _repr_html_(self) -> str:
        from whichloop.render.html.pages import profile_html

        return profile_html(self)

    @paused()
    def advice(self) -> list[Advice]:
        """Why lines were slow and what would help, largest saving first. It may be empty."""
        from whichloop.analysis.advice import advise

        return advise(self.data)

    @paused()
    def fusion(self, cores: int | None = None) -> pd.DataFrame:
        """Predicted times for fusing chains of ops, and for running independent ones on `cores`
        threads: by default, as many as the recording machine had."""
        from whichloop.analysis.fusion import fusion_frame

        return fusion_frame(self.data, cores)

    @paused()
    def __str__(self) -> str:
        from whichloop.analysis.advice import top_advice
        from whichloop.render.tables import summary

        data = self.data
        return f"{summary(data)}\n{top_advice(data)}"

    def __repr__(self) -> str:
        # Debuggers and test reports call this unasked, so it does not start naming.
        if callable(self._data):
            return "<whichloop.Profile: print() it for the table>"
        return str(self)

    def __reduce__(self) -> tuple[type[Profile], tuple[Recorded]]:
        return Profile, (self.data,)
