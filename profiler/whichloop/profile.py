"""The profile: every way of reading a trace's data.

Reading goes through up to three stages, and each runs once, when something first needs it.
Resolving is quick. Replaying gives verdicts, and timing gives the rates behind advice: those two
start a second interpreter.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from whichloop import analysis, measure, model, render
from whichloop.model.keys import keys_of
from whichloop.record.pause import paused
from whichloop.resolve.pending import Resolved

if TYPE_CHECKING:
    import pandas as pd

    from whichloop.analysis.advice import Advice
    from whichloop.model.data import Loop, Recorded
    from whichloop.model.files import FilePath


class Profile:
    """What a trace recorded. Read while the trace runs, it gives a snapshot up to that moment."""

    def __init__(self, source: Recorded | Resolved | Callable[[], Resolved]) -> None:
        is_plain = not (callable(source) or isinstance(source, Resolved))
        self._source: Resolved | Callable[[], Resolved] = Resolved(source) if is_plain else source  # type: ignore[arg-type, assignment]

    @property
    def data(self) -> Recorded:
        """Everything that the profile knows, as plain data."""
        return _measured(resolved(self), with_rates=True)

    @property
    def loops(self) -> list[Loop]:
        """The finest rows, in order of first call."""
        return with_verdicts(self).loops

    @property
    def wall_ms(self) -> float:
        """Summed over the traces of a merged profile."""
        return resolved(self).data.wall_ms

    @property
    def elapsed_ms(self) -> float:
        """By the clock: merged traces that ran side by side count once."""
        return resolved(self).data.elapsed_ms

    @property
    def cpu_ms(self) -> float | None:
        """Of all threads. It is missing in a profile that was saved in format version 1."""
        return resolved(self).data.cpu_ms

    @property
    def op_ms(self) -> float:
        """Time in ops, summed over threads."""
        return resolved(self).data.op_ms

    @property
    def dropped_events(self) -> int:
        """Calls that are in the totals but no longer in `events()`."""
        return resolved(self).data.dropped_events

    @paused()
    def to_frame(self, by: str | Sequence[str] = "op") -> pd.DataFrame:
        """Totals grouped by one key or several, largest first.

        "op" and "loop" give the ops. The places "line", "expression", "library_line", "function",
        "call", "region", "thread" and "process" give all time, and "native" other compiled code.
        """
        return render.frames.totals_frame(self._grouped(by), by)

    @paused()
    def events(self) -> pd.DataFrame:
        """A row for each call still in the ring, in order of start."""
        return render.frames.events_frame(with_verdicts(self))

    @paused()
    def table(
        self, by: str | Sequence[str] = "op", top: int | None = None, tablefmt: str = "simple"
    ) -> str:
        """The `top` rows of `to_frame(by)` as text, in any of tabulate's formats."""
        return render.tables.totals_table(with_verdicts(self), by, top, tablefmt)

    @paused()
    def tree(self, min_percent: float = 1) -> str:
        """The call tree as text, without what took less than `min_percent` of the time."""
        return render.tree.tree_text(with_verdicts(self), min_percent)

    @paused()
    def advice(self) -> list[Advice]:
        """Why lines were slow and what would help, largest saving first. It may be empty."""
        return analysis.advice.advise(self.data)

    @paused()
    def fusion(self, cores: int | None = None) -> pd.DataFrame:
        """Predicted times for fusing chains of ops, and for running independent ones on `cores`
        threads: by default, as many as the recording machine had."""
        return render.fusion.fusion_frame(self.data, cores)

    @paused()
    def export(self, path: FilePath, by: str | Sequence[str] = "op") -> None:
        """Write the format that the name's ending stands for. `by` applies to a table."""
        export = render.exports.export_for(path)
        getattr(render, export.module).write(self.data, path, *[by] * export.grouped)

    @paused()
    def save(self, path: FilePath) -> None:
        """Write the profile as JSON, for `whichloop.load`."""
        render.saved.write(self.data, path)

    @paused()
    def to_csv(self, path: FilePath, by: str | Sequence[str] = "op") -> None:
        """Write `to_frame(by)` for a spreadsheet. No text can become a formula."""
        render.spreadsheet.write(self._grouped(by), path, by)

    @paused()
    def to_chrome_trace(self, path: FilePath) -> None:
        """Write the calls still in the ring, for Perfetto."""
        render.chrome.write(with_verdicts(self), path)

    @paused()
    def to_speedscope(self, path: FilePath) -> None:
        """Write the stacks, for speedscope."""
        render.speedscope.write(with_verdicts(self), path)

    @paused()
    def to_html(self, path: FilePath, before: Profile | None = None) -> None:
        """Write a self-contained report, which starts with a comparison if `before` is given."""
        render.html.write(self.data, path, None if before is None else with_verdicts(before))

    def _grouped(self, by: str | Sequence[str]) -> Recorded:
        return with_verdicts(self) if "loop" in keys_of(by) else resolved(self).data

    @paused()
    def _repr_html_(self) -> str:
        return render.html.profile_html(self.data)

    @paused()
    def __str__(self) -> str:
        data = self.data
        return f"{render.summary.summary(data)}\n{analysis.advice.top_advice(data)}"

    def __repr__(self) -> str:
        # Debuggers and test reports call this unasked, so it starts no stage.
        source = self._source
        if callable(source) or source.pending:
            return "<whichloop.Profile: print() it for the table>"
        return str(self)

    def __reduce__(self) -> tuple[type[Profile], tuple[Recorded]]:
        return Profile, (self.data,)


@paused()
def load(path: FilePath, *, max_bytes: int | None = None) -> Profile:
    """Read what `Profile.save` wrote. Raises ProfileError if the file holds anything else, or is
    larger than `max_bytes`: by default, 512 MiB."""
    limit = model.saving.MAX_BYTES if max_bytes is None else max_bytes
    return Profile(model.saving.load(path, limit))


@paused()
def merge(profiles: Iterable[Profile]) -> Profile:
    """One profile with the rows of all. Counts and times, the wall time too, are summed."""
    if isinstance(profiles, Profile | str):
        raise TypeError("merge() takes a list of profiles: merge([a, b])")
    parts = list(map(resolved, profiles))
    if not parts:
        raise ValueError("merge() needs at least one profile")
    pending = [each for part in parts for each in part.pending]
    return Profile(Resolved(model.merging.merge(part.data for part in parts), pending))


def resolved(profile: Profile) -> Resolved:
    """The first stage: all totals, and the verdicts that the program's own calls gave."""
    if not isinstance(profile, Profile):
        raise TypeError(
            "expected a Profile, from `with whichloop.trace() as profile` or whichloop.load(path), "
            f"not {type(profile).__name__}"
        )
    source = profile._source
    if callable(source):
        with paused():
            source = source()
        if not source.data.running:
            profile._source = source
    return source


def with_verdicts(profile: Profile) -> Recorded:
    """The second stage: the other rows have been replayed."""
    return _measured(resolved(profile), with_rates=False)


@paused()
def _measured(stages: Resolved, with_rates: bool) -> Recorded:
    if stages.pending and not stages.replayed:
        meanwhile = _import_readers if with_rates else int
        measure.verdicts.add_verdicts(stages.pending, meanwhile=meanwhile)
        stages.replayed = True
    if stages.pending and with_rates:
        measure.rates.add_rates(stages.pending, stages.data, analysis.advice.rewrites_of)
        stages.pending = []
    return stages.data


def _import_readers() -> object:
    """What will be needed next, while the second interpreter starts and replays."""
    return analysis.advice, measure.rates, render.summary
